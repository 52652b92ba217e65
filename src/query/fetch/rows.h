/* Reading just the rows and columns that a question needs. The caller frees the tables. */
#ifndef LF_QUERY_FETCH_ROWS_H
#define LF_QUERY_FETCH_ROWS_H

#include "analyze/statistics/reduce.h"
#include "query/query.h"

/* Replaces a profile, which is zeroed or was fetched before, with a config's. Its stats have at
 * least the `wanted` columns: from /stats, or reduced afresh if the config was regrouped. */
bool lf_fetch_profile(lf_query *query, int32_t config, lf_columns wanted, lf_profile *profile,
                      lf_error *error);
/* The same from the observations, with the sites joined as the caller likes. */
bool lf_fetch_reduced(lf_query *query, int32_t config, lf_reducer *reducer,
                      const int32_t *loop_of_site, lf_profile *profile, lf_error *error);
void lf_profile_release(lf_profile *profile);

/* The row of a loop in a sorted column of loops, or -1. */
ptrdiff_t lf_find_loop_row(const int32_t *loops, size_t rows, int32_t loop);

bool lf_fetch_observations(lf_query *query, int32_t run, lf_columns wanted,
                           lf_observations *observations, lf_error *error);

/* Adds the `wanted` columns, and `loop`, to query->sites. */
bool lf_fetch_sites(lf_query *query, lf_columns wanted, lf_error *error);

/* Replaces `table` with its rows that have this value in the first column, which is sorted. */
bool lf_fetch_matching(lf_query *query, lf_table *table, lf_columns wanted, int32_t value,
                       lf_error *error);

/* Fails, for a store whose tables contradict each other. */
bool lf_contradiction(const lf_query *query, const char *table, lf_error *error);

#endif
