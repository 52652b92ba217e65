#include "read/read.h"

#include "read/file.h"
#include "read/oneview/experiment/experiment.h"

#include <fcntl.h>

struct lf_reader {
    lf_parser parser;
    lf_locator locator;
    lf_buffer bytes;  /* of a file */
    lf_layout layout; /* of a directory */
    lf_places scratch_places;
    lf_locator scratch;
    bool is_directory;
    const char *shown;
};

lf_reader *lf_reader_create(lf_places *places)
{
    lf_reader *reader = lf_zalloc(1, sizeof *reader);
    reader->locator.places = places;
    reader->scratch.places = &reader->scratch_places;
    reader->locator.warnings = reader->scratch.warnings = &reader->parser.warnings;
    return reader;
}

void lf_reader_destroy(lf_reader *reader)
{
    if (!reader)
        return;
    lf_parser_free(&reader->parser);
    lf_locator_free(&reader->locator);
    lf_buffer_free(&reader->bytes);
    lf_layout_free(&reader->layout);
    lf_locator_free(&reader->scratch);
    lf_places_free(&reader->scratch_places);
    free(reader);
}

static lf_read_status load_file(lf_reader *reader, const lf_file *file, lf_hash128 *hash,
                                lf_error *error)
{
    lf_buffer *bytes = &reader->bytes;
    bytes->size = 0;
    if (!lf_file_read(file, (size_t)LF_MIN(file->size, (uint64_t)LF_FIRST_BLOCK_BYTES), bytes,
                      error))
        return LF_READ_REJECTED;
    /* For a short file, parsing is the cheapest way to find out. */
    if (file->size > bytes->size || lf_is_gzip(lf_buffer_span(bytes))) {
        lf_read_status status =
            lf_sniff(&reader->parser, lf_buffer_span(bytes), file->shown, error);
        if (status != LF_READ_OK)
            return status;
        if (!lf_file_read_rest(file, bytes->size, bytes, error))
            return LF_READ_REJECTED;
    }
    /* Before the hash, so that a report which has been compressed since is known again. */
    if (lf_is_gzip(lf_buffer_span(bytes)) && !lf_gunzip(bytes, error)) {
        lf_error_set(error, LF_EXIT_FAILED, "%s: %s", file->shown, error->message);
        return LF_READ_REJECTED;
    }
    *hash = lf_hash128_of(lf_buffer_span(bytes));
    return LF_READ_OK;
}

lf_read_status lf_reader_load(lf_reader *reader, const char *path, const char *shown,
                              lf_hash128 *hash, lf_error *error)
{
    lf_parser_reset(&reader->parser);
    reader->shown = shown;
    *hash = (lf_hash128){0, 0};
    lf_file file;
    lf_read_status status = lf_file_open(&file, AT_FDCWD, path, shown, error);
    if (status != LF_READ_OK)
        return status;
    reader->is_directory = file.is_directory;
    status = file.is_directory
                 ? lf_layout_load(&reader->layout, file.descriptor, shown, hash, error)
                 : load_file(reader, &file, hash, error);
    lf_file_close(&file);
    return status;
}

lf_read_status lf_reader_parse(lf_reader *reader, lf_export *export, lf_error *error)
{
    lf_read_status status =
        reader->is_directory
            ? lf_read_experiment(&reader->parser, &reader->scratch, reader->locator.places,
                                 &reader->layout, reader->shown, export, error)
            : lf_read_document(&reader->parser, &reader->locator, lf_buffer_span(&reader->bytes),
                               reader->shown, export, error);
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
