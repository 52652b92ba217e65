/* Step 3 of a draft: what to scale over, and what to compare by against which baseline. */
#ifndef LF_DRAFT_REQUESTS_H
#define LF_DRAFT_REQUESTS_H

#include "draft/labels.h"

typedef struct {
    const char *over; /* or NULL */
    bool weak, is_partly_weak;
    const char **by, **baseline; /* `baseline` is NULL for the first in order */
    size_t by_count;
    bool is_guess;    /* nothing in the baseline's name or number speaks for it */
    bool is_to_avert; /* the comparison only keeps unlike work out of the default one */
} lf_drafted_requests;

/* Adds the labels without which `aggregate` would refuse the requests, or leave an export out of
 * them. */
lf_drafted_requests lf_choose_requests(const lf_survey *survey, lf_labelled *labelled,
                                       lf_arena *arena);

#endif
