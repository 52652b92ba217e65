/* Part of planning: what becomes of the exports that the store at the output already has. */
#ifndef LF_AGGREGATE_OLD_STORE_H
#define LF_AGGREGATE_OLD_STORE_H

#include "aggregate/plan.h"

/* Sets plan->old, and adds that store's record of removed exports to the plan. An update with no
 * job file also inherits the series and comparisons that the store was asked for. */
bool lf_list_old_store(const lf_aggregate_options *options, const lf_staging *output, lf_plan *plan,
                       lf_error *error);

/* Adds a candidate for each export of a store, unless it was removed. The labels of `over` are
 * applied on top of the export's own. */
bool lf_add_stored_exports(lf_plan *plan, const lf_store_overview *store, const lf_labelling *over,
                           lf_task_candidates *candidates, lf_error *error);

/* Adds the candidates of the store that is being updated, and sets up plan->guard. The labels of
 * `over` relabel its exports; if that needs --force and it is not given, the call fails. */
bool lf_add_old_exports(const lf_aggregate_options *options, lf_plan *plan,
                        const lf_labelling *over, lf_task_candidates *candidates, lf_error *error);

#endif
