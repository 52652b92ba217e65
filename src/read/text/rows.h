/* A text in any format as rows of cells. A line or a heading outside tables is a row of one cell.
 */
#ifndef LF_READ_TEXT_ROWS_H
#define LF_READ_TEXT_ROWS_H

#include "base/buffer.h"
#include "base/memory.h"
#include "base/words.h"
#include "read/text/decimal.h"
#include "read/text/number.h"
#include "read/text/split.h"

/* A format is the separator of its cells, such as '\t', or one of these. */
enum { LF_MARKDOWN = '|', LF_HTML = '<' };

/* What only the HTML scanner keeps. */
typedef struct {
    int open_tables;
    bool has_scripts, has_end;
    bool tooltips_sought;
    LF_VECTOR(lf_span) tooltips;
} lf_html;

/* Zero one to start, and open it on one text after another. */
typedef struct {
    /* The current row. Cell i is the bytes from start[i] on, up to the one before start[i + 1].
     * At least 8 bytes are readable from the start of each. */
    const char *bytes;
    uint32_t *start;
    size_t count;
    float *numbers;    /* by cell; see lf_rows_convert */
    size_t row_offset; /* in the text */
    bool ended;        /* false if the text stops before the row's terminator */

    lf_span text;
    size_t offset;
    char format;
    bool has_quotes;
    lf_decimal_mark mark;
    bool needs_mark; /* a number could not be read under LF_MARK_ASSUMED */
    const char *shown;
    lf_error *error;
    bool failed;

    lf_splitter *split;
    lf_converter *convert;
    lf_buffer copy; /* the cells, where the text does not have them as they are */
    lf_html html;
} lf_rows;

/* `text` is as lf_decode leaves it. Failures are written to `error` and name `shown`. */
void lf_rows_open(lf_rows *rows, lf_span text, char format, const char *shown, lf_error *error);
/* Goes back to the start, and forgets a failure. */
void lf_rows_rewind(lf_rows *rows);
/* False at the end, and once `failed` is set. */
bool lf_rows_next(lf_rows *rows);
/* Sets `failed`, with a message about the current row. Returns false. */
bool lf_rows_fail(lf_rows *rows, const char *format, ...) LF_PRINTF(2, 3);
/* Sets `mark` from the numbers of the whole text, and rewinds. */
void lf_rows_find_mark(lf_rows *rows);
void lf_rows_free(lf_rows *rows);

/* Cells first to last, with their separators. The row must have them. */
static inline lf_span lf_rows_cells(const lf_rows *rows, size_t first, size_t last)
{
    return (lf_span){rows->bytes + rows->start[first],
                     rows->start[last + 1] - rows->start[first] - 1};
}

/* Trimmed, and empty if the row does not have it. */
static inline lf_span lf_rows_cell(const lf_rows *rows, size_t index)
{
    return index < rows->count ? lf_trim(lf_rows_cells(rows, index, index)) : lf_span_of("");
}

/* Fills `numbers` from cell `first` to the one before `end`, with a negative number for each cell
 * that needs lf_read_number. */
void lf_rows_convert(lf_rows *rows, size_t first, size_t end);

/* The index of the first cell with this label, whatever its letter case, else SIZE_MAX. */
size_t lf_find_cell(const lf_rows *rows, const char *label);
/* The index of the first cell that is not empty, else `count`. */
size_t lf_first_filled(const lf_rows *rows);

/* For scanners: a row is built by adding to `copy` and ending cells, and then finished. */
bool lf_rows_end_cell(lf_rows *rows);
bool lf_rows_finish(lf_rows *rows);
bool lf_html_next(lf_rows *rows);

#endif
