/* Numbers in cells, however people saved them. decimal.h has the fast paths. */
#ifndef LF_READ_TEXT_NUMBER_H
#define LF_READ_TEXT_NUMBER_H

#include "base/text.h"

/* The decimal mark of a table. It settles whether 1,234 and 1.234 are about one or a thousand. */
typedef enum {
    LF_MARK_ASSUMED, /* a point, as long as no number has a comma */
    LF_MARK_POINT,
    LF_MARK_COMMA,
    LF_MARK_UNCLEAR
} lf_decimal_mark;

typedef enum {
    LF_NUMBER,
    LF_NUMBER_MISSING,   /* empty, NA and the like */
    LF_NUMBER_AMBIGUOUS, /* its value depends on a decimal mark that is not yet known */
    LF_NUMBER_INVALID
} lf_number_status;

/* Reads a number. A range "a - b" gives b, as on ONE View's pages. `value` is NaN unless the status
 * is LF_NUMBER. */
lf_number_status lf_read_number(lf_span cell, lf_decimal_mark mark, double *value);
/* Reads a whole number from 0 to INT32_MAX. `value` is -1 unless the status is LF_NUMBER. */
lf_number_status lf_read_whole(lf_span cell, int32_t *value);
/* Reads a number of the metadata, which has no thousands separators, so a comma is a decimal mark.
 * Returns NaN if it is no number. */
double lf_lenient_number(lf_span text);
/* The mark that a cell proves, else LF_MARK_UNCLEAR. */
lf_decimal_mark lf_mark_of(lf_span cell);

#endif
