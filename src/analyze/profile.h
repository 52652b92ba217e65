/* All that scaling and comparing need to know of one config. */
#ifndef LF_ANALYZE_PROFILE_H
#define LF_ANALYZE_PROFILE_H

#include "analyze/statistics/summary.h"
#include "model/catalog.h"
#include "model/precision.h"

/* The clock: which time of the whole run <application> stands for. */
typedef enum { LF_CLOCK_TOTAL, LF_CLOCK_PROFILED, LF_CLOCKS } lf_clock;
/* "total" or "profiled", as tables have it. */
const char *lf_clock_name(lf_clock clock);
lf_clock lf_clock_named(const char *name);
/* "Total Time" or "Profiled Time". */
const char *lf_clock_title(lf_clock clock);
/* The column of /runs that has a clock's times. */
const double *lf_clock_times(const lf_runs *runs, lf_clock clock);

/* Whether any run of the config has Total Time. */
bool lf_has_total_time(const lf_catalog *catalog, int32_t config);
/* Total Time if every run of these configs has it, else the clock that more of them have. */
lf_clock lf_choose_clock(const lf_catalog *catalog, const int32_t *configs, size_t count);

/* The coarsest step of the times of these configs; see precision.h. */
double lf_step_of_configs(const lf_catalog *catalog, const int32_t *configs, size_t count);

typedef struct {
    int32_t config, run_count, workers;
    int32_t application;     /* the <application> part */
    int32_t runs_with_loops; /* the repeats that list loops, or all if none does */
    int32_t runs_with_parts; /* the repeats that `stats` is over: not all need list parts */
    bool has_threads;        /* whether a process may have several workers */
    lf_summary whole[LF_CLOCKS];
    double profiled_error_s;    /* the largest among its runs */
    double time_step_s;         /* likewise; see precision.h */
    double listed_coverage_pct; /* mean */
    double listed_rows; /* mean count of listed rows, whose rounding errors end up in the rest */
    double sample_period_s;                              /* the longest among its runs */
    double active_time_s, useful_time_s, elapsed_time_s; /* means; NaN unless every run has them */
    double activity;    /* the median of active time over Profiled Time; NaN likewise */
    double imbalance_s; /* the mean of the longest useful time less the mean one; NaN likewise */
    /* Its rows of /stats, which the caller supplies and owns. The first is <application>, for
     * which the analyses take `whole` instead. */
    lf_stats stats;
} lf_profile;

/* The profile of a config, with `stats` left empty. */
lf_profile lf_profile_of(const lf_catalog *catalog, int32_t config);

/* Adjusts a profile whose stats are of the functions, modules or categories that ONE View lists.
 * Call it once `stats` is set. */
void lf_profile_lists_parts(lf_profile *profile, int32_t runs_with_parts);

/* Whether some of the config's repeats list parts and others do not. */
static inline bool lf_is_partly_listed(const lf_profile *profile)
{
    return profile->runs_with_parts && profile->runs_with_parts < profile->run_count;
}

/* The share of the repeats that have a row's part, among those that list parts. A row's figures are
 * over those repeats alone, so this scales them to count 0 for the others. */
static inline double lf_presence(const lf_profile *profile, size_t row)
{
    return (double)profile->stats.n[row] / profile->runs_with_parts;
}

/* Whether a part that `n` of those repeats have is too rare to be judged. */
static inline bool lf_is_sporadic(const lf_profile *profile, int32_t n)
{
    return 2 * n <= profile->runs_with_parts;
}

/* The time of a row of its stats, which have LF_COMPARE_NEEDS. */
lf_summary lf_time_of(const lf_profile *profile, lf_clock clock, size_t row);
/* The time that one sample of the profiler adds to the whole run, or to a part. It is 0 for the
 * whole run in Total Time, which is measured and not sampled. */
double lf_sample_s(const lf_profile *profile, lf_clock clock, bool is_whole);

/* The mean over a config's runs of a column of /metrics; NaN if none has it. */
double lf_config_metric(const lf_catalog *catalog, int32_t config, int column);

/* The row of a part in a sorted column of parts, or -1. */
ptrdiff_t lf_find_part_row(const int32_t *parts, size_t rows, int32_t part);

/* One step of merging two tables that are sorted by part. Returns the lower of the parts at rows *i
 * and *j, and advances each side that has it. */
static inline int32_t lf_next_part(const lf_stats *left, const lf_stats *right, size_t *i,
                                   size_t *j)
{
    int32_t a = *i < left->rows ? left->part[*i] : INT32_MAX;
    int32_t b = *j < right->rows ? right->part[*j] : INT32_MAX;
    *i += a <= b;
    *j += b <= a;
    return a < b ? a : b;
}

/* The columns of /stats that the analyses read. */
#define LF_SCALING_NEEDS                                                                           \
    (LF_BIT(stats, part) | LF_BIT(stats, median_s) | LF_BIT(stats, coverage_pct))
#define LF_COMPARE_NEEDS                                                                           \
    (LF_SCALING_NEEDS | LF_BIT(stats, n) | LF_BIT(stats, versions) | LF_BIT(stats, mean_s) |       \
     LF_BIT(stats, stddev_s) | LF_BIT(stats, min_s) | LF_BIT(stats, max_s) |                       \
     LF_BIT(stats, gflops) | LF_BIT(stats, max_time_s) | LF_BIT(stats, function_time_s))

#endif
