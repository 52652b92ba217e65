/* Treats a comparison of many nights as a history, even if the job does not call it one. Its
 * baseline is merely the first night, and its largest change is likely a disturbed run. So it is
 * explained by its steps, not by its pairs. */
#ifndef LF_ANALYZE_FINDINGS_UNASKED_HISTORY_H
#define LF_ANALYZE_FINDINGS_UNASKED_HISTORY_H

#include "analyze/findings/ledger.h"

/* The label along which a comparison is a history, such as "night"; or NULL. `chosen` is by config,
 * or NULL for all. `tracks` starts zeroed, and receives the tracks along that label. */
const char *lf_find_history(const lf_catalog *catalog, const lf_group *comparison,
                            const bool *chosen, lf_groups *tracks);

/* Appends the ledger of each step that the whole run takes along such tracks. */
bool lf_draw_step_ledgers(const lf_catalog *catalog, const lf_groups *tracks, double threshold_pct,
                          lf_ledger_source source, lf_ledgers *ledgers);

#endif
