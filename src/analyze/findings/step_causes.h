/* Why the whole run stepped. Two neighbours differ by noise as much as by the step, so the ledger
 * is that of many points on each side. */
#ifndef LF_ANALYZE_FINDINGS_STEP_CAUSES_H
#define LF_ANALYZE_FINDINGS_STEP_CAUSES_H

#include "analyze/findings/ledger.h"
#include "analyze/findings/steps.h"

/* Replaces a ledger. */
bool lf_draw_step_ledger(lf_ledger_source source, const lf_history *history, const lf_step *step,
                         lf_ledger *mean);
/* Appends that of each step. */
bool lf_add_step_ledgers(lf_ledger_source source, const lf_history *history, lf_ledgers *ledgers);
/* Sets the cause of each step, and moves it by a few points if its cause shows that it came then.
 */
bool lf_blame_steps(const lf_catalog *catalog, lf_ledger_source source, lf_history *history);

#endif
