/* What a history comes to: its levels, the steps between them, and what a gate makes of them.
 *
 * Terms
 *   point    The median time of one part in one config of a track.
 *   level    The time that a stretch of points has, noise aside. It is flat, or slopes gently.
 *   outlier  A point far from its level, after which the history comes back.
 *   step     A change of level by more than the threshold and rounding.
 *   drift    What the levels change by besides their steps.
 *
 * Invariants
 *   1. Every point with a time has a level, and an outlier never starts one.
 *   2. Noise is judged from the history itself. Repeats count only where it is too short for that.
 *   3. Only the whole run's steps have causes.
 *
 * Order of decisions
 *   1. Each config gives a point (lf_history_point).
 *   2. The points are divided into levels and outliers (statistics/levels.c).
 *   3. Each large enough change of level is a step, and the rest is drift (lf_find_steps).
 *   4. A step gets its cause, whose own times may move it by a point or two (step_causes.c).
 *   5. A gate sets the latest level against the best (lf_find_setback). */
#ifndef LF_ANALYZE_FINDINGS_STEPS_H
#define LF_ANALYZE_FINDINGS_STEPS_H

#include "analyze/findings/cause.h"
#include "analyze/statistics/levels.h"
#include "analyze/verdicts.h"
#include "study/caveats.h"

typedef struct {
    int32_t part;
    size_t before, at;           /* the last steady point of a level, and the first of the next */
    int32_t base_config, config; /* of those two */
    lf_verdict verdict;          /* LF_SLOWER or LF_FASTER */
    double before_s, after_s;    /* the two levels; 0 for a part that is absent */
    double change_pct;           /* NaN if one is 0 */
    double share_pct;            /* of the whole run, that was gained or lost */
    bool is_confirmed;           /* by two more points */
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
    double drift_pct; /* what the levels change besides; 0 if within the threshold */
} lf_history;

/* A point of a history, from the profile of its config. The whole run needs no stats. */
lf_leveled lf_history_point(const lf_history *history, const lf_profile *profile);
/* Finds the levels of the points, and the steps but for their causes. The caller frees `steps`.
 * `whole_s` has the time of the whole run at each point. */
void lf_find_steps(const lf_catalog *catalog, lf_history *history, const double *whole_s,
                   double threshold_pct);

/* Both of those for the whole run, from the catalog alone. */
lf_history lf_whole_run_history(const lf_catalog *catalog, const lf_group *track,
                                double threshold_pct);
void lf_history_free(lf_history *history);

/* The steady points of the level before a step, or after it, the nearest first. Returns how many,
 * which is at least 1. */
size_t lf_points_beside(const lf_history *history, const lf_step *step, bool after, size_t *points,
                        size_t most);
/* Puts a step at another of those points, though never the first of the earlier level. */
void lf_move_step(const lf_catalog *catalog, lf_history *history, lf_step *step, size_t at);

/* Whether a part has enough of the run to be told of unasked, and to fail a gate. */
#define LF_TELLING_SHARE_PCT 1.0

/* The latest level against the best since some point. */
typedef struct {
    size_t best, latest; /* the first point of the best level, and the last point */
    double change_pct;   /* NaN if there is no time to judge */
} lf_setback;

lf_setback lf_find_setback(const lf_history *history, size_t since);

#endif
