/* Reads a text in any format as rows of cells. A line or a heading outside tables is a row of one
 * cell. */
#ifndef LF_READ_TEXT_ROWS_H
#define LF_READ_TEXT_ROWS_H

#include "read/text/scanner.h"

/* `text` is as lf_decode leaves it. Failures are written to `error` and name `shown`. */
void lf_rows_open(lf_rows *rows, lf_span text, char format, const char *shown, lf_error *error);
/* Goes back to the start, and forgets a failure. */
void lf_rows_rewind(lf_rows *rows);
/* False at the end, and once `failed` is set. */
bool lf_rows_next(lf_rows *rows);
/* Sets `mark` from the numbers of the whole text, and rewinds. */
void lf_rows_find_mark(lf_rows *rows);
void lf_rows_free(lf_rows *rows);

/* Cells first to last, with their separators. The row must have them. */
static inline lf_span lf_rows_cells(const lf_rows *rows, size_t first, size_t last)
{
    return (lf_span){rows->bytes + rows->start[first],
                     rows->start[last + 1] - rows->start[first] - 1};
}

/* The cell at `index`, trimmed. It is empty if the row has no such cell. */
static inline lf_span lf_rows_cell(const lf_rows *rows, size_t index)
{
    return index < rows->count ? lf_trim(lf_rows_cells(rows, index, index)) : lf_span_of("");
}

/* Fills `numbers` from cell `first` to the one before `end`, with a negative number for each cell
 * that needs lf_read_number. */
void lf_rows_convert(lf_rows *rows, size_t first, size_t end);

/* Reads a cell under the heading `label` as a number that a float can hold, or as NaN if it is
 * missing. False after a failure of `rows`. */
bool lf_rows_number(lf_rows *rows, lf_span cell, const char *label, bool may_be_negative,
                    double *value);

/* The index of the first cell with this label, whatever its letter case, else SIZE_MAX. */
size_t lf_find_cell(const lf_rows *rows, const char *label);
/* The index of the first cell that is not empty, else `count`. */
size_t lf_first_filled(const lf_rows *rows);

#endif
