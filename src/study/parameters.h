/* Which of the facts that a program declares of a run are its parameters. A program that marks its
 * regions declares what it likes: its solver and its block size, but also its results and the
 * number of its job. Only parameters can be factors. */
#ifndef LF_STUDY_PARAMETERS_H
#define LF_STUDY_PARAMETERS_H

#include "model/catalog.h"

/* `values` are those of some runs, with "" for one that lacks the fact. */
bool lf_is_parameter(const char *key, const char *const *values, size_t count);

/* By config: its value of a fact of the catalog, if that is a parameter of these configs; else
 * NULL.
 */
const char **lf_values_of_parameter(const lf_catalog *catalog, size_t fact, const int32_t *configs,
                                    size_t count, lf_arena *arena);

#endif
