/* The reports that a pattern passes over, as a misspelt folder would otherwise go unnoticed. */
#ifndef LF_AGGREGATE_UNMATCHED_INPUTS_H
#define LF_AGGREGATE_UNMATCHED_INPUTS_H

#include "aggregate/tasks.h"
#include "input/found.h"
#include "job/job.h"

/* What the store would know a file by. */
typedef const char *lf_path_namer(const void *context, const char *file);

/* Warns of each input with unmatched entries that hold reports which are no task's. */
void lf_warn_of_unmatched_inputs(const lf_job *job, const lf_hits *unmatched, const lf_tasks *tasks,
                                 lf_path_namer *path_of, const void *context);

#endif
