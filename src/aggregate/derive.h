/* Stage 10: root computes the cross-run tables, a series or a pair of configs at a time. */
#ifndef LF_AGGREGATE_DERIVE_H
#define LF_AGGREGATE_DERIVE_H

#include "aggregate/group.h"
#include "aggregate/reduce.h"
#include "aggregate/scribe.h"

/* Adds the cross-run tables and the digests to the resumed writer. Only root calls it, after
 * lf_stage_collect has brought it the statistics of all ranks. */
void lf_stage_derive(const lf_job_requests *requests, const lf_grouping *grouping,
                     const lf_numbered_breakdowns *breakdowns,
                     const lf_reduction reductions[LF_STORED_BREAKDOWNS], lf_scribe *scribe);

#endif
