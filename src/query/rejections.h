/* The exports that were rejected. They have no runs, so each is made to look like one, with the
 * labels that the job gave it and its path. Conditions and orders then apply to them too. */
#ifndef LF_QUERY_REJECTIONS_H
#define LF_QUERY_REJECTIONS_H

#include "query/query.h"

/* A catalog of the rejections alone, fit for lf_apply_condition. It starts as lf_catalog_empty. */
bool lf_list_rejections(lf_contents *contents, lf_catalog *catalog, lf_error *error);

typedef struct {
    /* The stored runs with their labels and dates, and then the rejections. It has no runs if
     * nothing was rejected. The caller frees it, even after a failure. */
    lf_catalog catalog;
    size_t first; /* the first rejection */
    bool *chosen; /* by run: none of its labels contradicts the query's conditions */
} lf_rejections;

bool lf_choose_rejections(const lf_query *query, lf_rejections *rejections, lf_error *error);

#endif
