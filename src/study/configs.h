/* Which runs are repeats of one experiment, and what the store calls it. */
#ifndef LF_STUDY_CONFIGS_H
#define LF_STUDY_CONFIGS_H

#include "study/conditions.h"

typedef struct {
    const char *name;
    lf_pairs given;      /* by the job */
    lf_pairs all;        /* the job's, merged over those that the report gives */
    bool has_own_repeat; /* the job gives this very run a repeat label */
} lf_labelled_run;

/* What a report states of a run, where that gives a label. `index` is its place in the export. */
typedef struct {
    const char *name;
    const char *executable, *command; /* each may be "" */
    int32_t processes, threads;       /* or -1 */
    lf_export_kind kind;
    size_t index;
} lf_stated_run;

/* Returns all labels of a run: those from its report and path, overridden by the job's
 * (`given`). */
lf_pairs lf_all_labels(const lf_stated_run *run, const char *path, lf_pairs given, lf_arena *arena);

/* Sets `key` to what a run shares with the repeats of it in other exports. False if it has no
 * `repeat` label, and so no such repeats. */
bool lf_key_of_repeats(lf_export_kind kind, const lf_labelled_run *run, lf_buffer *key);

/* Fills catalog->configs, less their statistics and cohorts, and the runs' `config`. `entries` has
 * one item for each run of the catalog. Runs on different machines are not repeats, unless `across`
 * has the CPU. Superseded runs, and copies among the repeats of one config, are set apart in
 * configs that are `excluded`. */
void lf_assign_configs(lf_catalog *catalog, const lf_labelled_run *entries, lf_conditions across);

#endif
