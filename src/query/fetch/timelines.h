/* The points of histories: each against the one before, and all as levels and steps. */
#ifndef LF_QUERY_FETCH_TIMELINES_H
#define LF_QUERY_FETCH_TIMELINES_H

#include "analyze/findings/changes.h"
#include "analyze/findings/steps.h"
#include "query/fetch/profiles.h"

/* One point of one part's history. */
typedef struct {
    lf_summary time;
    double p_adjusted;
    int verdict;    /* against the point before; or LF_NO_VERDICT */
    lf_cause cause; /* of that verdict, for the whole run only */
} lf_timeline_point;

typedef struct {
    lf_history history;
    lf_timeline_point *points;
    double largest_step; /* its share_pct */
    double share_pct;    /* the most that a level has of the run */
    size_t number;
} lf_timeline;

/* Fills timelines of one track, given their `track`, `part`, `is_whole` and room for both kinds of
 * point. The caller frees their steps, even after a failure. */
bool lf_fetch_timelines(const lf_query *query, lf_source source, double threshold_pct,
                        lf_timeline *lines, size_t count, lf_error *error);

#endif
