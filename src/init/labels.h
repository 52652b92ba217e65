/* The labels of each export, and the parts of its path that they come from. */
#ifndef LF_INIT_LABELS_H
#define LF_INIT_LABELS_H

#include "init/words.h"

/* The value that an export gets for a label that is compared by, if its path gives none. */
#define LF_UNSAID "default"

typedef struct {
    lf_span text;    /* in the export's path */
    const char *key; /* NULL if it varies but gives no label */
    lf_token_kind kind;
    const char
        *stamp_key; /* for a date or a job's number: the label that it could give; else NULL */
} lf_path_part;

typedef struct {
    const char *app; /* also a label, if the report alone would not give it */
    lf_labelling labelling;
    lf_path_part *parts; /* in order */
    size_t part_count;
    bool is_weak; /* of a series whose work grows with its workers */
} lf_labelled;

/* Returns the labels of each export of the survey. */
lf_labelled *lf_label_exports(const lf_survey *survey, lf_arena *arena);

/* Sets a label, which no part of the path gives from then on. A value of NULL removes it. */
void lf_set_label(lf_labelled *it, const char *key, const char *value, lf_arena *arena);
void lf_set_run_label(lf_labelled *it, const char *run, const char *key, const char *value,
                      lf_arena *arena);
/* Makes a part that gives no label give this one. */
void lf_capture_part(lf_labelled *it, lf_path_part *part, const char *key, lf_arena *arena);

#endif
