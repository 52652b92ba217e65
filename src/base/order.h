/* Works out how the values of one label are meant to be ordered. That depends on all of them: 1.10
 * is a version beside 1.9, and 01-02-2026 is in February beside 31-01-2026. */
#ifndef LF_BASE_ORDER_H
#define LF_BASE_ORDER_H

#include "base/arena.h"
#include "base/dates.h"

/* A way to interpret a label's values. The numbers below LF_AS_WRITTEN are those of lf_date_form,
 * and mean dates in that form. */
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
    /* Another reading that is as likely and gives a different order. Equals `reading` if none
     * does. */
    lf_reading rival;
} lf_ordering;

/* Chooses the reading of a label's values, which must be distinct and not empty. `dates` may be
 * NULL, or has the date of each value's first run ("" if unknown). Where two readings are possible,
 * the one whose order agrees with those dates is taken. */
lf_ordering lf_find_ordering(const char *key, const char *const *values, const char *const *dates,
                             size_t count);
/* A text that stands for `value`, and that lf_value_order sorts in the order of `reading`. */
const char *lf_sort_text(lf_arena *arena, lf_reading reading, const char *value);
/* The name of a reading for messages, such as "day-first dates". */
const char *lf_reading_name(lf_reading reading);

static inline bool lf_reads_dates(lf_reading reading)
{
    return reading < LF_AS_WRITTEN;
}

#endif
