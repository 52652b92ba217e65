/* The order that people mean by the values of one label. It takes all of them to tell: 1.10 is a
 * version beside 1.9, and 01-02-2026 is in February beside 31-01-2026. */
#ifndef LF_BASE_ORDER_H
#define LF_BASE_ORDER_H

#include "base/arena.h"
#include "base/dates.h"

/* The first are the forms of a date. */
typedef enum {
    LF_AS_WRITTEN = LF_DATE_FORMS, /* numbers by value, and other texts naturally */
    LF_AS_QUANTITIES,              /* by the decimal within a text: dt0.25, 1.5GHz */
    LF_AS_SIZES,                   /* by that decimal and its multiplier: 512K, 2M, 800MHz */
    LF_AS_VERSIONS,
    LF_AS_WORDS, /* these two have no order of their own */
    LF_AS_HASHES
} lf_reading;

typedef struct {
    lf_reading reading;
    lf_reading rival; /* as likely, and gives another order; else the same as `reading` */
} lf_ordering;

/* The values are distinct, and none is empty. `dates` is NULL, or says when each was first run, or
 * "": where two readings are possible, the one that agrees with them is taken. */
lf_ordering lf_find_ordering(const char *key, const char *const *values, const char *const *dates,
                             size_t count);
/* What to give lf_value_order in place of a value. */
const char *lf_sort_text(lf_arena *arena, lf_reading reading, const char *value);
/* "day-first dates" and so on. */
const char *lf_reading_name(lf_reading reading);

static inline bool lf_reads_dates(lf_reading reading)
{
    return reading < LF_AS_WRITTEN;
}

#endif
