/* A cohort is the configs of one app that did equal work on equal machines. Only those may be
 * ranked or judged against each other, unless a question varies the work or the machine on purpose.
 *
 * A config that leaves a condition unstated, as a text report does, joins the cohort that it could
 * belong to if there is just one. Otherwise it founds its own. */
#ifndef LF_STUDY_COHORTS_H
#define LF_STUDY_COHORTS_H

#include "study/study.h"

typedef struct {
    const char *app;
    const char *values[LF_WORKERS]; /* "" where it is unstated, or varied on purpose */
    const char *name;               /* all the values, for scripts; unique in the app */
    const char *title;              /* for people: what sets it apart in its app, or "" */
} lf_cohort;

typedef struct {
    const lf_cohort *items; /* those that state more come first, then by first config */
    size_t count;
    const int32_t *of_config;
} lf_cohorts;

const lf_cohorts *lf_cohorts_of(const lf_catalog *catalog);
/* The larger cohorts that result if `varied` and the conditions of --across are ignored. */
const lf_cohorts *lf_cohorts_across(const lf_catalog *catalog, lf_conditions varied);

static inline const lf_cohort *lf_cohort_in(const lf_cohorts *cohorts, int32_t config)
{
    return &cohorts->items[cohorts->of_config[config]];
}

/* What a config itself states of a condition other than the workers. If its repeats differ, that is
 * a list of all their values. */
const char *lf_condition_of(const lf_catalog *catalog, int32_t config, lf_condition condition);
/* Whether a config's repeats differ in a condition. If so, sets two of the values that differ. */
bool lf_repeats_differ(const lf_catalog *catalog, int32_t config, lf_condition condition,
                       const char **one, const char **other);

/* Describes a cohort's work, as in "size=L1, 51 500 100". Returns "" if none is stated. */
const char *lf_describe_work(const lf_cohort *cohort, lf_arena *arena);

/* Each run's value of a label or a fact, or of a key that is derived from those where no label has
 * its name: `cohort`, `machine` and `flags`. NULL if there is no such key. */
const char *const *lf_study_column(const lf_catalog *catalog, const char *key);
/* The derived keys, and then NULL. */
extern const char *const lf_derived_keys[];

#endif
