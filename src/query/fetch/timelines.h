/* Judging each point of a history against the one before. */
#ifndef LF_QUERY_FETCH_TIMELINES_H
#define LF_QUERY_FETCH_TIMELINES_H

#include "analyze/findings/changes.h"
#include "analyze/groups/groups.h"
#include "query/fetch/profiles.h"

/* One point of one part's history. */
typedef struct {
    lf_summary time;
    double p_adjusted;
    int verdict;    /* against the point before; or LF_NO_VERDICT */
    lf_cause cause; /* for the whole run only */
} lf_timeline_point;

/* One part along one track. */
typedef struct {
    const lf_group *track;
    int32_t part;
    lf_timeline_point *points;
    int overall;         /* the verdict of the last point against the first, or LF_NO_VERDICT */
    double largest_step; /* as a share of the run */
    size_t number;
} lf_timeline;

/* Fills timelines of one track, given their `track`, `part` and room for their points. */
bool lf_fetch_timelines(const lf_query *query, lf_source source, double threshold_pct,
                        lf_timeline *lines, size_t count, lf_error *error);

#endif
