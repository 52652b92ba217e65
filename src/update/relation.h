/* What one export's content is to another's: the only answer to "is this the same run?" */
#ifndef LF_UPDATE_RELATION_H
#define LF_UPDATE_RELATION_H

#include "update/execution.h"

/* Of an input to the export that it is set beside. The first five are of one execution. */
typedef enum {
    LF_IDENTICAL,   /* the same bytes */
    LF_AS_FULL,     /* it holds as much, or was edited */
    LF_SUBSET,      /* it was pruned or cut short */
    LF_SUPERSET,    /* the other was */
    LF_OVERLAPPING, /* each has values that the other lacks */
    LF_UNFINISHED,  /* something else, which lacks runs or tables that the other has */
    LF_DIFFERENT,
    LF_RELATIONS
} lf_relation;

typedef struct {
    lf_relation relation;
    lf_execution_match evidence; /* that they are of one execution */
} lf_likeness;

/* Never LF_IDENTICAL: hashes show that without the content. The sites of both are numbers of
 * `places`. `held_runs` is as for lf_match_executions. */
lf_likeness lf_relate(const lf_export *held, const lf_export *input, const lf_places *places,
                      int32_t *held_runs);

#endif
