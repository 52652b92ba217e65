/* Dates within texts, as people write them in names: 31-01-2026, n20260131, 31Jan26. */
#ifndef LF_BASE_DATES_H
#define LF_BASE_DATES_H

#include "base/text.h"

typedef enum { LF_YEAR_FIRST, LF_DAY_FIRST, LF_MONTH_FIRST, LF_DATE_FORMS } lf_date_form;

typedef struct {
    int year, month, day; /* the year or the day may be 0, for none */
    bool is_loose;        /* it may be no date at all, like 310126 or 31-01 */
    lf_span text;         /* the part of the text that is the date */
} lf_date;

/* Whether `text` has a date in that form. Only one candidate is tested, the first that is found of
 * these: three fields in a row or eight digits; six digits; two fields, for a month with its day or
 * year. A field is a number or a month's name. */
bool lf_find_date(const char *text, lf_date_form form, lf_date *date);

#endif
