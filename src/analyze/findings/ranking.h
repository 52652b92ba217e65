/* Which config is the fastest, of all and of those with as many workers. */
#ifndef LF_ANALYZE_FINDINGS_RANKING_H
#define LF_ANALYZE_FINDINGS_RANKING_H

#include "analyze/profile.h"

typedef struct {
    int32_t config, workers;
    double time_s; /* the whole run's, or NaN */
    /* If this is the fastest config with its number of workers: how many configs have that number,
     * itself included. Otherwise 0. */
    size_t layouts;
} lf_standing;

/* Marks the fastest config for each number of workers by setting its `layouts`; a tie goes to the
 * first config. Returns how many numbers of workers there are. */
size_t lf_find_best_layouts(lf_standing *standings, size_t count);

typedef struct {
    lf_clock clock;
    lf_standing *standings; /* fastest first, and those with no time last */
    size_t count, worker_counts;
} lf_ranking;

lf_ranking lf_rank_configs(const lf_catalog *catalog, const int32_t *configs, size_t count,
                           lf_arena *arena);

typedef struct {
    lf_ranking *items;
    size_t count;
} lf_rankings;

/* A ranking for each cohort among these configs, in the order in which the cohorts first appear. */
lf_rankings lf_rank_cohorts(const lf_catalog *catalog, const int32_t *configs, size_t count,
                            lf_arena *arena);
/* The ranking with the most configs; the first, if there is a tie. */
const lf_ranking *lf_largest_ranking(const lf_rankings *rankings);

/* For lf_sort: fewest workers first, and fastest first among as many. */
int lf_standings_by_workers(const void *left, const void *right);

#endif
