/* From observations to samples, and from the samples of repeats to statistics. */
#ifndef LF_ANALYZE_STATISTICS_REDUCE_H
#define LF_ANALYZE_STATISTICS_REDUCE_H

#include "model/schema.h"

/* The columns of /samples, followed by the measures that the statistics need but the store does not
 * keep. */
/* clang-format off */
#define LF_FULL_SAMPLES(X) \
    LF_SAMPLES(X, part, "") \
    X(function_time_s, FLOAT, "", "s", "As in /observations; NaN if its versions differ") \
    LF_WEIGHTED(X)
LF_DECLARE_TABLE(full_samples, LF_FULL_SAMPLES, "")
/* clang-format on */

/* The last columns of these samples and of /stats, which only loops fill. */
#define LF_SAMPLE_MEASURES (~(LF_BIT(full_samples, function_time_s) - 1))
#define LF_STAT_MEASURES (~(LF_BIT(stats, function_time_s) - 1))

/* Scratch space for the parts of one breakdown. */
typedef struct lf_reducer lf_reducer;
lf_reducer *lf_reducer_create(size_t part_count);
void lf_reducer_destroy(lf_reducer *reducer);

/* A run's whole-run times, and the numbers of its <application> and rest parts. */
typedef struct {
    int32_t run, application, rest;
    double total_time_s, profiled_time_s;
} lf_run_totals;

/* The columns of observations that every part has. */
#define LF_PART_OBSERVATIONS                                                                       \
    (LF_BIT(observations, site) | LF_BIT(observations, time_s) |                                   \
     LF_BIT(observations, coverage_pct) | LF_BIT(observations, max_time_s))
/* All the columns of observations that a sample is made from. */
#define LF_REDUCED_OBSERVATIONS                                                                    \
    (LF_PART_OBSERVATIONS | LF_BIT(observations, gflops) | LF_BIT(observations, vec_ratio_pct) |   \
     LF_BIT(observations, vec_length_pct) | LF_BIT(observations, speedup_balanced) |               \
     LF_BIT(observations, function_time_s))

/* Replaces `samples` with those of one run, in part order, the rest included. */
void lf_reduce_run(lf_reducer *reducer, const lf_run_totals *run,
                   const lf_observations *observations, const int32_t *part_of_site,
                   lf_full_samples *samples);

/* Replaces `stats` with those of one config, in part order: <application> comes first. */
void lf_reduce_config(lf_reducer *reducer, int32_t config, const lf_run_totals *runs,
                      const lf_full_samples *samples, size_t run_count, lf_stats *stats);

/* Profiled Time as the printed times and coverages imply it, give or take *error; or NaN. */
double lf_recover_profiled_time(const lf_observations *observations, double *error);

#endif
