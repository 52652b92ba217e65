/* The series or comparisons that a question is about: the stored ones, or ones found afresh. */
#ifndef LF_QUERY_SELECTION_H
#define LF_QUERY_SELECTION_H

#include "query/query.h"
#include "study/groups.h"

/* Initialise with {0}. */
typedef struct {
    const lf_query *query; /* whose configs the groups have */
    lf_groups groups;
} lf_selection;

void lf_selection_free(lf_selection *selection);

/* Each group has its base and its chosen configs. */
bool lf_select_series(const lf_query *query, const lf_series_request *request,
                      lf_selection *selection, lf_error *error);
/* To compare by what differs among repeats, this may split the configs. The query that has the
 * split ones is made in `arena`. */
bool lf_select_comparisons(const lf_query *query, const lf_comparison_request *request,
                           lf_arena *arena, lf_selection *selection, lf_error *error);

/* Where the groups of the app of group `first` end. */
size_t lf_app_groups_end(const lf_groups *groups, size_t first);

#endif
