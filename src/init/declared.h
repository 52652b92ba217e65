/* Writes into a draft the labels that study/declared.h finds. */
#ifndef LF_INIT_DECLARED_H
#define LF_INIT_DECLARED_H

#include "init/labels.h"

/* Gives labels from the facts of each program's exports, where those tell apart exports that their
 * paths leave alike. */
void lf_label_by_declared(const lf_survey *survey, lf_labelled *labelled, lf_arena *arena);

#endif
