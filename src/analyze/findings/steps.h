/* What a history comes to: its levels, the steps between them, and what a gate makes of them.
 *
 * Terms
 *   point    The median time of one part in one config of a track. It is 0 if half or more of the
 *            repeats lack the part.
 *   level    The time that a stretch of points has, noise aside. It is flat, or slopes gently.
 *   outlier  A point that is far from its level, and is set aside. The last point can be one too.
 *   steady   Said of a point that has a level and is no outlier.
 *   step     A change of level by more than the threshold and rounding. Between levels that are
 *            known precisely, the change may fall short of the threshold by two standard errors.
 *   drift    The change of the levels over the whole history, apart from the steps.
 *
 * Invariants
 *   1. Every point with a time has a level, except a whole run of 0 s. No outlier starts a level.
 *   2. Noise is estimated from the differences between neighbouring points. The noise of repeats
 *      and of sampling matters only where there are few points.
 *   3. Only the whole run's steps have causes.
 *
 * Order of decisions
 *   1. Each config gives a point (lf_history_point).
 *   2. The points are divided into levels and outliers (statistics/levels.c).
 *   3. Each large enough change of level is a step, and the rest is drift (lf_find_steps).
 *   4. A step of the whole run gets its cause, if it has one. The times of that part may then move
 *      the step by up to eight steady points (step_causes.c).
 *   5. A gate sets the latest level against the best (lf_find_setback). It also checks the first
 *      and the newest point by themselves (query/questions/history/gate.c). */
#ifndef LF_ANALYZE_FINDINGS_STEPS_H
#define LF_ANALYZE_FINDINGS_STEPS_H

#include "analyze/findings/cause.h"
#include "analyze/statistics/levels.h"
#include "analyze/verdicts.h"
#include "study/caveats.h"

typedef struct {
    int32_t part;
    size_t before, at;           /* the last steady point of a level, and the first of the next */
    int32_t base_config, config; /* the configs of those two points */
    lf_verdict verdict; /* LF_SLOWER or LF_FASTER; LF_UNCLEAR if idle workers could explain it */
    double before_s, after_s; /* the two levels; 0 for a part that is absent */
    double change_pct;        /* NaN if either level is 0 */
    double share_pct;         /* the time gained or lost, as a share of the whole run */
    bool is_confirmed;        /* at least two points with a time follow `at` */
    lf_conditions differs;
    lf_cause cause; /* for the whole run only */
} lf_step;

/* One part along one track. */
typedef struct {
    const lf_group *track;
    int32_t part;
    bool is_whole;
    lf_leveled *points; /* one for each config of the track */
    LF_VECTOR(lf_step) steps;
    double drift_pct;   /* the change of level outside the steps; 0 if within the threshold */
    double time_step_s; /* of its track, once the steps are found; see precision.h */
} lf_history;

/* A point of a history, from the profile of its config. The whole run needs no stats. */
lf_leveled lf_history_point(const lf_history *history, const lf_profile *profile, double activity);
/* Finds the levels of the points, and the steps without their causes. The caller frees `steps`.
 * `whole_s` has the time of the whole run at each point. */
void lf_find_steps(const lf_catalog *catalog, lf_history *history, const double *whole_s,
                   double threshold_pct);

/* The history of the whole run, with its levels and steps but no causes. It needs only the
 * catalog. */
lf_history lf_whole_run_history(const lf_catalog *catalog, const lf_group *track,
                                double threshold_pct);
void lf_history_free(lf_history *history);

/* Lists up to `most` steady points of the level before a step, or after it, the nearest first.
 * Returns how many, which is at least 1. */
size_t lf_points_beside(const lf_history *history, const lf_step *step, bool after, size_t *points,
                        size_t most);
/* Moves a step to point `at`, which is one that lf_points_beside lists. It must not be the first
 * point of the earlier level. */
void lf_move_step(const lf_catalog *catalog, lf_history *history, lf_step *step, size_t at);

/* The share of the run that a part needs to be reported when no one named it, or to fail a gate. */
#define LF_LEAST_REPORTED_SHARE_PCT 1.0

/* How much slower the latest level is than the best level from point `since` on. */
typedef struct {
    size_t best, latest; /* the first point of the best level, and the last point */
    double change_pct;   /* NaN if there is no time to judge */
} lf_setback;

lf_setback lf_find_setback(const lf_history *history, size_t since);

#endif
