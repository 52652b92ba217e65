/* How one export's content relates to another's. This is the one place that decides whether two
 * exports are the same run. */
#ifndef LF_UPDATE_RELATION_H
#define LF_UPDATE_RELATION_H

#include "update/execution.h"

/* How an input relates to the held export. In the first five, both are of one execution. */
typedef enum {
    LF_IDENTICAL,   /* the same bytes */
    LF_AS_FULL,     /* it holds as much, or was edited */
    LF_SUBSET,      /* it was pruned or cut short */
    LF_SUPERSET,    /* the held one was pruned or cut short */
    LF_OVERLAPPING, /* each has values that the other lacks */
    LF_UNFINISHED,  /* another execution, which lacks runs or tables that the held one has */
    LF_DIFFERENT,
    LF_RELATIONS
} lf_relation;

typedef struct {
    lf_relation relation;
    lf_execution_match evidence; /* that they are of one execution */
} lf_likeness;

/* Compares the contents of two exports. It never returns LF_IDENTICAL, which callers find from the
 * hashes. The sites of both index `places`. `held_runs` is as `runs_of_a` of
 * lf_match_executions. */
lf_likeness lf_relate(const lf_export *held, const lf_export *input, const lf_places *places,
                      int32_t *held_runs);

#endif
