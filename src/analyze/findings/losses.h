/* Where a series is judged, how much time it loses there, and to what. */
#ifndef LF_ANALYZE_FINDINGS_LOSSES_H
#define LF_ANALYZE_FINDINGS_LOSSES_H

#include "analyze/findings/cause.h"
#include "analyze/findings/ledger.h"
#include "analyze/findings/ranking.h"
#include "analyze/scaling.h"

/* The points of a series, in its order. */
typedef struct {
    lf_row_range *rows; /* each starts with <application> */
    lf_standing *standings;
    /* The point at which the series is judged: the best layout of the most workers, other than the
     * base. */
    size_t judged;
    /* The best layout with the lowest efficiency, if that is well below the judged point's.
     * Otherwise it is the judged point. */
    size_t worst;
} lf_points;

/* Finds each point's rows among those from `first` on, where other points may lie between them.
 * False if a point has no rows. Free the points either way. */
bool lf_find_points(const lf_group *series, const lf_scaling *rows, size_t first,
                    lf_points *points);
void lf_points_free(lf_points *points);

static inline bool lf_is_best_layout(const lf_points *points, size_t point)
{
    return points->standings[point].layouts > 0;
}

enum { LF_LOSS_CAUSES = 2 };

/* The whole run at one point. What cannot be told is NaN. */
typedef struct {
    int32_t base_config, config, base_workers, workers;
    double time_s, efficiency, lost_s;
    double shortfall;                /* 1 - efficiency: the larger, the worse the series scales */
    bool is_ideal;                   /* it is known to lose nothing */
    lf_cause causes[LF_LOSS_CAUSES]; /* the terms that lose most */
} lf_loss;

/* The loss at the point with these rows. It does not set the causes: lf_blame_loss does, from the
 * ledger of that point. */
lf_loss lf_find_loss(const lf_group *series, const lf_scaling *rows, lf_row_range point,
                     double time_step_s);
void lf_blame_loss(lf_loss *loss, const lf_ledger *ledger);

/* The index of the largest shortfall; 0 if none is known. */
size_t lf_worst_loss(const lf_loss *losses, size_t count);

#endif
