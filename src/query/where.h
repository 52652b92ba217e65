/* The conditions of --where. */
#ifndef LF_QUERY_WHERE_H
#define LF_QUERY_WHERE_H

#include "query/query.h"
#include "render/result.h"

/* Clears `chosen` for each run that does not meet the condition. Fails if no run is left. */
bool lf_apply_condition(lf_query *query, const char *condition, bool *chosen, lf_error *error);

/* The distinct values of a column of /runs, in order, over the `chosen` runs or all if NULL. */
lf_lines lf_distinct_values(const lf_query *query, const char *const *column, const bool *chosen);

#endif
