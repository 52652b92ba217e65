/* Stage 2: each rank reads a consecutive range of the exports. The ranges are balanced by bytes. */
#ifndef LF_AGGREGATE_READ_H
#define LF_AGGREGATE_READ_H

#include "aggregate/plan.h"
#include "aggregate/rank_runs.h"

/* Rows that do not fit the spools' memory go to a scratch file beside `output`. */
void lf_stage_read(const lf_aggregate_options *options, const lf_plan *plan,
                   const lf_replacement *output, lf_rank_runs *rank_runs);

#endif
