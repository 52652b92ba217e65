/* Stage 7: samples where their runs were read; statistics on the one rank that owns each config, so
 * that medians are exact. */
#ifndef LF_AGGREGATE_REDUCE_H
#define LF_AGGREGATE_REDUCE_H

#include "aggregate/breakdowns.h"

/* Of one breakdown. Zero one to start. */
typedef struct {
    lf_spool *samples; /* a block for each run of this rank's share, up to the last that has any */
    lf_spool *stats;   /* a block for each config that this rank owns */
    size_t first_config; /* the first of those */
    /* Over all ranks. */
    int32_t *sample_counts; /* by run */
    int32_t *stat_counts;   /* by config */
    int32_t *run_counts;    /* by part */
} lf_reduction;

/* Rows that outgrow memory go beside `output`. */
void lf_stage_reduce(const lf_numbering *numbering, const lf_numbered_parts *breakdown,
                     const lf_replacement *output, lf_reduction *reduction);
void lf_reduction_free(lf_reduction *reduction);

#endif
