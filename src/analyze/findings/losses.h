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
    /* The best layout of the most workers, other than the base. */
    size_t judged;
    /* The least efficient best layout, if it is well below the judged point; else that one. */
    size_t worst;
} lf_points;

/* From the series' rows, which start at `first` and may have other points between. False if a point
 * has no rows. Free the points either way. */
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
    double shortfall;                /* of two series, the one with the larger scales worse */
    bool is_ideal;                   /* it is known to lose nothing */
    lf_cause causes[LF_LOSS_CAUSES]; /* the terms that lose most */
} lf_loss;

/* Leaves the causes to lf_blame_loss, which takes the ledger of that point. */
lf_loss lf_find_loss(const lf_group *series, const lf_scaling *rows, lf_row_range point);
void lf_blame_loss(lf_loss *loss, const lf_ledger *ledger);

/* The index of the largest shortfall; 0 if none is known. */
size_t lf_worst_loss(const lf_loss *losses, size_t count);

#endif
