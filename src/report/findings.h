/* The findings on an app, as the members of its data that page/findings.js words. */
#ifndef LF_REPORT_FINDINGS_H
#define LF_REPORT_FINDINGS_H

#include "query/answer/answer.h"
#include "report/data.h"

/* Adds the members `regressions`, `losses`, `first_advice` and `steps`, each only if there is such
 * a finding. `answer` is used only to name causes and loops. */
void lf_report_add_findings(lf_report_data *data, const lf_answer *answer,
                            const lf_app_findings *findings);

#endif
