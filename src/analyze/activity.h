/* ONE View's Time w.r.t. Wall Time is a part's share of all samples, times Profiled Time. So when
 * workers are idle for longer, every part seems slower. Changes are therefore judged on the time of
 * the mean worker: that figure times the config's activity. */
#ifndef LF_ANALYZE_ACTIVITY_H
#define LF_ANALYZE_ACTIVITY_H

#include "analyze/profile.h"

/* The time of a row of the stats, with a part's multiplied by `activity`. */
lf_summary lf_judged_time(const lf_profile *profile, lf_clock clock, size_t row, double activity);

/* The factor by which idleness may have changed every part's time. It is 1 if both activities are
 * known, or if the longer side has no threads that could sleep, or has fewer workers. Otherwise it
 * is the factor by which the typical part has changed, if that is past the threshold. `kinds` is by
 * part. */
double lf_doubtful_factor(const int8_t *kinds, const lf_profile *base, const lf_profile *test,
                          double threshold_pct);
/* Whether that factor, or a smaller one, would bring a change within the threshold. */
bool lf_idleness_could_explain(double factor, double base_s, double time_s, double threshold_pct);

/* A part's time on the mean worker, and on the thread that spends longest in it (NaN if unknown).
 */
typedef struct {
    int32_t workers;
    double mean_s, longest_s;
} lf_worker_times;

/* With more workers, the mean worker spends less time even in a part that one thread runs alone.
 * This finds such a part: on the side with more workers its mean is lower, but its longest thread
 * has not gained. */
bool lf_differs_only_on_average(lf_worker_times one, lf_worker_times other, double threshold_pct);

#endif
