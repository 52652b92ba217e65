/* The whole job: exports in, one store out. Each stage has a header of its own. The stages are
 * collective, and one that fails does so on every rank, with the same error. */
#ifndef LF_AGGREGATE_AGGREGATE_H
#define LF_AGGREGATE_AGGREGATE_H

#include "aggregate/options.h"
#include "parallel/timings.h"

/* Runs the job. Collective, between lf_team_start and lf_team_stop. Every rank returns the same
 * status, and root prints the summary or the error. */
lf_exit lf_aggregate(const lf_aggregate_options *options, lf_timings *timings);

#endif
