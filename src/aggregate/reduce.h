/* Stage 7: each rank makes the samples of the runs that it read. All the samples of a config then
 * go to one rank, which computes its statistics, so that medians are exact. */
#ifndef LF_AGGREGATE_REDUCE_H
#define LF_AGGREGATE_REDUCE_H

#include "aggregate/breakdowns.h"

/* The samples and statistics of one breakdown. Initialise with {0}. */
typedef struct {
    lf_spool *samples;   /* a row block for each run of this rank, up to the last that has any */
    lf_spool *stats;     /* a row block for each config that this rank owns */
    size_t first_config; /* the first config that this rank owns */
    /* These counts are summed over all ranks. */
    int32_t *sample_counts; /* by run */
    int32_t *stat_counts;   /* by config */
    int32_t *run_counts;    /* by part */
} lf_reduction;

/* Rows that do not fit the spools' memory go to a scratch file beside `output`. */
void lf_stage_reduce(const lf_numbering *numbering, const lf_numbered_parts *breakdown,
                     const lf_replacement *output, lf_reduction *reduction);
void lf_reduction_free(lf_reduction *reduction);

#endif
