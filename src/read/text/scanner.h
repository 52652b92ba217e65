/* The current row of a text, and how the scanner of each syntax builds it. rows.h walks them. */
#ifndef LF_READ_TEXT_SCANNER_H
#define LF_READ_TEXT_SCANNER_H

#include "base/buffer.h"
#include "base/memory.h"
#include "base/words.h"
#include "read/text/decimal.h"
#include "read/text/number.h"
#include "read/text/split.h"
#include "read/text/tag_end.h"

/* A format is the separator of its cells, such as '\t', or one of these. */
enum { LF_MARKDOWN = '|', LF_HTML = '<' };

/* What only the HTML scanner keeps. */
typedef struct {
    int open_tables;
    size_t tables;        /* opened so far */
    size_t table;         /* that of the current row, counted from 1; 0 outside tables */
    bool breaks_at_spans; /* set it after opening, to put each <span> of a cell on its own line */
    bool has_scripts, has_end;
    bool tooltips_sought;
    LF_VECTOR(lf_span) tooltips;
} lf_html;

/* Initialise with {0}, and open it on one text after another. */
typedef struct {
    /* The current row. Cell i is the bytes from start[i] on, up to the one before start[i + 1].
     * At least 8 bytes are readable from the start of each. */
    const char *bytes;
    uint32_t *start;
    size_t count;
    float *numbers;    /* by cell; see lf_rows_convert */
    size_t row_offset; /* in the text */
    bool ended;        /* false if the text stops before the row's terminator */
    bool is_put_back;  /* set it to be given this row once more */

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
    lf_tag_ender *end_tag;
    lf_buffer copy; /* the cells, if they had to be unquoted or decoded */
    lf_html html;
} lf_rows;

/* Sets `failed`, with a message about the current row. Returns false. */
bool lf_rows_fail(lf_rows *rows, const char *format, ...) LF_PRINTF(2, 3);
/* Fails unless a row of this many bytes, and the cells so far, are within the limits. */
bool lf_rows_within_limits(lf_rows *rows, size_t bytes);
/* A row is built by adding to `copy` and ending cells, and then finished. */
bool lf_rows_end_cell(lf_rows *rows);
bool lf_rows_finish(lf_rows *rows);

#endif
