/* Stage 3: root lists the exports and runs, drops duplicates, and tells every rank their numbers.
 */
#ifndef LF_AGGREGATE_CATALOG_H
#define LF_AGGREGATE_CATALOG_H

#include "aggregate/inventory.h"
#include "aggregate/plan.h"
#include "aggregate/rank_runs.h"

typedef struct {
    double total_time_s, profiled_time_s;
    int32_t app, config, observation_count, thread_count;
    int32_t is_excluded; /* its config is excluded, and so gets no statistics */
} lf_numbered_run;

/* The apps, runs and configs as root has numbered them, on every rank. Initialise with {0}. */
typedef struct {
    const char **apps; /* sorted */
    lf_numbered_run *runs;
    size_t app_count, run_count, config_count;
    int32_t *own_runs; /* by run that this rank has read: its row in /runs, or -1 if left out */
    size_t own_count;
    lf_arena arena;
} lf_numbering;

/* Root gets an inventory, even after a failure. The other ranks get NULL. */
bool lf_stage_catalog(const lf_aggregate_options *options, const lf_plan *plan,
                      const lf_rank_runs *rank_runs, lf_inventory **inventory,
                      lf_numbering *numbering, lf_error *error);

#endif
