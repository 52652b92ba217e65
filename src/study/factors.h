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

/* Every label that varies among these configs, but their workers in place of their layouts; and the
 * compiler and the flags where no label stands for them. Levels of flags have only the options that
 * not all of them share. */
lf_factors lf_find_factors(const lf_catalog *catalog, const int32_t *configs, size_t count,
                           lf_arena *arena);

#endif
