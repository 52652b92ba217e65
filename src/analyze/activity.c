#include "analyze/activity.h"

#include "base/memory.h"

#include <math.h>

lf_summary lf_judged_time(const lf_profile *profile, lf_clock clock, size_t row, double activity)
{
    const lf_summary it = lf_time_of(profile, clock, row);
    if (!row)
        return it;
    return (lf_summary){it.n,
                        activity * it.mean,
                        activity * it.stddev,
                        activity * it.min,
                        activity * it.median,
                        activity * it.max};
}

static bool is_telling(const lf_profile *profile, size_t row)
{
    const double least_pct = 1, least_s = 5 * lf_step_s(profile->time_step_s);
    return profile->stats.coverage_pct[row] >= least_pct && profile->stats.median_s[row] >= least_s;
}

/* The median ratio of the parts that are long enough. Of two middle ones it takes the one nearer to
 * 1, so that one of two parts can change by itself. */
static double typical_factor(const int8_t *kinds, const lf_profile *base, const lf_profile *test)
{
    const lf_stats *left = &base->stats, *right = &test->stats;
    double *ratios = lf_alloc(left->rows, sizeof *ratios), factor = 1;
    size_t count = 0;
    for (size_t i = 0, j = 0; i < left->rows && j < right->rows;) {
        size_t base_row = i, row = j;
        if (kinds[lf_next_part(left, right, &i, &j)] == LF_PART && i > base_row && j > row &&
            is_telling(base, base_row) && is_telling(test, row))
            ratios[count++] = right->median_s[row] / left->median_s[base_row];
    }
    if (lf_summarize(ratios, count).n >= 2)
        factor = fmin(fmax(1, ratios[(count - 1) / 2]), ratios[count / 2]);
    free(ratios);
    return factor;
}

double lf_doubtful_factor(const int8_t *kinds, const lf_profile *base, const lf_profile *test,
                          double threshold_pct)
{
    if (!isnan(base->activity + test->activity) || !(base->has_threads || test->has_threads))
        return 1;
    const double factor = typical_factor(kinds, base, test);
    const lf_profile *longer = factor > 1 ? test : base, *shorter = factor > 1 ? base : test;
    /* Fewer workers are reason enough for longer times. */
    bool may_be_idler = longer->has_threads && longer->workers >= shorter->workers;
    return may_be_idler && 100 * fabs(factor - 1) > threshold_pct ? factor : 1;
}

bool lf_idleness_could_explain(double factor, double base_s, double time_s, double threshold_pct)
{
    const double ratio = time_s / base_s, margin = 1 + threshold_pct / 100;
    return factor > 1 ? ratio > 1 && ratio <= factor * margin
                      : factor < 1 && ratio < 1 && ratio >= factor / margin;
}

bool lf_differs_only_on_average(lf_worker_times one, lf_worker_times other, double threshold_pct)
{
    const lf_worker_times fewer = one.workers < other.workers ? one : other;
    const lf_worker_times more = one.workers < other.workers ? other : one;
    return fewer.workers > 0 && more.workers > fewer.workers && fewer.longest_s > 0 &&
           more.mean_s < fewer.mean_s &&
           more.longest_s >= (1 - threshold_pct / 100) * fewer.longest_s;
}
