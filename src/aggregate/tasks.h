/* Makes the list of tasks, by pairing the files on disk with the stored exports of the same
 * path. */
#ifndef LF_AGGREGATE_TASKS_H
#define LF_AGGREGATE_TASKS_H

#include "input/stamp.h"
#include "job/labels.h"
#include "read/stores/overview.h"

/* A stored export, with the labels that it has in this job unless a file gives it others. */
typedef struct {
    const lf_stored_export *export;
    lf_labelling labelling;
    bool is_superseded; /* one of the job's stores marks it as superseded */
    bool has_moved;     /* see lf_follow_moved_project */
    bool replaces;      /* it replaces an earlier version in the old store */
    bool has_rival; /* another execution has its path and labels, and nothing says which is later */
} lf_stored_task;

/* A file, with what the old store has under its path; or else one stored export. */
typedef struct {
    const char *path;       /* as the store records it */
    const char *file;       /* or NULL */
    const char *problem;    /* why the file cannot be read; or "" */
    lf_labelling labelling; /* of the file */
    lf_stored_task *stored;
    size_t stored_count;
    lf_span files; /* as in lf_found */
    uint64_t bytes;
    lf_stamp stamp; /* if the search took it */
    bool has_stamp, named, is_nested, is_through_link;
    size_t archive_size; /* as in lf_found */
} lf_task;

typedef LF_VECTOR(lf_task) lf_tasks;

/* Where a candidate was found. If several have one path, the first of these has priority for it. */
typedef enum { LF_ON_DISK, LF_IN_OLD_STORE, LF_IN_INPUT_STORE } lf_whereabouts;

/* A task for one file alone, or for one stored export. */
typedef struct {
    lf_task task;
    lf_whereabouts where;
    bool is_missing;    /* named outright, but not on disk */
    const char *labels; /* as text, once it is needed */
} lf_task_candidate;

typedef LF_VECTOR(lf_task_candidate) lf_task_candidates;

/* Sets `labels` if it is not yet set, and returns it. */
const char *lf_candidate_labels(lf_task_candidate *it, lf_arena *arena);

/* Fills `tasks`, in an order that does not depend on that of the candidates. */
void lf_settle_tasks(lf_task_candidates *candidates, lf_arena *arena, lf_tasks *tasks);

#endif
