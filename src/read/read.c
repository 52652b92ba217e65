#include "read/read.h"

#include "input/tree.h"
#include "read/caliper/caliper.h"
#include "read/load.h"
#include "read/oneview/document.h"
#include "read/oneview/experiment/experiment.h"

/* The reader of one format. With LF_READ_NO_REPORT it passes the input on to the next format. */
typedef struct {
    bool is_directory;
    /* For a file: whether its first block, which is all that `content` has, is worth reading on. */
    lf_read_status (*sniff)(lf_parser *parser, const lf_content *content, lf_error *error);
    lf_read_status (*parse)(lf_parser *parser, const lf_content *content, lf_export *export,
                            lf_error *error);
} input_format;

/* The formats, in the order in which they are tried. If none takes an input, the message comes from
 * the last one that was tried. */
static const input_format formats[] = {
    {.is_directory = true, .parse = lf_read_experiment},
    {.sniff = lf_sniff_caliper, .parse = lf_read_caliper},
    {.sniff = lf_sniff_document, .parse = lf_read_document},
};

struct lf_reader {
    lf_parser parser;
    lf_tree tree;
    lf_content content;
    lf_span next_files;
    lf_hash128 hash; /* of the content, without its extra files */
};

lf_reader *lf_reader_create(lf_places *places)
{
    lf_reader *reader = lf_zalloc(1, sizeof *reader);
    lf_parser_start(&reader->parser, places);
    reader->tree.start_bytes = LF_FIRST_BLOCK_BYTES;
    return reader;
}

static void close_root(lf_reader *reader)
{
    lf_file *root = &reader->content.root;
    if (root->storage)
        lf_file_close(root);
    root->storage = NULL;
}

void lf_reader_destroy(lf_reader *reader)
{
    if (!reader)
        return;
    close_root(reader);
    lf_parser_free(&reader->parser);
    lf_content_free(&reader->content);
    lf_tree_close(&reader->tree);
    free(reader);
}

void lf_reader_expect(lf_reader *reader, const char *const *paths, size_t count)
{
    reader->tree.coming = paths;
    reader->tree.coming_count = count;
}

void lf_reader_take_listing(lf_reader *reader, lf_span files)
{
    reader->next_files = files;
}

void lf_reader_close_archive(lf_reader *reader)
{
    close_root(reader);
    lf_tree_close(&reader->tree);
}

lf_tree *lf_reader_tree(lf_reader *reader)
{
    return &reader->tree;
}

static lf_read_status sniff(lf_reader *reader, lf_error *error)
{
    lf_read_status status = LF_READ_NO_REPORT;
    for (size_t i = 0; i < LF_COUNT(formats) && status == LF_READ_NO_REPORT; i++)
        if (!formats[i].is_directory)
            status = formats[i].sniff(&reader->parser, &reader->content, error);
    return status;
}

/* Rejects the archives that a search does not open: one inside another, and one that is named like
 * a report. A nested one is known by its name, since a .docx or an .npz is a zip too. A compressed
 * one with a report's name is caught only under gzip, where a tar can be seen without
 * libarchive. */
static bool check_not_packed(const lf_content *content, const lf_file *file, const char *path,
                             lf_error *error)
{
    if (file->storage != lf_file_system.storage)
        return !lf_has_archive_name(path) ||
               LF_FAIL(error, "%s: an archive within an archive is not read; unpack the outer one",
                       content->shown);
    lf_packing packing = lf_packing_of(path, lf_buffer_span(&content->bytes));
    return packing == LF_NOT_PACKED || (lf_is_compression(packing) && packing != LF_PACKED_GZIP) ||
           LF_FAIL(error, "%s: it is an archive with the name of a report; rename it",
                   content->shown);
}

static lf_read_status load(lf_reader *reader, const lf_file *file, const char *path, lf_span files,
                           lf_error *error)
{
    lf_content *content = &reader->content;
    content->is_directory = file->status.kind == LF_DIRECTORY;
    if (content->is_directory)
        return lf_load_directory(content, file, files, error) ? LF_READ_OK : LF_READ_REJECTED;
    if (!lf_load_first_block(content, file, error) || !check_not_packed(content, file, path, error))
        return LF_READ_REJECTED;
    /* A file that fits in the first block is not sniffed: parsing will show if it is a report. */
    if (file->status.size <= content->bytes.size && !lf_is_gzip(lf_buffer_span(&content->bytes)))
        return LF_READ_OK;
    lf_read_status status = sniff(reader, error);
    if (status != LF_READ_OK)
        return status;
    lf_tree_fetch_report(&reader->tree, path, file->status.size);
    return lf_load_rest(content, file, error) ? LF_READ_OK : LF_READ_REJECTED;
}

static lf_read_status open_input(lf_reader *reader, const char *path, lf_file *file,
                                 lf_error *error)
{
    lf_tree *tree = &reader->tree;
    const char *shown = reader->content.shown;
    if (lf_tree_locate(tree, path).directory == &lf_file_system) {
        lf_read_status status = lf_open_input(&lf_file_system, path, shown, file, error);
        size_t archive = status == LF_READ_REJECTED ? lf_archive_part(path) : 0;
        lf_error cause;
        lf_archive_status entered =
            archive ? lf_tree_enter(tree, path, archive, &cause) : LF_ARCHIVE_NONE;
        if (entered == LF_ARCHIVE_FAILED)
            lf_error_set(error, LF_EXIT_FAILED, "%s: %s", shown, cause.message);
        if (entered != LF_ARCHIVE_OK)
            return status;
    }
    lf_tree_fetch(tree, path);
    lf_location member = lf_tree_locate(tree, path);
    return lf_open_input(member.directory, member.path, shown, file, error);
}

lf_read_status lf_reader_load(lf_reader *reader, const char *path, const char *shown,
                              lf_hash128 *hash, lf_error *error)
{
    close_root(reader);
    lf_parser_reset(&reader->parser);
    reader->content.shown = shown;
    *hash = (lf_hash128){0, 0};
    const lf_span files = reader->next_files;
    reader->next_files.size = 0;
    lf_file file;
    lf_read_status status = open_input(reader, path, &file, error);
    if (status != LF_READ_OK)
        return status;
    status = load(reader, &file, path, files, error);
    if (reader->content.is_directory)
        reader->content.root = file;
    else
        lf_file_close(&file);
    lf_location at = lf_tree_locate(&reader->tree, path);
    if (at.directory != &lf_file_system)
        reader->content.stamp =
            lf_stamp_of_member(at.path, lf_archive_file_status(reader->tree.archive));
    lf_span bytes = lf_buffer_span(&reader->content.bytes);
    if (status == LF_READ_OK)
        *hash = reader->hash =
            lf_hash128_of(lf_before(bytes, bytes.size - reader->content.extras_size));
    return status;
}

lf_hash128 lf_reader_full_hash(const lf_reader *reader)
{
    if (!reader->content.extras_size)
        return reader->hash;
    lf_span bytes = lf_buffer_span(&reader->content.bytes);
    lf_hash128 extras = lf_hash128_of(lf_from(bytes, bytes.size - reader->content.extras_size));
    const uint64_t words[] = {reader->hash.high, reader->hash.low, extras.high, extras.low};
    return lf_hash128_of((lf_span){(const char *)words, sizeof words});
}

static bool has_extra(const lf_reader *reader, lf_file_role first, lf_file_role last)
{
    const lf_experiment_files *extras = &reader->content.listing.extras;
    for (size_t i = 0; reader->content.is_directory && i < extras->count; i++)
        if (extras->items[i].role >= first && extras->items[i].role <= last)
            return true;
    return false;
}

bool lf_reader_has_output(const lf_reader *reader)
{
    return has_extra(reader, LF_ROLE_OUTPUT, LF_ROLE_OUTPUT_PAGE);
}

bool lf_reader_has_detail(const lf_reader *reader)
{
    return has_extra(reader, LF_ROLE_ENVIRONMENT, LF_ROLE_FUNCTION_PAGES);
}

lf_stamp lf_reader_stamp(const lf_reader *reader)
{
    return reader->content.stamp;
}

lf_read_status lf_reader_parse(lf_reader *reader, lf_export *export, lf_error *error)
{
    lf_read_status status = LF_READ_NO_REPORT;
    for (size_t i = 0; i < LF_COUNT(formats) && status == LF_READ_NO_REPORT; i++)
        if (formats[i].is_directory == reader->content.is_directory)
            status = formats[i].parse(&reader->parser, &reader->content, export, error);
    if (status == LF_READ_OK && export->kind == LF_STABILITY && export->run_count == 1)
        (void)lf_intern_text(
            &reader->parser.warnings,
            "a stability experiment gives only one run: its repeats are in the CSVs under shared/");
    return status;
}

bool lf_reader_read_again(lf_reader *reader, const char *path, const char *hash, lf_export *export)
{
    lf_hash128 content;
    char text[LF_HASH128_TEXT];
    lf_error ignored;
    if (lf_reader_load(reader, path, path, &content, &ignored) != LF_READ_OK)
        return false;
    lf_hash128_format(content, text);
    return lf_same(text, hash) && lf_reader_parse(reader, export, &ignored) == LF_READ_OK;
}

bool lf_reader_recognises(lf_reader *reader, const char *path)
{
    lf_hash128 hash;
    lf_export export;
    lf_error ignored;
    return lf_reader_load(reader, path, path, &hash, &ignored) == LF_READ_OK &&
           lf_reader_parse(reader, &export, &ignored) != LF_READ_NO_REPORT;
}

const lf_interner *lf_reader_warnings(const lf_reader *reader)
{
    return &reader->parser.warnings;
}
