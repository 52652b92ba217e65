#include "read/oneview/breakdown/sheet.h"

#include "read/limits.h"

bool lf_sheet_find(lf_sheet *sheet, lf_rows *rows, const char *label, const char *other_label,
                   lf_arena *arena)
{
    do
        if (!lf_rows_next(rows))
            return false;
    while (lf_find_cell(rows, label) == SIZE_MAX || lf_find_cell(rows, other_label) == SIZE_MAX);
    *sheet = (lf_sheet){rows, (const char **)lf_arena_alloc(arena, rows->count, sizeof(char *)),
                        rows->count, rows->html.table, 0};
    for (size_t i = 0; i < rows->count; i++)
        sheet->labels[i] = lf_arena_span(arena, lf_rows_cell(rows, i));
    return true;
}

bool lf_sheet_open(lf_sheet *sheet, lf_rows *rows, const char *label, const char *other_label,
                   lf_arena *arena)
{
    if (lf_sheet_find(sheet, rows, label, other_label, arena))
        return true;
    if (!rows->failed) {
        rows->row_offset = 0;
        (void)lf_rows_fail(rows, "there is no header with \"%s\" and \"%s\"", label, other_label);
    }
    return false;
}

size_t lf_sheet_column(const lf_sheet *sheet, const char *label)
{
    for (size_t i = 0; i < sheet->width; i++)
        if (lf_is_word(lf_span_of(sheet->labels[i]), label))
            return i;
    return SIZE_MAX;
}

static bool is_header(const lf_sheet *sheet)
{
    for (size_t i = 0; i < sheet->width; i++)
        if (!lf_span_is(lf_rows_cell(sheet->rows, i), sheet->labels[i]))
            return false;
    return true;
}

bool lf_sheet_next(lf_sheet *sheet)
{
    lf_rows *rows = sheet->rows;
    do {
        if (!lf_rows_next(rows))
            return false;
        rows->is_put_back = rows->html.table != sheet->table;
        if (rows->is_put_back)
            return false;
    } while (lf_first_filled(rows) == rows->count || is_header(sheet));
    if (++sheet->rows_read > LF_MAX_BREAKDOWN_ROWS)
        return lf_rows_fail(rows, "more rows than the limit of %d", LF_MAX_BREAKDOWN_ROWS);
    if (!rows->ended && rows->count < sheet->width)
        return lf_rows_fail(rows, "the table is cut off in this row");
    /* A line may end with a separator, which gives an empty last label that is no column. */
    for (size_t i = sheet->width - !*sheet->labels[sheet->width - 1]; i < rows->count; i++)
        if (lf_rows_cell(rows, i).size)
            return lf_rows_fail(rows, "the row has more cells than the header");
    return true;
}

bool lf_sheet_figure(const lf_sheet *sheet, size_t column, double *value)
{
    /* Far above a count of cycles, and far enough below what a float holds to be added up. */
    const double largest = 1e20;
    *value = NAN;
    if (column >= sheet->width)
        return true;
    lf_span cell = lf_rows_cell(sheet->rows, column);
    if (!lf_rows_number(sheet->rows, cell, sheet->labels[column], false, value))
        return false;
    *value = fabs(*value); /* ONE View prints -0 */
    return !(*value > largest) || lf_rows_fail(sheet->rows, "%.*s under \"%s\" is too large",
                                               LF_QUOTED(cell), sheet->labels[column]);
}

bool lf_sheet_needed_figure(const lf_sheet *sheet, size_t column, double *value)
{
    return lf_sheet_figure(sheet, column, value) &&
           (!isnan(*value) ||
            lf_rows_fail(sheet->rows, "there is nothing under \"%s\"", sheet->labels[column]));
}

bool lf_check_sum(lf_rows *rows, const char *what, double sum_pct, size_t count)
{
    return sum_pct <= 101 + 0.005 * (double)count ||
           lf_rows_fail(rows, "the %s up to here add up to %.4g%% of the run", what, sum_pct);
}

lf_span lf_tree_cell(const lf_rows *rows, size_t column)
{
    lf_span cell = lf_rows_cell(rows, column);
    (void)(lf_take_prefix(&cell, "○") || lf_take_prefix(&cell, "►") || lf_take_prefix(&cell, "▼"));
    return lf_trim(cell);
}

size_t lf_find_run(lf_run_finder *finder, lf_span name)
{
    for (size_t tried = 0; tried < finder->count; tried++) {
        size_t position = (finder->next + tried) % finder->count;
        if (lf_span_is(name, finder->runs[position].name)) {
            finder->next = position + 1;
            return position;
        }
    }
    return SIZE_MAX;
}
