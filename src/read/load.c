#include "read/load.h"

#include "read/text/decode.h"
#include "read/text/split.h"

#include <errno.h>
#include <inttypes.h>

static bool cannot_read(const char *shown, lf_error *error)
{
    return LF_FAIL(error, "%s: cannot read it: %s", shown,
                   errno == EBADMSG ? "it is damaged, or packed in an unknown way"
                                    : strerror(errno));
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
    lf_error_set(error, LF_EXIT_FAILED, "%s: not a report: it is %s, not a regular file", shown,
                 directory->storage == lf_file_system.storage ? "a pipe, a socket or a device"
                                                              : "a link or the like in an archive");
    return LF_READ_NO_REPORT;
}

static bool make_room(lf_buffer *bytes, uint64_t total, const char *shown, lf_error *error)
{
    if (total > LF_MAX_EXPORT_BYTES)
        return LF_FAIL(error, "%s: the export is larger than the limit of %d MiB", shown,
                       LF_MAX_EXPORT_BYTES / LF_MIB);
    /* With room for the padding, so that adding it does not double a large buffer. */
    bytes->data = lf_grow(bytes->data, &bytes->capacity, (size_t)total + 2 * LF_PADDING, 1);
    return true;
}

/* Reads on until `bytes` holds `total` of them, or the file ends. */
static bool read_up_to(const lf_file *file, uint64_t total, const char *shown, lf_buffer *bytes,
                       lf_error *error)
{
    if (!make_room(bytes, total, shown, error))
        return false;
    if (!lf_file_read(file, (size_t)total, bytes))
        return cannot_read(shown, error);
    lf_pad(bytes);
    return true;
}

bool lf_load_first_block(lf_content *content, const lf_file *file, lf_error *error)
{
    content->bytes.size = content->extras_size = content->unhashed.size = 0;
    content->stamp = (lf_stamp){0};
    lf_stamp_add(&content->stamp, "", &file->status);
    return read_up_to(file, LF_MIN(file->status.size, (uint64_t)LF_FIRST_BLOCK_BYTES),
                      content->shown, &content->bytes, error);
}

bool lf_load_rest(lf_content *content, const lf_file *file, lf_error *error)
{
    lf_buffer *bytes = &content->bytes;
    if (!read_up_to(file, file->status.size, content->shown, bytes, error))
        return false;
    if (!lf_is_gzip(lf_buffer_span(bytes)))
        return true;
    lf_buffer packed = *bytes;
    *bytes = (lf_buffer){0};
    bool done = lf_gunzip(lf_buffer_span(&packed), bytes, error);
    lf_buffer_free(&packed);
    return done || LF_FAIL(error, "%s: %s", content->shown, error->message);
}

/* Stores know an experiment by the hash of these bytes, so their form is fixed. */
static void start_file(lf_buffer *bytes, lf_experiment_file *listed, uint64_t size)
{
    lf_buffer_format(bytes, "%s %" PRIu64 "\n", listed->name, size);
    listed->offset = bytes->size;
}

/* If the last file in `bytes`, which began at `start`, is gzipped, replaces it with what it holds.
 * Damaged gzip data stays as it is: the parser decides whether the experiment can do without it. */
static bool gunzip_last_file(lf_buffer *bytes, size_t start, lf_experiment_file *listed,
                             const char *shown, lf_error *error)
{
    lf_span packed = {bytes->data + listed->offset, bytes->size - listed->offset};
    lf_buffer inflated = {0};
    bool fits = true;
    if (lf_is_gzip(packed) && lf_gunzip(packed, &inflated, error)) {
        bytes->size = start;
        start_file(bytes, listed, inflated.size);
        fits = make_room(bytes, bytes->size + inflated.size, shown, error);
        if (fits) {
            lf_buffer_add(bytes, inflated.data, inflated.size);
            lf_pad(bytes);
        }
    }
    lf_buffer_free(&inflated);
    return fits;
}

static lf_buffer *buffer_for(lf_content *content, const lf_experiment_file *listed)
{
    return lf_is_unhashed(listed->role) ? &content->unhashed : &content->bytes;
}

static bool load_listed_file(lf_content *content, const lf_file *root, lf_experiment_file *listed,
                             lf_error *error)
{
    lf_buffer *bytes = buffer_for(content, listed);
    const char *shown = LF_JOIN(&content->listing.arena, content->shown, "/", listed->path);
    lf_file file;
    if (lf_open_input(root, listed->path, shown, &file, error) != LF_READ_OK) {
        (void)lf_stamp_listed(&content->stamp, root, listed->path);
        return false;
    }
    lf_stamp_add(&content->stamp, listed->path, &file.status);
    size_t start = bytes->size;
    start_file(bytes, listed, file.status.size);
    bool done = read_up_to(&file, bytes->size + file.status.size, shown, bytes, error);
    lf_file_close(&file);
    if (!done || !gunzip_last_file(bytes, start, listed, shown, error))
        return false;
    listed->size = bytes->size - listed->offset;
    (void)lf_buffer_extend(bytes, 1 + LF_PADDING);
    return true;
}

/* Loads an extra file. If it cannot be loaded, only its name is added, so that the full hash still
 * changes when the file is removed. */
static void load_extra_file(lf_content *content, const lf_file *root, lf_experiment_file *listed)
{
    lf_buffer *bytes = buffer_for(content, listed);
    size_t start = bytes->size;
    lf_error cause;
    if (lf_is_folder_of_detail(listed)) {
        (void)lf_stamp_listed(&content->stamp, root, listed->path);
        return;
    }
    if (load_listed_file(content, root, listed, &cause))
        return;
    listed->problem = lf_arena_text(&content->listing.arena, cause.message);
    bytes->size = start;
    lf_buffer_format(bytes, "%s\n", listed->name);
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

static bool load_listed(lf_content *content, const lf_file *root, lf_error *error)
{
    lf_experiment_listing *listing = &content->listing;
    if (count_runs(listing) > LF_MAX_RUNS)
        return LF_FAIL(error, "%s: more runs than the limit of %d", content->shown, LF_MAX_RUNS);
    content->bytes.size = content->extras_size = content->unhashed.size = 0;
    content->stamp = (lf_stamp){0};
    for (size_t i = 0; i < listing->files.count; i++)
        if (!load_listed_file(content, root, &listing->files.items[i], error))
            return false;
    size_t start = content->bytes.size;
    for (size_t i = 0; i < listing->extras.count; i++)
        load_extra_file(content, root, &listing->extras.items[i]);
    content->extras_size = content->bytes.size - start;
    lf_stamp_folders(&content->stamp, root, listing);
    return true;
}

bool lf_load_directory(lf_content *content, const lf_file *root, lf_span files, lf_error *error)
{
    lf_experiment_listing_unpack(files, &content->listing);
    /* The directory may have changed since `files` was listed, so after a failure it is listed
     * again and loaded once more. */
    return (files.size && load_listed(content, root, error)) ||
           (lf_list_experiment(&content->listing, root, content->shown, error) &&
            load_listed(content, root, error));
}

lf_read_status lf_load_named(const lf_content *content, const char *path, lf_buffer *bytes,
                             lf_error *error)
{
    lf_file file;
    bytes->size = 0;
    bool is_loaded = lf_file_open(&content->root, path, &file);
    if (!is_loaded && (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG))
        return LF_READ_NO_REPORT;
    if (is_loaded) {
        is_loaded = file.status.kind == LF_REGULAR_FILE
                        ? read_up_to(&file, file.status.size, path, bytes, error)
                        : LF_FAIL(error, "%s: it is not a regular file", path);
        lf_file_close(&file);
    } else {
        (void)cannot_read(path, error);
    }
    if (!is_loaded)
        lf_error_set(error, LF_EXIT_FAILED, "%s/%s", content->shown, error->message);
    return is_loaded ? LF_READ_OK : LF_READ_REJECTED;
}

void lf_content_free(lf_content *content)
{
    lf_buffer_free(&content->bytes);
    lf_buffer_free(&content->unhashed);
    lf_experiment_listing_free(&content->listing);
}
