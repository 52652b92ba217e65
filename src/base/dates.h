/* Dates within texts, as people write them in names: 31-01-2026, n20260131, 31Jan26. */
#ifndef LF_BASE_DATES_H
#define LF_BASE_DATES_H

#include "base/text.h"

typedef enum { LF_YEAR_FIRST, LF_DAY_FIRST, LF_MONTH_FIRST, LF_DATE_FORMS } lf_date_form;

typedef struct {
    int year, month, day; /* the year or the day may be 0, for none */
    bool is_loose;        /* it could as well be something else, as 310126 or 31-01 could */
    lf_span text;         /* where it stands */
} lf_date;

/* Whether the first three numbers in a row, of which one may be a month's name, or the first six or
 * eight digits, are a date in that form. Failing those, two do: a month with its day or year. */
bool lf_find_date(const char *text, lf_date_form form, lf_date *date);

#endif
