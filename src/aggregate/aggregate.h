/* The whole job: exports in, one store out. Each step has a header of its own. All steps are
 * collective, and one that fails does so on every rank, with the same error. */
#ifndef LF_AGGREGATE_AGGREGATE_H
#define LF_AGGREGATE_AGGREGATE_H

#include "aggregate/options.h"
#include "parallel/timings.h"

/* Collective, between lf_team_start and lf_team_stop. Every rank gets the same status, and root has
 * printed what there is to say. */
lf_exit lf_aggregate(const lf_aggregate_options *options, lf_timings *timings);

#endif
