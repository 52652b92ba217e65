/* Verdicts on one config against a baseline. */
#ifndef LF_ANALYZE_VERDICTS_H
#define LF_ANALYZE_VERDICTS_H

#include "analyze/profile.h"
#include "analyze/statistics/ratio_test.h"

#include <math.h>

#define LF_DEFAULT_THRESHOLD_PCT 5.0

enum { LF_VERDICTS = LF_UNCLEAR + 1, LF_NO_VERDICT = -1 };

typedef struct {
    int32_t number; /* what the `comparison` column gets */
    lf_clock clock;
    double threshold_pct; /* medians must differ by more than this share of the baseline's */
    const int8_t *kinds;  /* by part */
    bool is_unlike;       /* the pair is of two cohorts: its times are given, but not judged */
} lf_judging;

/* Appends a row for each part that either side has, in part order: <application> comes first.
 * <unknown> is never judged, and gets no row. The profiles have LF_COMPARE_NEEDS. */
void lf_compare_pair(const lf_judging *judging, const lf_profile *base, const lf_profile *test,
                     lf_compare *rows);

/* The test behind the verdict on <application>. */
lf_ratio_test lf_test_whole_run(lf_clock clock, const lf_profile *base, const lf_profile *test);

/* lf_differs_only_on_average for a row that lf_compare_pair made of these profiles. */
bool lf_row_differs_only_on_average(const lf_profile *base, const lf_profile *test,
                                    const lf_compare *rows, size_t row, double threshold_pct);

/* How many rows lf_compare_pair appends. */
size_t lf_compare_row_count(const int8_t *kinds, const lf_stats *base, const lf_stats *test);

/* Whether a loop does so much more floating-point work on one side that it must hold other code
 * there. */
bool lf_has_moved(const lf_stats *base, size_t base_row, const lf_stats *test, size_t row);

/* Whether one side lacks the part. */
static inline bool lf_is_unmatched(int verdict)
{
    return verdict == LF_ONLY_BASE || verdict == LF_ONLY_TEST;
}

/* Whether a verdict is a change, which includes a part that appears, goes or moves. Accepts
 * LF_NO_VERDICT. */
static inline bool lf_is_change(int verdict)
{
    return verdict == LF_SLOWER || verdict == LF_FASTER || verdict == LF_MOVED ||
           lf_is_unmatched(verdict);
}

/* How much longer `time_s` is than `base_s`, where what is absent takes no time. It is rounded to
 * the nanosecond, so that 0.3 - 0.1 is 0.2. */
static inline double lf_delta_s(double base_s, double time_s)
{
    return rint(((isnan(time_s) ? 0 : time_s) - (isnan(base_s) ? 0 : base_s)) * 1e9) / 1e9;
}

/* lf_delta_s for a row of one pair. Row 0 is <application>, which is never absent, so a missing
 * time there is unknown and gives NaN. */
static inline double lf_row_delta_s(const lf_compare *rows, size_t row)
{
    if (!row && isnan(rows->base_time_s[row] + rows->time_s[row]))
        return NAN;
    return lf_delta_s(rows->base_time_s[row], rows->time_s[row]);
}

/* How much longer `time_s` is than `base_s`, in percent; NaN unless the base is positive. */
double lf_change_pct(double base_s, double time_s);

/* Whether Total Time and Profiled Time both change by over 1%, in opposite directions. */
bool lf_clocks_disagree(const lf_profile *base, const lf_profile *test);
/* Whether the reports list such different shares of their runs that loops may have moved. */
bool lf_coverage_differs(const lf_profile *base, const lf_profile *test);

#endif
