/* Compares all the exports of a job with each other, to find those that would count a run twice. */
#ifndef LF_UPDATE_DUPLICATES_H
#define LF_UPDATE_DUPLICATES_H

#include "update/actions.h"

/* What is known of an export without its content. */
typedef struct {
    const char *path, *hash, *full_hash; /* see lf_reader_full_hash */
    const char *labels;                  /* as text */
    const char *former_labels;           /* if this job relabels it; else NULL */
    int32_t reader;
    lf_signature signature; /* has no runs if the export takes no part */
    const void *store;      /* the store that has this execution already, or NULL */
    bool is_in_old_store;   /* `store` is the one at the output */
    bool is_on_disk;        /* it was found among the inputs' files */
    bool is_nested;         /* in the folder of an experiment */
    bool is_through_link;
    bool is_gone;      /* it is stored, and its file has been deleted or renamed */
    bool was_original; /* the store at the output has runs of it that are no copies */
    lf_export_kind kind;
} lf_known_export;

typedef struct {
    const lf_known_export *exports; /* in order of path */
    size_t count;
    /* Reads an export again; false if its file has changed. It must live until the next call with
     * that `side`, which is 0 or 1. Few exports are asked for. */
    bool (*load)(void *context, size_t export, int side, lf_export *loaded);
    void *context;
    const lf_places *places; /* of what is loaded */
} lf_known_exports;

typedef struct {
    /* By export: its holder, the export whose runs stand for it. That is itself, unless it is a
     * duplicate. */
    size_t *holders;
    /* The runs of all exports are numbered in order. By export: the number of its first run. One
     * more item has the count of all runs. */
    size_t *first_runs;
    /* By run: a number that is equal for the runs of one execution. */
    size_t *executions;
    /* A pair to warn of: two exports with equal bytes and different labels, at least one of them
     * only in a store. They are so small that they could be equal by chance, so both count. The two
     * numbers are equal if there is no such pair. */
    size_t doubtful[2];
} lf_duplicates;

lf_duplicates lf_find_duplicates(const lf_known_exports *known);
void lf_duplicates_free(lf_duplicates *duplicates);

/* Of two exports that hold one execution, whether `a` should be the original and `b` the copy. It
 * prefers, in this order: a run's own directory to a report of several runs, the fuller export, the
 * one still on disk, the one not reached through a link, the original so far, and the shorter
 * path. */
bool lf_is_rather_original(const lf_known_export *a, const lf_known_export *b);

#endif
