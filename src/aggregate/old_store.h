/* Part of planning: what becomes of the exports that the store at the output already has. */
#ifndef LF_AGGREGATE_OLD_STORE_H
#define LF_AGGREGATE_OLD_STORE_H

#include "aggregate/plan.h"

/* Sets plan->old, and takes over what was removed from it. An update also takes over what the store
 * was asked for. */
bool lf_list_old_store(const lf_aggregate_options *options, const lf_staging *output, lf_plan *plan,
                       lf_error *error);

/* Adds a candidate for each export of a store that stays, with `over` on top of its labels. */
bool lf_add_stored_exports(lf_plan *plan, const lf_store_overview *store, const lf_labelling *over,
                           lf_task_candidates *candidates, lf_error *error);

/* The same for an update's own store. `over` relabels it in place, or fails if that needs --force.
 * Sets up plan->guard. */
bool lf_add_old_exports(const lf_aggregate_options *options, lf_plan *plan,
                        const lf_labelling *over, lf_task_candidates *candidates, lf_error *error);

#endif
