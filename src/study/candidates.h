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
    int32_t cohort;            /* numbered without the conditions that are varied */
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
/* Orders two members by their values. Returns 0 only if those are identical. */
int lf_values_order(const lf_group_member *a, const lf_group_member *b);

/* Adds a candidate, with no baseline yet, for each set of configs whose labels differ only along
 * the axes. `shared` receives the other labels. */
bool lf_collect_group_candidates(const lf_catalog *catalog, const lf_axes *axes, lf_arena *arena,
                                 lf_group_candidates *candidates, lf_keys *shared, lf_error *error);
/* Names a group after the labels among `shared` that `config` has, or else after its app. */
const char *lf_name_group(const lf_catalog *catalog, const lf_keys *shared, int32_t config,
                          lf_arena *arena);
/* Sets the members' cohorts, and sorts them by those and then by their values. */
void lf_sort_by_cohort(const lf_cohorts *cohorts, lf_group_candidate *candidate);
/* In a candidate that is sorted by cohort, the index just past the cohort of member `first`. */
size_t lf_cohort_end(const lf_group_candidate *candidate, size_t first);
/* Adds a candidate for each scalability or compare export: for those that are series if `scaling`
 * is set, else for the others. Its baseline is the export's reference run, or else its first. */
void lf_collect_exports(const lf_catalog *catalog, bool scaling, lf_arena *arena,
                        lf_group_candidates *candidates);

bool lf_candidate_is_chosen(const lf_group_candidate *candidate, const bool *chosen);
/* Where members have the same values, layout and cohort, keeps only the chosen one. Fails if
 * several are chosen, or if none is and they are the baseline, which is then ambiguous. */
bool lf_settle_clashes(const lf_catalog *catalog, lf_group_candidate *candidate, const bool *chosen,
                       lf_error *error);
/* Adds a group of the baseline and the chosen members, unless that is fewer than two configs. */
void lf_add_group(const lf_catalog *catalog, const lf_group_candidate *candidate, const char *key,
                  const bool *chosen, lf_groups *groups);
/* Frees the candidates and sorts the groups. More than two warnings are cut to the first and a
 * count. */
void lf_finish_groups(lf_group_candidates *candidates, lf_groups *groups);

#endif
