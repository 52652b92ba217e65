/* The points of histories: their times, levels and steps. */
#ifndef LF_QUERY_FETCH_TIMELINES_H
#define LF_QUERY_FETCH_TIMELINES_H

#include "analyze/findings/steps.h"
#include "query/fetch/profiles.h"

typedef struct {
    lf_history history;
    lf_summary *times;   /* by point */
    double largest_step; /* the share_pct of its largest step */
    double share_pct;    /* the largest share of the run that any of its levels has */
    size_t number;
} lf_timeline;

/* Fills timelines that are all of one track. The caller sets `track`, `part` and `is_whole` in
 * each, and allocates its points and times. The caller frees their steps, even after a failure. */
bool lf_fetch_timelines(const lf_query *query, lf_source source, double threshold_pct,
                        lf_timeline *lines, size_t count, lf_error *error);

#endif
