/* Which configs make a series or a comparison. */
#ifndef LF_STUDY_GROUPS_H
#define LF_STUDY_GROUPS_H

#include "analyze/profile.h"
#include "study/classes.h"

typedef struct lf_group {
    const char *app;
    const char *name;                /* the labels its configs share, or its export's name */
    const char *name_on_any_machine; /* tracks only: less the labels that stand for the machine */
    const char *key;                 /* a series' `over`, a comparison's `by` */
    int32_t *configs; /* two or more: by workers in a series, else by the values compared */
    int32_t *workers; /* series only: what each config's efficiency is divided by */
    size_t count;
    size_t base; /* index into `configs` */
    bool weak;
    lf_clock clock;
    /* The whole stored series, including the points that --where has left out; or NULL. Fits use
     * all of it, so that --where does not change them. */
    const struct lf_group *whole;
} lf_group;

/* Initialise with {0}. Groups are in order of app. */
typedef struct {
    LF_VECTOR(lf_group) list;
    LF_VECTOR(const char *) warnings;
    lf_arena arena;
} lf_groups;

void lf_groups_free(lf_groups *groups);

/* If `over` is NULL, each scalability export whose workers vary is a series. If neither `weak` nor
 * `strong` is set, a series is weak if all its configs come from weak scalability exports. */
typedef struct {
    const char *over; /* a label, "workers", or NULL */
    bool weak, strong;
} lf_series_request;

/* If both members are NULL, each export of several configs that is no series is a comparison, and
 * so are a cohort's single-run exports. If only `baseline` is set, it is the name of a config or a
 * unique end of it, and all the others of its app are compared with it. */
typedef struct {
    const char *by;       /* labels or facts, separated by commas; or NULL */
    const char *baseline; /* a value for each key, likewise; NULL for the default (baselines.h) */
} lf_comparison_request;

/* Groups stay within a cohort. But a config that is asked to be compared, and has no baseline in
 * its own cohort, is set against that of another; see lf_is_unlike.
 *
 * `chosen`, if not NULL, says for each config whether it takes part. A base or baseline takes part
 * whenever another config of its group does. Failures are LF_EXIT_USAGE: an unknown label, two
 * configs that cannot be told apart, or a baseline that no group has. */
bool lf_find_series(const lf_catalog *catalog, const lf_series_request *request, const bool *chosen,
                    lf_groups *groups, lf_error *error);
bool lf_find_comparisons(const lf_catalog *catalog, const lf_comparison_request *request,
                         const bool *chosen, lf_groups *groups, lf_error *error);

#endif
