/* For a survey with sides: which exports of the one go with which of the other. */
#ifndef LF_INIT_SIDES_H
#define LF_INIT_SIDES_H

#include "init/labels.h"

/* Adds the label `side`. Where a cohort has one build on each side, those are a pair whatever their
 * paths say, so they lose the labels in which they differ. */
void lf_pair_sides(const lf_survey *survey, lf_labelled *labelled, lf_arena *arena);

#endif
