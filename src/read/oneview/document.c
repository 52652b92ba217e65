#include "read/oneview/document.h"

static bool is_html(lf_span text)
{
    static const char *const starts[] = {"<!DOCTYPE html", "<html", "<!--", "<head",
                                         "<body",          "<meta", "<div", "<table"};
    text = lf_trim(lf_before(text, LF_MIN(text.size, (size_t)LF_FIRST_BLOCK_BYTES)));
    if (lf_has_prefix(text, "<?xml")) {
        (void)lf_take_until(&text, '>');
        text = lf_trim(text);
    }
    for (size_t i = 0; i < LF_COUNT(starts); i++)
        if (lf_has_prefix(text, starts[i]))
            return true;
    return false;
}

/* "OV - exec - Loops". A table that was copied by hand may have lost the " - Loops". */
static void read_title(lf_parser *parser, lf_span title, lf_preamble *preamble)
{
    while (lf_take_prefix(&title, "#") || lf_take_prefix(&title, " "))
        continue;
    if (lf_has_prefix(title, "ONEVIEW:"))
        preamble->is_report |= lf_has_suffix(title, " - Loops");
    if (!lf_take_prefix(&title, "OV -"))
        return;
    title = lf_trim(title);
    bool is_generic = lf_is_word(title, "Compare Loops") || lf_is_word(title, "Stability Loops") ||
                      lf_is_word(title, "Loops");
    preamble->is_report |= is_generic || lf_take_suffix(&title, "- Loops");
    if (!is_generic)
        preamble->app = lf_arena_span(&parser->arena, lf_trim(title));
}

/* The count after `key` in a run's description, or -1. In a text nothing separates the fields:
 * "Number processes: 1Number nodes: 1". */
static int32_t described_count(const lf_rows *rows, const char *key)
{
    for (size_t i = 1; i < rows->count; i++) {
        lf_span text = lf_rows_cell(rows, i);
        if (lf_take_through(&text, key)) {
            text = lf_trim(text);
            int32_t count = lf_take_count(&text);
            return count > 0 ? count : -1;
        }
    }
    return -1;
}

/* Reads up to the header, which is then the current row. */
static lf_header_kind read_preamble(lf_parser *parser, lf_preamble *preamble)
{
    lf_rows *rows = &parser->rows;
    preamble->runs.count = 0;
    preamble->app = "";
    while (lf_rows_next(rows)) {
        lf_header_kind kind = lf_header_kind_of(rows);
        if (kind != LF_NO_HEADER)
            return kind;
        lf_span first = lf_rows_cell(rows, lf_first_filled(rows));
        read_title(parser, first, preamble);
        if (lf_take_prefix(&first, "Run ") && preamble->runs.count < LF_MAX_RUNS)
            LF_PUSH(preamble->runs, (lf_description){lf_arena_span(&parser->arena, lf_trim(first)),
                                                     described_count(rows, "Number processes:"),
                                                     described_count(rows, "OMP_NUM_THREADS:")});
    }
    return LF_NO_HEADER;
}

/* Tries each format until the text has a header in one, and leaves the rows open in that format. A
 * failure in one format ends the search only if the text is known to be a report. */
static lf_header_kind find_header(lf_parser *parser, lf_span text, const char *shown,
                                  lf_preamble *preamble, lf_error *error)
{
    lf_rows *rows = &parser->rows;
    for (const char *format = is_html(text) ? "<" : "\t;,|"; *format; format++) {
        if (format[1] && !memchr(text.data, *format, text.size))
            continue;
        lf_rows_open(rows, text, *format, shown, error);
        lf_header_kind kind = read_preamble(parser, preamble);
        if (kind != LF_NO_HEADER || (rows->failed && preamble->is_report))
            return kind;
        /* A header that failed, as with too many columns, still shows that this is a report. */
        lf_span line = lf_from(text, rows->row_offset);
        (void)(lf_take_prefix(&line, "| ") || lf_take_prefix(&line, "\""));
        if (rows->failed && lf_has_prefix(line, "Loop id")) {
            preamble->is_report = true;
            break;
        }
    }
    return LF_NO_HEADER;
}

static lf_read_status no_report(lf_span bytes, const char *shown, lf_error *error)
{
    const char *cause = "it has no ONE View table of loops";
    if (lf_has_prefix(bytes, "\x89HDF\r\n\x1a\n"))
        cause = "it is an HDF5 file, and a store is merged only when it is named outright";
    else if (lf_has_prefix(bytes, "PK\x03\x04"))
        cause = "it is a workbook or another zip file; name the experiment's directory, or its "
                "folder of pages, which hold the same loops";
    else if (memchr(bytes.data, '\0', bytes.size))
        cause = "it is a binary file";
    else if (!bytes.size)
        cause = "it is empty";
    lf_error_set(error, LF_EXIT_FAILED, "%s: not a report: %s", shown, cause);
    return LF_READ_NO_REPORT;
}

/* The lines before the one with the first NUL. */
static lf_span text_part(lf_span text)
{
    const char *nul = memchr(text.data, '\0', text.size);
    while (nul && nul > text.data && nul[-1] != '\n')
        nul--;
    return nul ? lf_before(text, (size_t)(nul - text.data)) : text;
}

lf_read_status lf_sniff_document(lf_parser *parser, const lf_content *content, lf_error *error)
{
    const char *shown = content->shown;
    lf_span block = lf_buffer_span(&content->bytes), text;
    lf_preamble preamble = {0};
    if (!lf_decode(&parser->decoder, block, true, &text, error)) {
        lf_error_set(error, LF_EXIT_FAILED, "%s: %s", shown, error->message);
        return LF_READ_REJECTED;
    }
    bool found = find_header(parser, text_part(text), shown, &preamble, error) != LF_NO_HEADER;
    free(preamble.runs.items);
    /* A page's scripts can fill the first block, and the oldest pages have no "Loops" in their
     * title. So any title of ONE View's is enough to read on. */
    if (found || preamble.is_report ||
        (is_html(text) &&
         (lf_contains(text, "<title>ONEVIEW") || lf_contains(text, "<title>OV - "))))
        return LF_READ_OK;
    return no_report(lf_is_gzip(block) ? text : block, shown, error);
}

static bool read_table(lf_parser *parser, lf_locator *locator, lf_header_kind kind,
                       const lf_preamble *preamble, lf_export *export)
{
    *export = (lf_export){
        .kind = LF_COMPARE, .reference_run = -1, .only_innermost_loops = kind == LF_COMPARE_HEADER};
    parser->builders.count = 0;
    lf_locator_reset(locator);
    return kind == LF_COMPARE_HEADER ? lf_read_compare(parser, locator)
                                     : lf_read_index(parser, locator, preamble, export);
}

static void finish_runs(lf_parser *parser, lf_locator *locator, const char *app, lf_export *export)
{
    lf_locator_settle(locator);
    export->run_count = parser->builders.count;
    export->runs = lf_arena_alloc(&parser->arena, export->run_count, sizeof *export->runs);
    for (size_t r = 0; r < export->run_count; r++) {
        lf_run *run = &export->runs[r];
        *run = lf_finish_run(&parser->builders.items[r]);
        run->app = app;
        for (size_t i = 0; locator->pending.count && i < run->observations.rows; i++)
            run->observations.site[i] = lf_settled(locator, run->observations.site[i]);
    }
}

static lf_read_status read_text(lf_parser *parser, lf_locator *locator, lf_span text,
                                const char *shown, lf_preamble *preamble, lf_export *export,
                                lf_error *error)
{
    lf_rows *rows = &parser->rows;
    lf_span readable = text_part(text);
    lf_header_kind kind = find_header(parser, readable, shown, preamble, error);
    if (kind == LF_NO_HEADER && !preamble->is_report)
        return LF_READ_NO_REPORT;
    if (readable.size < text.size) {
        rows->row_offset = readable.size;
        (void)lf_rows_fail(rows, "the report is damaged: it has a NUL byte");
    }
    if (kind == LF_NO_HEADER && !rows->failed)
        (void)lf_rows_fail(rows, "the report ends without a header such as \"Loop id\", \"Source "
                                 "Location\", \"Time w.r.t. Wall Time (s)\"");
    if (rows->failed)
        return LF_READ_REJECTED;
    bool done = read_table(parser, locator, kind, preamble, export);
    if (!done && rows->needs_mark) {
        lf_rows_find_mark(rows);
        done = read_table(parser, locator, read_preamble(parser, preamble), preamble, export);
    }
    if (!done)
        return LF_READ_REJECTED;
    finish_runs(parser, locator, preamble->app, export);
    return LF_READ_OK;
}

static lf_read_status read_bytes(lf_parser *parser, lf_locator *locator, lf_span bytes,
                                 const char *shown, lf_export *export, lf_error *error)
{
    lf_span text;
    if (!lf_decode(&parser->decoder, bytes, false, &text, error)) {
        lf_error_set(error, LF_EXIT_FAILED, "%s: %s", shown, error->message);
        return LF_READ_REJECTED;
    }
    lf_preamble preamble = {0};
    lf_read_status status = read_text(parser, locator, text, shown, &preamble, export, error);
    free(preamble.runs.items);
    return status == LF_READ_NO_REPORT ? no_report(bytes, shown, error) : status;
}

lf_read_status lf_read_document(lf_parser *parser, const lf_content *content, lf_export *export,
                                lf_error *error)
{
    return read_bytes(parser, &parser->locator, lf_buffer_span(&content->bytes), content->shown,
                      export, error);
}

lf_read_status lf_read_experiment_document(lf_parser *parser, const lf_content *content,
                                           const lf_experiment_file *file, lf_export *export,
                                           lf_error *error)
{
    const char *shown = LF_JOIN(&parser->arena, content->shown, "/", file->path);
    parser->accepts_no_time = file->role == LF_ROLE_EXPERT;
    lf_read_status status =
        read_bytes(parser, &parser->scratch, lf_bytes_of_file(content, file), shown, export, error);
    parser->accepts_no_time = false;
    return status;
}
