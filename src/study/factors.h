/* The labels and facts that vary within a cohort, and so could explain a difference of times. */
#ifndef LF_STUDY_FACTORS_H
#define LF_STUDY_FACTORS_H

#include "study/classes.h"

typedef struct {
    const char *key;
    const char **levels; /* two or more, in order; "(none)" for a label that some configs lack */
    size_t count;
} lf_factor;

typedef struct {
    lf_factor *items;
    size_t count;
} lf_factors;

/* Finds the labels that vary among these configs, with `workers` in place of the layout's labels.
 * The stated compiler and flags are factors too, unless a label has that name. The values of
 * `flags` leave out the options that all share. */
lf_factors lf_find_factors(const lf_catalog *catalog, const int32_t *configs, size_t count,
                           lf_arena *arena);

#endif
