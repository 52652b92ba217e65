/* The labelled exports, as those who choose the requests of a draft see them. */
#ifndef LF_DRAFT_CHOOSING_H
#define LF_DRAFT_CHOOSING_H

#include "draft/labels.h"

/* The value of a label that is compared by, for an export whose path leaves it out. */
#define LF_UNSAID "default"

typedef struct {
    const lf_survey *survey;
    lf_labelled *all;
    size_t count;
    lf_arena *arena;
} lf_choosing;

const char *lf_chosen_label(const lf_choosing *state, size_t export, const char *key);

/* Whether some app has two values of it. */
bool lf_label_varies(const lf_choosing *state, const char *key, bool may_be_unsaid);

#endif
