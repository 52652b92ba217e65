/* Which of the facts that a program declares of a run are its parameters. A program that marks its
 * regions declares what it likes: its solver and its block size, but also its results and the
 * number of its job. Only parameters can be labels. */
#ifndef LF_STUDY_PARAMETERS_H
#define LF_STUDY_PARAMETERS_H

#include "base/text.h"

/* `values` are those of some runs, with "" for one that lacks the fact. */
bool lf_is_parameter(const char *key, const char *const *values, size_t count);

#endif
