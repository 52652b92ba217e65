/* What the report shows of a store that no question answers. Each fills a result. */
#ifndef LF_REPORT_PLAIN_TABLES_H
#define LF_REPORT_PLAIN_TABLES_H

#include "query/query.h"
#include "render/result.h"

/* These two are about the one app of the query. */

/* The statistics of each config: unlike `top`, with <application> and <outside loops>. */
bool lf_list_stats(const lf_query *query, lf_result *result, lf_error *error);
/* The workers of one run of each config that has them. Where there are more than `most`, a row is
 * the mean of several. */
bool lf_list_threads(const lf_query *query, size_t most, lf_result *result, lf_error *error);

/* The rejected exports, then the duplicates. */
void lf_list_unused_exports(const lf_exports *exports, lf_result *result);

#endif
