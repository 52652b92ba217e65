/* The detail of one loop or function in a config. */
#ifndef LF_QUERY_FETCH_PART_DETAIL_H
#define LF_QUERY_FETCH_PART_DETAIL_H

#include "query/fetch/detail.h"

/* Where a loop or a function is called from: the chains with one caller, added up. */
typedef struct {
    const char *name, *places; /* as "a.c:10, 14"; "" without debug data */
    /* The nearest of the program's own functions, and what it calls; see /call_chains. */
    const char *own_name, *own_places, *own_callee;
    double share_pct; /* the mean over the runs that have chains */
} lf_caller;

typedef struct {
    lf_caller *items; /* the largest first */
    size_t count;
} lf_callers;

/* The detail of a loop is that of its hottest assembly version that has any. */
typedef struct {
    const char *source; /* as in /source_texts, or "" */
    lf_detail_rows advice;
    lf_callers callers;
    /* Of those chains that reach the program's own code, by that code alone. */
    lf_callers own_callers;
} lf_part_detail;

/* `of` is loops or functions. The result lasts as long as `arena` and the store. */
lf_part_detail lf_detail_of_part(const lf_config_detail *detail, lf_of of, int32_t part,
                                 lf_arena *arena);

#endif
