/* Why the whole run stepped. Two neighbours differ by noise as much as by the step, so the ledger
 * is that of many points on each side. */
#ifndef LF_QUERY_FETCH_STEP_CAUSES_H
#define LF_QUERY_FETCH_STEP_CAUSES_H

#include "analyze/findings/steps.h"
#include "query/fetch/ledgers.h"

/* Replaces a ledger. */
bool lf_fetch_step_ledger(const lf_query *query, const lf_history *history, const lf_step *step,
                          lf_ledger *ledger, lf_error *error);
/* Sets the cause of each step, and moves it by a few points if its cause shows that it came then.
 */
bool lf_blame_steps(const lf_query *query, lf_history *history, lf_error *error);

#endif
