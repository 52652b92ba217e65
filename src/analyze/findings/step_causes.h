/* Finds the cause of a step in the whole run. The two points next to a step can differ by noise as
 * much as by the step, so its ledger is a mean over many points on each side. */
#ifndef LF_ANALYZE_FINDINGS_STEP_CAUSES_H
#define LF_ANALYZE_FINDINGS_STEP_CAUSES_H

#include "analyze/findings/ledger.h"
#include "analyze/findings/steps.h"

/* Overwrites `mean` with the ledger of a step. False after a failure to read. */
bool lf_draw_step_ledger(lf_ledger_source source, const lf_history *history, const lf_step *step,
                         lf_ledger *mean);
/* Appends the ledger of each step of a history. */
bool lf_add_step_ledgers(lf_ledger_source source, const lf_history *history, lf_ledgers *ledgers);
/* Sets the cause of each step. If the times of that cause show that the change came a few points
 * earlier or later, moves the step there. */
bool lf_blame_steps(const lf_catalog *catalog, lf_ledger_source source, lf_history *history);

#endif
