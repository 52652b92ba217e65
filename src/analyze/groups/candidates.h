/* The sets of configs that may become groups. Private to series.c and comparisons.c. */
#ifndef LF_ANALYZE_GROUPS_CANDIDATES_H
#define LF_ANALYZE_GROUPS_CANDIDATES_H

#include "analyze/groups/groups.h"

/* The labels that vary within a group. */
typedef struct {
    const char **keys;
    size_t count;
} lf_axes;

typedef struct {
    int32_t config, workers;
    const char *const *values; /* one for each axis, then NULL */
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
int lf_values_order(const lf_group_member *a, const lf_group_member *b);

/* A candidate, with no base yet, for each set of configs that differ only along the axes. */
bool lf_collect_group_candidates(const lf_catalog *catalog, const lf_axes *axes, lf_arena *arena,
                                 lf_group_candidates *candidates, lf_error *error);
/* A candidate for each export of a kind, based on its reference run or else its first. */
void lf_collect_exports(const lf_catalog *catalog, lf_export_kind kind, lf_arena *arena,
                        lf_group_candidates *candidates);

bool lf_candidate_is_chosen(const lf_group_candidate *candidate, const bool *chosen);
/* Returns false, having said that two configs cannot be told apart. */
bool lf_same_labels_error(const lf_catalog *catalog, int32_t a, int32_t b, lf_error *error);
/* Adds the base and the chosen members, if that makes two. */
void lf_add_group(const lf_catalog *catalog, const lf_group_candidate *candidate, const char *key,
                  const bool *chosen, lf_groups *groups);
/* Frees the candidates and sorts the groups. */
void lf_finish_groups(lf_group_candidates *candidates, lf_groups *groups);

#endif
