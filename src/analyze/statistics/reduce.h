/* From observations to samples, and from the samples of repeats to statistics. */
#ifndef LF_ANALYZE_STATISTICS_REDUCE_H
#define LF_ANALYZE_STATISTICS_REDUCE_H

#include "model/schema.h"

/* /samples, then what statistics need of a sample but the store does not keep. */
/* clang-format off */
#define LF_FULL_SAMPLES(X) \
    LF_SAMPLES(X) \
    LF_WEIGHTED(X)
LF_DECLARE_TABLE(full_samples, LF_FULL_SAMPLES, "")
/* clang-format on */

/* Scratch space for the loops of one store. */
typedef struct lf_reducer lf_reducer;
lf_reducer *lf_reducer_create(size_t loop_count);
void lf_reducer_destroy(lf_reducer *reducer);

/* A run as a whole. `application` is the <application> loop of its app. */
typedef struct {
    int32_t run, application;
    double total_time_s, profiled_time_s;
} lf_run_totals;

/* Replaces `samples` with those of one run, in loop order, <outside loops> included. */
void lf_reduce_run(lf_reducer *reducer, const lf_run_totals *run,
                   const lf_observations *observations, const int32_t *loop_of_site,
                   lf_full_samples *samples);

/* Replaces `stats` with those of one config, in loop order: <application> comes first. */
void lf_reduce_config(lf_reducer *reducer, int32_t config, const lf_run_totals *runs,
                      const lf_full_samples *samples, size_t run_count, lf_stats *stats);

/* Profiled Time as the printed times and coverages imply it, give or take *error; or NaN. */
double lf_recover_profiled_time(const lf_observations *observations, double *error);

#endif
