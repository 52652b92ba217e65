/* What a draft compares by, and against which baseline. */
#ifndef LF_DRAFT_COMPARISON_H
#define LF_DRAFT_COMPARISON_H

#include "draft/choosing.h"

/* A comparison that could be asked for, and how many exports would be in it. */
typedef struct {
    const char **by, **baseline;
    size_t by_count, covered;
    const char *date; /* of the baseline's first run, or "" */
    bool is_named;    /* as a baseline */
    bool is_to_avert;
} lf_proposal;

bool lf_is_compared_by(const char *key, const lf_proposal *it);

/* The exports of a program are compared if any of them has one of the labels. */
bool *lf_find_compared(const lf_choosing *state, const lf_proposal *it);

/* What `aggregate` keeps apart: the app, and the labels that are not left out here. */
lf_span lf_drafted_group(const lf_choosing *state, size_t export, const lf_proposal *without,
                         lf_buffer *key);

/* The fewest labels that bring in nearly all the exports that more of them would. */
lf_proposal lf_choose_comparison(const lf_choosing *state);

#endif
