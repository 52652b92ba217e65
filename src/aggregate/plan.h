/* Step 1: from the job to a sorted list of exports. */
#ifndef LF_AGGREGATE_PLAN_H
#define LF_AGGREGATE_PLAN_H

#include "aggregate/options.h"
#include "aggregate/tasks.h"
#include "store/publish/staging.h"

/* The same on every rank. Zero one to start. */
typedef struct {
    lf_job_requests requests;
    bool compress;
    lf_stores stores;           /* those that are read */
    const lf_listed_store *old; /* the one at the output, where it is needed; or NULL */
    lf_tasks tasks;
    lf_arena arena;
} lf_plan;

bool lf_step_plan(const lf_aggregate_options *options, const lf_job *job, const lf_staging *output,
                  lf_plan *plan, lf_error *error);
void lf_plan_free(lf_plan *plan);

#endif
