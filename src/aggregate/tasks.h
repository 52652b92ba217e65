/* Reconciles what is on disk with what stores hold: one task for each export of the new store. */
#ifndef LF_AGGREGATE_TASKS_H
#define LF_AGGREGATE_TASKS_H

#include "job/labels.h"
#include "read/stores/stores.h"

/* One export to take in: from disk, from a store, or from disk unless the store has it already. */
typedef struct {
    const char *path;               /* what the store knows it by */
    const char *file;               /* NULL if it is only in a store */
    const char *problem;            /* why the file cannot be read; or "" */
    const lf_stored_export *stored; /* or NULL */
    lf_labelling labelling;
    uint64_t bytes;
    bool named;
} lf_task;

typedef LF_VECTOR(lf_task) lf_tasks;

/* In order of their claim to a path. */
typedef enum { LF_ON_DISK, LF_IN_OLD_STORE, LF_IN_INPUT_STORE } lf_whereabouts;

typedef struct {
    lf_task task;
    lf_whereabouts where;
    bool is_missing;    /* named outright, but not on disk */
    const char *labels; /* the labelling as text, once it is needed */
} lf_candidate;

typedef LF_VECTOR(lf_candidate) lf_candidates;

/* Fills `tasks`, in an order that does not depend on that of the candidates. */
void lf_settle_tasks(lf_candidates *candidates, lf_arena *arena, lf_tasks *tasks);

#endif
