/* What the command line asks of the job. */
#ifndef LF_AGGREGATE_OPTIONS_H
#define LF_AGGREGATE_OPTIONS_H

#include "job/load.h"

typedef struct {
    const char *const *inputs;
    size_t input_count;
    const char *job_file, *files_from, *output; /* each may be NULL */
    lf_pairs labels, hints;
    bool update, force, strict, allow_rejected, compress, timings, quiet;
} lf_aggregate_options;

#endif
