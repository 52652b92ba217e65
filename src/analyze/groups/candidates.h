/* The sets of configs that may become groups. Private to this folder. */
#ifndef LF_ANALYZE_GROUPS_CANDIDATES_H
#define LF_ANALYZE_GROUPS_CANDIDATES_H

#include "analyze/groups/groups.h"

/* The labels that vary within a group. */
typedef struct {
    const char **keys;
    size_t count;
    bool allows_serial; /* a config that lacks `processes` or `threads` takes part too */
} lf_axes;

typedef struct {
    int32_t config, workers;
    const char *const *values; /* one for each axis, then NULL */
    const char *const *texts;  /* the same, as they are ordered */
    bool is_guest;             /* it lacks a label that the others have */
} lf_group_member;

/* A group before it is ordered and filtered. */
typedef struct {
    const char *name;
    LF_VECTOR(lf_group_member) members;
    int32_t base_config;
    bool weak;
    bool is_lent; /* its members are guests of another */
} lf_group_candidate;

typedef LF_VECTOR(lf_group_candidate) lf_group_candidates;

lf_group_member lf_group_member_of(const lf_catalog *catalog, int32_t config);
bool lf_varies_along(const lf_axes *axes, const char *label);
/* 0 only for the same values. */
int lf_values_order(const lf_group_member *a, const lf_group_member *b);

/* A candidate, with no base yet, for each set of configs that differ only along the axes. */
bool lf_collect_group_candidates(const lf_catalog *catalog, const lf_axes *axes, lf_arena *arena,
                                 lf_group_candidates *candidates, lf_error *error);
/* Lets a serial build join the threaded ones of each layout, and joins builds that have one layout
 * each. Some candidates may be left empty. */
void lf_bridge_layouts(const lf_catalog *catalog, const lf_axes *axes,
                       lf_group_candidates *candidates);
/* A candidate for each export of several runs, based on its reference run or else its first: of
 * those that scale, or of the others. */
void lf_collect_exports(const lf_catalog *catalog, bool scaling, lf_arena *arena,
                        lf_group_candidates *candidates);

bool lf_candidate_is_chosen(const lf_group_candidate *candidate, const bool *chosen);
typedef bool lf_clash_test(const lf_catalog *catalog, const lf_group_member *a,
                           const lf_group_member *b);
/* Of members that cannot be told apart, keeps the chosen one. Fails if several are chosen, or none
 * is and one is the base, which then has no one meaning. */
bool lf_settle_clashes(const lf_catalog *catalog, lf_group_candidate *candidate,
                       lf_clash_test *clash, bool only_neighbours, const bool *chosen,
                       lf_error *error);
/* Adds the base and the chosen members, if that makes two. */
void lf_add_group(const lf_catalog *catalog, const lf_group_candidate *candidate, const char *key,
                  const bool *chosen, lf_groups *groups);
/* Frees the candidates, sorts the groups, and makes one line of many warnings, which are alike. */
void lf_finish_groups(lf_group_candidates *candidates, lf_groups *groups);

#endif
