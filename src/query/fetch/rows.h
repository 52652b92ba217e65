/* Reading just the rows and columns that a question needs. The caller frees the tables. */
#ifndef LF_QUERY_FETCH_ROWS_H
#define LF_QUERY_FETCH_ROWS_H

#include "query/query.h"

bool lf_fetch_observations(const lf_query *query, int32_t run, lf_columns wanted,
                           lf_observations *observations, lf_error *error);

/* Replaces `table` with its rows that have this value in the first column, which is sorted. */
bool lf_fetch_matching(const lf_query *query, lf_table *table, lf_columns wanted, int32_t value,
                       lf_error *error);

#endif
