/* The source, advice and callers of the loops and functions of a config. */
#ifndef LF_QUERY_FETCH_DETAIL_H
#define LF_QUERY_FETCH_DETAIL_H

#include "query/query.h"

/* The rows of one kind that a run has about one assembly loop or listed function. */
typedef struct {
    lf_detail_kind kind;
    int32_t run;
    int32_t loop;       /* -1 for a function */
    int32_t function;   /* of a loop, the function that holds it; -1 if unknown */
    float coverage_pct; /* of a loop */
    lf_detail_rows rows;
} lf_spot_detail;

typedef struct {
    lf_spot_detail *spots;
    size_t count;
    lf_detail_rows flags;
} lf_config_detail;

/* Holds the detail of the configs that were asked for, in `arena`. A failure to read fills `error`
 * and is remembered, and from then on there is no detail. */
typedef struct lf_detail_cache lf_detail_cache;
lf_detail_cache *lf_detail_cache_create(const lf_query *query, lf_arena *arena, lf_error *error);
bool lf_detail_cache_failed(const lf_detail_cache *cache);

/* The chains are those of all the config's runs, and the rest is from the first of its exports that
 * has any.  */
const lf_config_detail *lf_fetch_detail(lf_detail_cache *cache, int32_t config);

#endif
