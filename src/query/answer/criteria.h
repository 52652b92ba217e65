/* What `compare` and `history` judge by. */
#ifndef LF_QUERY_ANSWER_CRITERIA_H
#define LF_QUERY_ANSWER_CRITERIA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double fail_over_pct;
    bool loops;
    bool is_store_temporary; /* if so, hints must not suggest commands on the store */
    /* The outcome; initialise with {0}. `judged` and `failed` count pairs of configs, or histories.
     */
    size_t judged, failed;
    size_t unjudged; /* whatever should have been judged, and could not be */
} lf_gate;

typedef struct {
    const double *threshold_pct; /* NULL for the job's */
    lf_gate *gate;               /* or NULL */
    const char *require_same;    /* keys, separated by commas; or NULL */
} lf_criteria;

#endif
