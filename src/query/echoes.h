/* A compare report repeats runs that may be in the store by their own directories too. */
#ifndef LF_QUERY_ECHOES_H
#define LF_QUERY_ECHOES_H

#include "analyze/groups/groups.h"
#include "query/query.h"

/* The query less those runs of compare reports, since the directory has the whole profile. One
 * stays if only it has a value of one of the `keys`, or if they include `name`: only the report
 * names its runs. It lasts as long as `arena`. */
const lf_query *lf_query_without_echoes(const lf_query *query, const lf_keys *keys,
                                        lf_arena *arena);
/* Whether a comparison has only such runs, and another has all those that they repeat. */
bool lf_echoes_another(const lf_query *query, const lf_groups *comparisons,
                       const lf_group *comparison);

#endif
