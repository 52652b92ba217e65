/* What a draft asks to scale over and to compare by, and the groups that will come of that. */
#ifndef LF_INIT_REQUESTS_H
#define LF_INIT_REQUESTS_H

#include "init/labels.h"
#include "study/groups.h"

/* Initialise with {0}. It must not move. */
typedef struct {
    lf_series_request scaling;
    lf_comparison_request compare;
    bool is_partly_weak; /* some series are weak, but a job has one mode for all */
    lf_catalog catalog;
    lf_groups series, comparisons;
} lf_drafted_requests;

/* Chooses the requests, and adds the labels without which they would leave an export out. */
void lf_choose_requests(const lf_survey *survey, lf_labelled *labelled, lf_arena *arena,
                        lf_drafted_requests *requests);
void lf_drafted_requests_free(lf_drafted_requests *requests);

#endif
