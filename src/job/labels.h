/* The labels that a job gives an export and its runs. */
#ifndef LF_JOB_LABELS_H
#define LF_JOB_LABELS_H

#include "job/json.h"
#include "study/configs.h"

typedef struct {
    const char *run;
    lf_pairs labels;
} lf_run_labels;

/* Initialise with {0}. */
typedef struct {
    lf_pairs all;
    lf_run_labels *runs; /* sorted by name; they win over `all` */
    size_t run_count;
} lf_labelling;

/* Why this cannot be a label, or NULL. A NULL value is not checked. */
const char *lf_label_problem(const char *key, const char *value);

/* The labels of the run of that name. */
lf_pairs lf_labels_of_run(const lf_labelling *labelling, lf_arena *arena, const char *run);
/* The labels that the job gives a run, together with those that the run has by itself. */
lf_labelled_run lf_label_run(const lf_labelling *labelling, const lf_stated_run *run,
                             const char *path, lf_arena *arena);
/* Adds the labels of `over`, which wins where both have a key. Earlier copies of `labelling` are
 * not changed. */
void lf_labelling_merge(lf_labelling *labelling, lf_arena *arena, const lf_labelling *over);

/* Reads the members "labels" and "runs" of an object; `name` is the file, for messages. */
bool lf_labelling_from_json(const cJSON *object, const char *name, lf_arena *arena,
                            lf_labelling *labelling, lf_error *error);
/* Formats a labelling as JSON, for the store. Equal labellings give equal texts, and an empty one
 * gives "". */
const char *lf_labelling_format(const lf_labelling *labelling, lf_arena *arena);
bool lf_labelling_parse(const char *text, const char *name, lf_arena *arena,
                        lf_labelling *labelling, lf_error *error);

#endif
