#include "read/text/rows.h"

#include "read/text/decode.h"
#include "read/text/html.h"

#include <float.h>
#include <math.h>

void lf_rows_open(lf_rows *rows, lf_span text, char format, const char *shown, lf_error *error)
{
    if (!rows->start) {
        rows->start = lf_zalloc(1 + LF_MAX_CELLS + LF_SPLIT_ROOM, sizeof *rows->start);
        rows->numbers = lf_alloc(LF_MAX_CELLS, sizeof *rows->numbers);
        rows->convert = lf_converters()[0];
        rows->end_tag = lf_tag_enders()[0];
        rows->split = lf_splitters()[0];
    }
    rows->text = text;
    rows->format = format;
    rows->has_quotes = memchr(text.data, '"', text.size) != NULL;
    rows->mark = LF_MARK_ASSUMED;
    rows->shown = shown;
    rows->error = error;
    rows->html.tooltips_sought = rows->html.breaks_at_spans = false;
    lf_rows_rewind(rows);
}

void lf_rows_rewind(lf_rows *rows)
{
    rows->offset = rows->row_offset = rows->count = 0;
    rows->failed = rows->needs_mark = rows->is_put_back = false;
    rows->html.open_tables = 0;
    rows->html.tables = rows->html.table = 0;
    rows->html.has_scripts = rows->html.has_end = false;
}

void lf_rows_free(lf_rows *rows)
{
    free(rows->start);
    free(rows->numbers);
    free(rows->html.tooltips.items);
    lf_buffer_free(&rows->copy);
    *rows = (lf_rows){0};
}

/* Fast path: without quotes, the cells stay where they are. */
static bool next_unquoted(lf_rows *rows)
{
    rows->bytes = rows->text.data + rows->offset;
    rows->count = rows->split(rows->bytes, rows->format, rows->start + 1);
    uint32_t size = rows->start[rows->count];
    rows->offset += size;
    rows->ended = rows->offset <= rows->text.size;
    if (size > 1 && rows->bytes[size - 2] == '\r')
        rows->start[rows->count]--;
    return lf_rows_within_limits(rows, size);
}

/* Copies the quoted cell at `offset`, and moves past it. False if it is not wholly in quotes. */
static bool copy_quoted(lf_rows *rows)
{
    lf_span rest = lf_from(rows->text, rows->offset);
    rest.size = LF_MIN(rest.size, (size_t)LF_MAX_LINE_BYTES);
    while (lf_take_prefix(&rest, " "))
        continue;
    if (!lf_take_prefix(&rest, "\""))
        return false;
    size_t size_before = rows->copy.size;
    for (;;) {
        lf_span part = lf_take_until(&rest, '"');
        if (rest.data == part.data + part.size)
            break;
        bool doubled = lf_take_prefix(&rest, "\"");
        lf_buffer_add(&rows->copy, part.data, part.size + doubled);
        if (doubled)
            continue;
        const char *next = rest.data;
        while (*next == ' ' || *next == '\r')
            next++;
        if (*next != rows->format && *next != '\n')
            break;
        rows->offset = (size_t)(next - rows->text.data);
        return true;
    }
    rows->copy.size = size_before;
    return false;
}

/* Fast path: takes at once the cells before the one that has the next quote or ends the line. */
static void copy_unquoted(lf_rows *rows)
{
    const char *text = rows->text.data + rows->offset;
    size_t size = *text == '"' ? 0 : strcspn(text, "\"\n"), first = rows->copy.size;
    if (!size || size > LF_MAX_LINE_BYTES)
        return;
    lf_buffer_add(&rows->copy, text, size);
    lf_pad(&rows->copy);
    char *copy = rows->copy.data;
    uint32_t *start = rows->start + rows->count;
    size_t cells = rows->split(copy + first, rows->format, start + 1) - 1;
    cells = LF_MIN(cells, LF_MAX_CELLS - rows->count);
    for (size_t i = 1; i <= cells; i++) {
        start[i] += (uint32_t)first;
        copy[start[i] - 1] = '\0';
    }
    rows->count += cells;
    rows->copy.size = start[cells];
    rows->offset += start[cells] - first;
}

static bool next_quoted(lf_rows *rows)
{
    const char *text = rows->text.data;
    do {
        copy_unquoted(rows);
        if (!copy_quoted(rows)) {
            size_t first = rows->offset;
            while (text[rows->offset] != rows->format && text[rows->offset] != '\n')
                rows->offset++;
            if (!lf_rows_within_limits(rows, rows->offset - first))
                return false;
            lf_buffer_add(&rows->copy, text + first, rows->offset - first);
        }
        if (!lf_rows_end_cell(rows))
            return false;
    } while (text[rows->offset++] != '\n');
    rows->ended = rows->offset <= rows->text.size;
    return lf_rows_finish(rows);
}

static bool add_markdown_cell(lf_rows *rows, lf_span cell)
{
    static const char *const emphases[] = {"**", "`"};
    cell = lf_trim(cell);
    for (size_t i = 0; i < LF_COUNT(emphases); i++) {
        lf_span inner = cell;
        if (lf_take_prefix(&inner, emphases[i]) && lf_take_suffix(&inner, emphases[i]))
            cell = inner;
    }
    char *out = lf_buffer_extend(&rows->copy, cell.size);
    for (size_t at = 0; at < cell.size; at++) {
        if (cell.data[at] == '\\' && at + 1 < cell.size &&
            strchr("\\|*_<>[]()#&~`.-+!", cell.data[at + 1])) {
            at++;
            rows->copy.size--;
        }
        *out++ = cell.data[at];
    }
    return lf_rows_end_cell(rows);
}

static bool next_markdown(lf_rows *rows)
{
    lf_span rest = lf_from(rows->text, rows->offset);
    lf_span line = lf_take_until(&rest, '\n');
    rows->offset += line.size + 1;
    rows->ended = rows->offset <= rows->text.size;
    if (!lf_rows_within_limits(rows, line.size))
        return false;
    line = lf_trim(line);
    bool framed = lf_take_prefix(&line, "|");
    while (!framed && lf_take_prefix(&line, "#"))
        continue;
    size_t first = 0;
    for (size_t at = 0; at < line.size; at++) {
        if (line.data[at] == '\\') {
            at++;
        } else if (line.data[at] == '|') {
            if (!add_markdown_cell(rows, lf_from(lf_before(line, at), first)))
                return false;
            first = at + 1;
        }
    }
    if (framed && !rows->ended && (first < line.size || !rows->count))
        return lf_rows_fail(rows, "the report is cut off in this row");
    if ((first < line.size || !rows->count) && !add_markdown_cell(rows, lf_from(line, first)))
        return false;
    return lf_rows_finish(rows);
}

bool lf_rows_next(lf_rows *rows)
{
    if (rows->failed)
        return false;
    if (rows->is_put_back) {
        rows->is_put_back = false;
        return true;
    }
    rows->count = rows->copy.size = 0;
    if (rows->format == LF_HTML)
        return lf_html_next(rows);
    if (rows->offset >= rows->text.size)
        return false;
    rows->row_offset = rows->offset;
    if (rows->format == LF_MARKDOWN)
        return next_markdown(rows);
    return rows->has_quotes ? next_quoted(rows) : next_unquoted(rows);
}

void lf_rows_convert(lf_rows *rows, size_t first, size_t end)
{
    size_t fast_end = rows->mark <= LF_MARK_POINT ? LF_MIN(end, rows->count) : 0;
    if (first < fast_end)
        rows->convert(rows->bytes, rows->start + first, fast_end - first, rows->numbers + first);
    for (size_t i = LF_MAX(first, fast_end); i < end; i++)
        rows->numbers[i] = -1;
}

bool lf_rows_number(lf_rows *rows, lf_span cell, const char *label, bool may_be_negative,
                    double *value)
{
    switch (lf_read_number(cell, rows->mark, value)) {
    case LF_NUMBER_AMBIGUOUS:
        rows->needs_mark = rows->mark == LF_MARK_ASSUMED;
        return lf_rows_fail(rows,
                            "\"%.*s\" under \"%s\" could have decimals or thousands, and the other "
                            "numbers do not tell: save the table without thousands separators",
                            LF_QUOTED(cell), label);
    case LF_NUMBER_INVALID:
        return lf_rows_fail(rows, "\"%.*s\" under \"%s\" is not a number", LF_QUOTED(cell), label);
    case LF_NUMBER:
    case LF_NUMBER_MISSING:
        break;
    }
    if (fabs(*value) > FLT_MAX)
        return lf_rows_fail(rows, "%.*s under \"%s\" is too large", LF_QUOTED(cell), label);
    if (*value < 0 && !may_be_negative)
        return lf_rows_fail(rows, "%.*s under \"%s\" is negative", LF_QUOTED(cell), label);
    return true;
}

size_t lf_first_filled(const lf_rows *rows)
{
    size_t index = 0;
    while (index < rows->count && !lf_rows_cell(rows, index).size)
        index++;
    return index;
}

void lf_rows_find_mark(lf_rows *rows)
{
    bool proved[LF_MARK_UNCLEAR + 1] = {false};
    for (lf_rows_rewind(rows); lf_rows_next(rows);)
        for (size_t i = 0; i < rows->count; i++)
            proved[lf_mark_of(lf_rows_cell(rows, i))] = true;
    rows->mark = proved[LF_MARK_POINT] == proved[LF_MARK_COMMA] ? LF_MARK_UNCLEAR
                 : proved[LF_MARK_POINT]                        ? LF_MARK_POINT
                                                                : LF_MARK_COMMA;
    lf_rows_rewind(rows);
}

size_t lf_find_cell(const lf_rows *rows, const char *label)
{
    size_t index = 0;
    while (index < rows->count && !lf_is_word(lf_rows_cell(rows, index), label))
        index++;
    return index < rows->count ? index : SIZE_MAX;
}
