/* Stage 1: from the job to a sorted list of exports. */
#ifndef LF_AGGREGATE_PLAN_H
#define LF_AGGREGATE_PLAN_H

#include "aggregate/entries.h"
#include "aggregate/options.h"
#include "aggregate/tasks.h"
#include "store/publish/staging.h"
#include "update/relabel.h"
#include "update/removals.h"

/* The plan is the same on every rank. Initialise with {0}. */
typedef struct {
    lf_job_requests requests;
    const char *directory;       /* of the job file, absolute; or "" */
    const char *store_directory; /* absolute */
    bool compress;
    lf_store_overviews stores;    /* among the inputs */
    const lf_store_overview *old; /* at the output; or NULL, also if --force discards it */
    bool is_update;               /* --update was given, and there is a store to update */
    lf_tasks tasks;
    lf_label_guard guard;
    lf_removals removals;
    LF_VECTOR(const lf_stored_export *) removing; /* the exports that this job removes */
    bool *is_removed; /* by export of `old`: it is one of those; or NULL */
    size_t barred;    /* exports of `stores` that `removals` keeps out */
    size_t outdated;  /* exports of `stores` that have a later version */
    lf_arena arena;
} lf_plan;

/* The stored export that is of the same execution as an entry; or NULL. */
static inline const lf_stored_export *lf_stored_export_of(const lf_plan *plan,
                                                          const lf_export_entry *entry)
{
    return entry->is.stored < 0 ? NULL
                                : plan->tasks.items[entry->is.task].stored[entry->is.stored].export;
}

bool lf_stage_plan(const lf_aggregate_options *options, const lf_job *job, const lf_staging *output,
                   lf_plan *plan, lf_error *error);
void lf_plan_free(lf_plan *plan);

#endif
