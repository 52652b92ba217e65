/* Which of a query's apps are one program; see study/programs.h. */
#ifndef LF_QUERY_FETCH_PROGRAMS_H
#define LF_QUERY_FETCH_PROGRAMS_H

#include "query/query.h"

/* Sets a number for each app in `of_app`, equal for apps that are one program. `query` is one of
 * loops. */
bool lf_fetch_programs(const lf_query *query, int32_t *of_app, lf_error *error);

#endif
