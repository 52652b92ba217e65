/* The ledgers of the report, as results with a section for each and the fields of `explain`. */
#ifndef LF_REPORT_LEDGERS_H
#define LF_REPORT_LEDGERS_H

#include "query/answer/ledger_rows.h"
#include "query/selection.h"

/* Each config of the groups against its base, as a point of a series or as a pair. They are as
 * people get them: the view's `top` terms, with their loops, and a row for the others. */
bool lf_list_ledgers(const lf_selection *selection, lf_ledger_question question, lf_result *result,
                     lf_error *error);
/* The ledgers of the steps of a history, in the same form but without loops. */
void lf_list_step_ledgers(const lf_query *query, const lf_app_findings *findings,
                          lf_result *result);
/* Likewise for each config by itself, of the one app of the query. */
bool lf_list_own_ledgers(const lf_query *query, lf_result *result, lf_error *error);

#endif
