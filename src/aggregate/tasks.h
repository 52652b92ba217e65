/* Reconciles what is on disk with what stores hold: one task for each export of the new store. */
#ifndef LF_AGGREGATE_TASKS_H
#define LF_AGGREGATE_TASKS_H

#include "aggregate/pipeline.h"

/* In order of their claim to a path. */
typedef enum { LF_ON_DISK, LF_IN_OLD_STORE, LF_IN_INPUT_STORE } lf_whereabouts;

typedef struct {
    lf_task task;
    lf_whereabouts where;
    bool is_missing;    /* named outright, but not on disk */
    const char *labels; /* the labelling as text, once it is needed */
} lf_candidate;

typedef LF_VECTOR(lf_candidate) lf_candidates;

/* Fills pipeline->tasks, in an order that does not depend on that of the candidates. */
void lf_settle_tasks(lf_pipeline *pipeline, lf_candidates *candidates);

#endif
