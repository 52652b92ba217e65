/* What `compare` and `history` judge by. */
#ifndef LF_QUERY_ANSWER_CRITERIA_H
#define LF_QUERY_ANSWER_CRITERIA_H

#include "study/caveats.h"

typedef struct {
    double fail_over_pct;
    bool loops;
    /* The outcome, in pairs of configs or in histories. Zero it to start. */
    size_t judged, failed, unlike;
    size_t unjudged; /* as they are in another cohort than what they follow or are set against */
    lf_conditions differs; /* in any of the unlike */
} lf_gate;

typedef struct {
    const double *threshold_pct; /* NULL for the job's */
    lf_gate *gate;               /* or NULL */
    const char *require_same;    /* keys, separated by commas; or NULL */
} lf_criteria;

#endif
