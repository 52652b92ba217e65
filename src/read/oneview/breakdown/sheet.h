/* What all tables of a breakdown share, in CSVs or on pages: a header, and rows of figures. A
 * failure is recorded in `rows`, with the line and the cause. */
#ifndef LF_READ_ONEVIEW_BREAKDOWN_SHEET_H
#define LF_READ_ONEVIEW_BREAKDOWN_SHEET_H

#include "model/export.h"
#include "read/text/rows.h"

typedef struct {
    lf_rows *rows;
    const char **labels; /* of the header's cells */
    size_t width;
    size_t table; /* on a page, the number of its table */
    size_t rows_read;
} lf_sheet;

/* Reads on to the next row that has both labels. False at the end, which is no failure. */
bool lf_sheet_find(lf_sheet *sheet, lf_rows *rows, const char *label, const char *other_label,
                   lf_arena *arena);
/* Like lf_sheet_find, but fails `rows` if there is no such row. */
bool lf_sheet_open(lf_sheet *sheet, lf_rows *rows, const char *label, const char *other_label,
                   lf_arena *arena);
/* The column of that label, whatever its letter case, else SIZE_MAX. */
size_t lf_sheet_column(const lf_sheet *sheet, const char *label);
/* Moves to the next row that is neither blank nor the header again. False at the table's end, and
 * after a failure, such as a row that is cut off. */
bool lf_sheet_next(lf_sheet *sheet);
/* Reads a time, a share or a count from the current row. It is NaN if the cell or the column is
 * missing. */
bool lf_sheet_figure(const lf_sheet *sheet, size_t column, double *value);
/* Like lf_sheet_figure, but fails if the figure is missing. The column must exist. */
bool lf_sheet_needed_figure(const lf_sheet *sheet, size_t column, double *value);
/* Fails if `count` coverages add up to more than the whole run, beyond their rounding. That happens
 * when a row of totals is among them. */
bool lf_check_sum(lf_rows *rows, const char *what, double sum_pct, size_t count);
/* A cell of a tree, without the mark that says whether it unfolds. */
lf_span lf_tree_cell(const lf_rows *rows, size_t column);

/* Finds the runs of an export by the names that a page gives them. */
typedef struct {
    const lf_run *runs;
    size_t count;
    size_t next; /* where the search starts, so that runs of one name are taken in turn */
} lf_run_finder;

/* The index of the run with that name, or SIZE_MAX. */
size_t lf_find_run(lf_run_finder *finder, lf_span name);

#endif
