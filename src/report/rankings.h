/* Which config is best and which factor matters: by time, and by each metric of the job. */
#ifndef LF_REPORT_RANKINGS_H
#define LF_REPORT_RANKINGS_H

#include "report/data.h"
#include "report/pairs.h"
#include "report/report.h"

/* Adds the members `best` and `effects` for the one app of the query, by whatever stands for its
 * times. Unless `pairs` is NULL, it is given the pairs of the effects. */
bool lf_report_add_rankings(lf_report_data *data, const lf_query *query, lf_extra_pairs *pairs,
                            lf_error *error);
/* Adds the member `metrics`, which has those two for each metric and app. */
bool lf_report_add_metrics(lf_report_data *data, const lf_query *query,
                           const lf_report_request *request, lf_error *error);

#endif
