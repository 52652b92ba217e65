/* The points of histories: their times, levels and steps. */
#ifndef LF_QUERY_FETCH_TIMELINES_H
#define LF_QUERY_FETCH_TIMELINES_H

#include "analyze/findings/steps.h"
#include "query/fetch/profiles.h"

typedef struct {
    lf_history history;
    lf_summary *times;   /* by point */
    double largest_step; /* its share_pct */
    double share_pct;    /* the most that a level has of the run */
    size_t number;
} lf_timeline;

/* Fills timelines of one track, given their `track`, `part`, `is_whole` and room for its points
 * and times. The caller frees their steps, even after a failure. */
bool lf_fetch_timelines(const lf_query *query, lf_source source, double threshold_pct,
                        lf_timeline *lines, size_t count, lf_error *error);

#endif
