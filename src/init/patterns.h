/* Makes the inputs of a draft: patterns that give each export its labels, and match nothing
 * else. */
#ifndef LF_INIT_PATTERNS_H
#define LF_INIT_PATTERNS_H

#include "init/labels.h"

typedef struct {
    const char *path;
    lf_labelling labelling; /* what its captures do not give */
    size_t exports;         /* how many exports it is for */
    bool is_pattern;
} lf_drafted_input;

typedef LF_VECTOR(lf_drafted_input) lf_drafted_inputs;

/* Fills `inputs`. Each pattern is tried with the search that `aggregate` makes, and is narrowed
 * until it is right. Exports and unread files that no pattern matches come last, each by its
 * path. */
void lf_write_patterns(const lf_survey *survey, const lf_labelled *labelled, lf_arena *arena,
                       lf_drafted_inputs *inputs);

#endif
