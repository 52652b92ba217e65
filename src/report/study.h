/* What was run: the configs and the cohorts of the one app of a query. Each fills a result. */
#ifndef LF_REPORT_STUDY_H
#define LF_REPORT_STUDY_H

#include "base/intern.h"
#include "query/query.h"
#include "render/result.h"

/* A row for each config that is chosen or whose name is in `named`: its short names, its cohort,
 * its layout and its build. Its labels and settings are columns "label:KEY" and
 * "setting:KEY". */
void lf_list_configs(const lf_query *query, const lf_interner *named, lf_result *result);
/* A section for each cohort that `best` ranks, with a row for each level of each of its factors. A
 * cohort in which nothing varies has one row, with no factor. */
void lf_list_cohorts(const lf_query *query, lf_result *result);

#endif
