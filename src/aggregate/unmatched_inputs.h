/* Warns of reports that a pattern does not match, as a misspelt folder would otherwise go
 * unnoticed. */
#ifndef LF_AGGREGATE_UNMATCHED_INPUTS_H
#define LF_AGGREGATE_UNMATCHED_INPUTS_H

#include "aggregate/tasks.h"
#include "input/found.h"
#include "job/job.h"

/* Returns the path under which the store would record a file. */
typedef const char *lf_path_namer(const void *context, const char *file);

/* Warns of each input whose pattern passed over reports that no task reads. */
void lf_warn_of_unmatched_inputs(const lf_job *job, const lf_hits *unmatched, const lf_tasks *tasks,
                                 lf_path_namer *path_of, const void *context);

#endif
