/* What the command line asks of the job. */
#ifndef LF_AGGREGATE_OPTIONS_H
#define LF_AGGREGATE_OPTIONS_H

#include "job/load.h"

/* What `remove` takes out. `choose` marks those rows of /exports, and is called once the store is
 * locked. */
typedef struct {
    bool (*choose)(const void *context, const char *store, bool *exports, size_t count,
                   lf_error *error);
    const void *context;
} lf_removal;

typedef struct {
    const char *const *inputs;
    size_t input_count;
    const char *job_file, *files_from, *output; /* each may be NULL */
    lf_pairs labels, hints;
    bool update, force, strict, allow_rejected, compress, timings, quiet, dry_run, recheck;
    lf_removal removal; /* for an update; `choose` is NULL if there is none */
} lf_aggregate_options;

#endif
