/* Step 2 of a draft: the labels of each export, and the parts of its path that they come from. */
#ifndef LF_DRAFT_LABELS_H
#define LF_DRAFT_LABELS_H

#include "analyze/naming/tokens.h"
#include "draft/survey.h"

typedef struct {
    lf_span text;    /* in the export's path */
    const char *key; /* NULL if it varies but gives no label */
    lf_token_kind kind;
} lf_path_part;

typedef struct {
    const char *app; /* among the labels only where the report does not state it so */
    lf_labelling labelling;
    lf_path_part *parts; /* in order */
    size_t part_count;
    bool is_weak; /* of a series whose work grows with its workers */
} lf_labelled;

/* One for each export of the survey. */
lf_labelled *lf_label_exports(const lf_survey *survey, lf_arena *arena);

#endif
