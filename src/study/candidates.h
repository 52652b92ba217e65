/* The sets of configs that may become groups. Private to this folder. */
#ifndef LF_STUDY_CANDIDATES_H
#define LF_STUDY_CANDIDATES_H

#include "study/groups.h"

/* The labels that vary within a group. */
typedef struct {
    const char **keys;
    size_t count;
    /* The configs of a comparison may differ in their layout too, and may lack some of the keys. */
    bool is_comparison;
} lf_axes;

typedef struct {
    int32_t config, workers;
    const char *const *values; /* one for each axis, then NULL */
    const char *const *texts;  /* the same, as they are ordered */
    int32_t cohort;            /* among those that the question leaves apart */
    bool is_baseline;
} lf_group_member;

/* A group before it is ordered and filtered. */
typedef struct {
    const char *name;
    LF_VECTOR(lf_group_member) members;
    int32_t base_config;
    bool weak;
} lf_group_candidate;

typedef LF_VECTOR(lf_group_candidate) lf_group_candidates;

lf_group_member lf_group_member_of(const lf_catalog *catalog, int32_t config);
/* 0 only for the same values. */
int lf_values_order(const lf_group_member *a, const lf_group_member *b);

/* A candidate, with no base yet, for each set of configs that differ only along the axes. `shared`
 * gets the other labels. */
bool lf_collect_group_candidates(const lf_catalog *catalog, const lf_axes *axes, lf_arena *arena,
                                 lf_group_candidates *candidates, lf_keys *shared, lf_error *error);
/* The labels among `shared` that a config has, or else its app. */
const char *lf_name_group(const lf_catalog *catalog, const lf_keys *shared, int32_t config,
                          lf_arena *arena);
/* Sets the members' cohorts, and sorts them by those and then by their values. */
void lf_sort_by_cohort(const lf_cohorts *cohorts, lf_group_candidate *candidate);
/* In such a candidate, where the cohort of member `first` ends. */
size_t lf_cohort_end(const lf_group_candidate *candidate, size_t first);
/* A candidate for each export of several runs, based on its reference run or else its first: of
 * those that scale, or of the others. */
void lf_collect_exports(const lf_catalog *catalog, bool scaling, lf_arena *arena,
                        lf_group_candidates *candidates);

bool lf_candidate_is_chosen(const lf_group_candidate *candidate, const bool *chosen);
/* Of members with the same values, layout and cohort, keeps the chosen one. Fails if several are
 * chosen, or none is and they are the baseline, which then has no one meaning. */
bool lf_settle_clashes(const lf_catalog *catalog, lf_group_candidate *candidate, const bool *chosen,
                       lf_error *error);
/* Adds the base and the chosen members, if that makes two. */
void lf_add_group(const lf_catalog *catalog, const lf_group_candidate *candidate, const char *key,
                  const bool *chosen, lf_groups *groups);
/* Frees the candidates, sorts the groups, and makes one line of many warnings, which are alike. */
void lf_finish_groups(lf_group_candidates *candidates, lf_groups *groups);

#endif
