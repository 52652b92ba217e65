#include "read/read.h"

#include "read/load.h"
#include "read/oneview/document.h"
#include "read/oneview/experiment/experiment.h"

/* The reader of one format. With LF_READ_NO_REPORT it passes the input on to the next format. */
typedef struct {
    bool is_directory;
    /* Of a file: whether `content`, which is only its first block, makes the rest worth reading. */
    lf_read_status (*sniff)(lf_parser *parser, const lf_content *content, lf_error *error);
    lf_read_status (*parse)(lf_parser *parser, const lf_content *content, lf_export *export,
                            lf_error *error);
} input_format;

/* In the order in which they are tried. The last of each kind says why an input is no report. */
static const input_format formats[] = {
    {.is_directory = true, .parse = lf_read_experiment},
    {.sniff = lf_sniff_document, .parse = lf_read_document},
};

struct lf_reader {
    lf_parser parser;
    lf_content content;
    lf_hash128 hash; /* of the content, without its extra files */
};

lf_reader *lf_reader_create(lf_places *places)
{
    lf_reader *reader = lf_zalloc(1, sizeof *reader);
    lf_parser_start(&reader->parser, places);
    return reader;
}

void lf_reader_destroy(lf_reader *reader)
{
    if (!reader)
        return;
    lf_parser_free(&reader->parser);
    lf_content_free(&reader->content);
    free(reader);
}

static lf_read_status sniff(lf_reader *reader, lf_error *error)
{
    lf_read_status status = LF_READ_NO_REPORT;
    for (size_t i = 0; i < LF_COUNT(formats) && status == LF_READ_NO_REPORT; i++)
        if (!formats[i].is_directory)
            status = formats[i].sniff(&reader->parser, &reader->content, error);
    return status;
}

static lf_read_status load(lf_reader *reader, const lf_file *file, lf_error *error)
{
    lf_content *content = &reader->content;
    content->is_directory = file->status.kind == LF_DIRECTORY;
    if (content->is_directory)
        return lf_load_directory(content, file, error) ? LF_READ_OK : LF_READ_REJECTED;
    if (!lf_load_first_block(content, file, error))
        return LF_READ_REJECTED;
    /* For a short file, parsing is the cheapest way to find out. */
    if (file->status.size <= content->bytes.size && !lf_is_gzip(lf_buffer_span(&content->bytes)))
        return LF_READ_OK;
    lf_read_status status = sniff(reader, error);
    return status != LF_READ_OK || lf_load_rest(content, file, error) ? status : LF_READ_REJECTED;
}

lf_read_status lf_reader_load(lf_reader *reader, const char *path, const char *shown,
                              lf_hash128 *hash, lf_error *error)
{
    lf_parser_reset(&reader->parser);
    reader->content.shown = shown;
    *hash = (lf_hash128){0, 0};
    lf_file file;
    lf_read_status status = lf_open_input(&lf_file_system, path, shown, &file, error);
    if (status != LF_READ_OK)
        return status;
    status = load(reader, &file, error);
    lf_file_close(&file);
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

const lf_interner *lf_reader_warnings(const lf_reader *reader)
{
    return &reader->parser.warnings;
}
