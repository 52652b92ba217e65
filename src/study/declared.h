/* Labels from what programs declare of their runs. Caliper's files have such metadata, and often
 * have names that say nothing.
 *
 * The cluster, the size, the build and each parameter (parameters.h) are tried in turn. One becomes
 * a label if it tells apart runs that the labels so far, and their layouts, leave alike. */
#ifndef LF_STUDY_DECLARED_H
#define LF_STUDY_DECLARED_H

#include "model/pairs.h"

typedef struct {
    int32_t app; /* equal for the runs of one app */
    int32_t processes, workers;
    lf_pairs labels, facts;
    const char *work; /* for LF_TELL_ALL_APART: equal for equal work, or "" if unknown */
    lf_pairs found;   /* the result: the labels to add */
} lf_declaring_run;

typedef enum {
    /* No label is taken that mostly changes with the workers, as it would break their series. */
    LF_KEEP_SERIES,
    /* For runs that will be pooled as repeats if they are left alike. */
    LF_TELL_ALL_APART
} lf_labelling_aim;

/* The labels are put in `arena`. */
void lf_find_declared_labels(lf_declaring_run *runs, size_t count, lf_labelling_aim aim,
                             lf_arena *arena);

/* Whether the name of a .cali file, less its ending, was made up by a program and says nothing. */
bool lf_is_made_up_name(lf_span name);

#endif
