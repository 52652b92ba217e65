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
    LF_NUMBER_AMBIGUOUS, /* needs a better known mark */
    LF_NUMBER_INVALID
} lf_number_status;

/* Of a range "a - b" it gives b, as ONE View's pages do. NaN unless the status is LF_NUMBER. */
lf_number_status lf_read_number(lf_span cell, lf_decimal_mark mark, double *value);
/* A whole number from 0 to INT32_MAX; else -1. */
lf_number_status lf_read_whole(lf_span cell, int32_t *value);
/* For metadata, which has no thousands: a comma is a decimal mark. NaN if it is no number. */
double lf_lenient_number(lf_span text);
/* The mark that a cell proves, else LF_MARK_UNCLEAR. */
lf_decimal_mark lf_mark_of(lf_span cell);

#endif
