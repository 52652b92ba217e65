/* For the commands that write a store, which a launcher may have started many times. */
#ifndef LF_CLI_RANKS_H
#define LF_CLI_RANKS_H

#include "aggregate/aggregate.h"
#include "parallel/team.h"

/* Reports a usage error. Every rank has the same error, so only the first prints it. */
lf_exit lf_report_mistake(lf_launch launch, const lf_error *error);
/* Joins the other ranks, if there are any, and runs the pipeline with them. */
lf_exit lf_aggregate_on_ranks(lf_launch launch, const lf_aggregate_options *options,
                              lf_timings *timings);

#endif
