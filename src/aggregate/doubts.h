/* Warnings that the labels probably do not say what the user meant. */
#ifndef LF_AGGREGATE_DOUBTS_H
#define LF_AGGREGATE_DOUBTS_H

#include "aggregate/pipeline.h"

/* Set `catalog`, and zero the rest, to start. */
typedef struct {
    const lf_catalog *catalog;
    const char *warned_app;
    int32_t *families; /* by loop, once they are needed */
    size_t family_count;
} lf_doubts;

/* Warns, once for each app, if two configs look like different programs. */
void lf_doubt_pair(lf_doubts *doubts, const lf_profile *base, const lf_profile *test);
/* Prints the warnings of the series and comparisons, and says why there are none. */
void lf_doubt_groups(const lf_pipeline *pipeline);

#endif
