/* The whole job: exports in, one store out. */
#ifndef LF_AGGREGATE_AGGREGATE_H
#define LF_AGGREGATE_AGGREGATE_H

#include "model/pairs.h"
#include "parallel/timings.h"

typedef struct {
    const char *const *inputs;
    size_t input_count;
    const char *job_file, *files_from, *output; /* each may be NULL */
    lf_pairs labels, hints;
    bool update, force, strict, allow_rejected, compress, timings, quiet;
} lf_aggregate_options;

#define LF_DEFAULT_OUTPUT "loopfold.h5"

/* Collective, between lf_team_start and lf_team_stop. Every rank gets the same status, and root has
 * printed what there is to say. */
lf_exit lf_aggregate(const lf_aggregate_options *options, lf_timings *timings);

#endif
