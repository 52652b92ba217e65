/* Verdicts on one config against a baseline. */
#ifndef LF_ANALYZE_VERDICTS_H
#define LF_ANALYZE_VERDICTS_H

#include "analyze/profile.h"

#define LF_DEFAULT_THRESHOLD_PCT 5.0

typedef struct {
    int32_t number; /* what the `comparison` column gets */
    lf_clock clock;
    double threshold_pct; /* medians must differ by more than this share of the baseline's */
    const int8_t *loop_kinds;
} lf_judging;

/* Appends a row for each loop that either side has, in loop order: <application> comes first.
 * <unknown> is never judged, and gets no row. The profiles have LF_COMPARE_NEEDS. */
void lf_compare_pair(const lf_judging *judging, const lf_profile *base, const lf_profile *test,
                     lf_compare *rows);

/* How many rows that appends. */
size_t lf_compare_row_count(const int8_t *loop_kinds, const lf_stats *base, const lf_stats *test);

/* Whether Total Time and Profiled Time both change by over 1%, in opposite directions. */
bool lf_clocks_disagree(const lf_profile *base, const lf_profile *test);
/* Whether the reports list such different shares of their runs that loops may have moved. */
bool lf_coverage_differs(const lf_profile *base, const lf_profile *test);

#endif
