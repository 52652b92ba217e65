/* The findings on an app, as the members of its data that page/findings.js words. */
#ifndef LF_REPORT_FINDINGS_H
#define LF_REPORT_FINDINGS_H

#include "query/answer/answer.h"
#include "report/data.h"

/* Adds `regressions`, `losses`, `first_advice` and `steps`, of those that are found. The
 * answer only words their causes. */
void lf_report_add_findings(lf_report_data *data, const lf_answer *answer,
                            const lf_app_findings *findings);

#endif
