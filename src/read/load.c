#include "read/load.h"

#include "read/text/decode.h"
#include "read/text/split.h"

#include <errno.h>
#include <inttypes.h>

static bool cannot_read(const char *shown, lf_error *error)
{
    return LF_FAIL(error, "%s: cannot read it: %s", shown, strerror(errno));
}

lf_read_status lf_open_input(const lf_file *directory, const char *path, const char *shown,
                             lf_file *file, lf_error *error)
{
    if (lf_file_open(directory, path, file)) {
        if (file->status.kind != LF_SPECIAL_FILE)
            return LF_READ_OK;
        lf_file_close(file);
    } else if (errno != ENXIO) {
        (void)cannot_read(shown, error);
        return LF_READ_REJECTED;
    }
    lf_error_set(error, LF_EXIT_FAILED,
                 "%s: not a report: it is a pipe, a socket or a device, not a regular file", shown);
    return LF_READ_NO_REPORT;
}

/* Reads on until `bytes` holds `total` of them, or the file ends. */
static bool read_up_to(const lf_file *file, uint64_t total, const char *shown, lf_buffer *bytes,
                       lf_error *error)
{
    if (total > LF_MAX_EXPORT_BYTES)
        return LF_FAIL(error, "%s: the export is larger than the limit of %d MiB", shown,
                       LF_MAX_EXPORT_BYTES / LF_MIB);
    /* With room for the padding, so that adding it does not double a large buffer. */
    bytes->data = lf_grow(bytes->data, &bytes->capacity, (size_t)total + 2 * LF_PADDING, 1);
    if (!lf_file_read(file, (size_t)total, bytes))
        return cannot_read(shown, error);
    lf_pad(bytes);
    return true;
}

bool lf_load_first_block(lf_content *content, const lf_file *file, lf_error *error)
{
    content->bytes.size = 0;
    return read_up_to(file, LF_MIN(file->status.size, (uint64_t)LF_FIRST_BLOCK_BYTES),
                      content->shown, &content->bytes, error);
}

bool lf_load_rest(lf_content *content, const lf_file *file, lf_error *error)
{
    lf_buffer *bytes = &content->bytes;
    if (!read_up_to(file, file->status.size, content->shown, bytes, error))
        return false;
    return !lf_is_gzip(lf_buffer_span(bytes)) || lf_gunzip(bytes, error) ||
           LF_FAIL(error, "%s: %s", content->shown, error->message);
}

static bool load_listed_file(lf_content *content, const lf_file *root, lf_experiment_file *listed,
                             lf_error *error)
{
    lf_buffer *bytes = &content->bytes;
    const char *shown =
        lf_arena_format(&content->listing.arena, "%s/%s", content->shown, listed->name);
    lf_file file;
    if (lf_open_input(root, listed->name, shown, &file, error) != LF_READ_OK)
        return false;
    lf_buffer_format(bytes, "%s %" PRIu64 "\n", listed->name, file.status.size);
    listed->offset = bytes->size;
    bool done = read_up_to(&file, bytes->size + file.status.size, shown, bytes, error);
    lf_file_close(&file);
    listed->size = bytes->size - listed->offset;
    if (done)
        (void)lf_buffer_extend(bytes, 1 + LF_PADDING);
    return done;
}

static size_t count_runs(const lf_experiment_listing *listing)
{
    size_t runs = 0;
    int32_t last = LF_WHOLE_EXPERIMENT;
    for (size_t i = 0; i < listing->files.count; i++) {
        runs += listing->files.items[i].owner != last;
        last = listing->files.items[i].owner;
    }
    return runs;
}

bool lf_load_directory(lf_content *content, const lf_file *root, lf_error *error)
{
    lf_experiment_listing *listing = &content->listing;
    if (!lf_list_experiment(listing, root, content->shown, error))
        return false;
    if (count_runs(listing) > LF_MAX_RUNS)
        return LF_FAIL(error, "%s: more runs than the limit of %d", content->shown, LF_MAX_RUNS);
    content->bytes.size = 0;
    for (size_t i = 0; i < listing->files.count; i++)
        if (!load_listed_file(content, root, &listing->files.items[i], error))
            return false;
    return true;
}

void lf_content_free(lf_content *content)
{
    lf_buffer_free(&content->bytes);
    lf_experiment_listing_free(&content->listing);
}
