#include "analyze/findings/ranking.h"

#include "study/classes.h"

#include <math.h>

static int fastest_first(const void *left, const void *right)
{
    const lf_standing *a = left, *b = right;
    int order = LF_ORDER(isnan(a->time_s) != 0, isnan(b->time_s) != 0);
    if (!order)
        order = LF_ORDER(a->time_s, b->time_s);
    return order ? order : LF_ORDER(a->config, b->config);
}

int lf_standings_by_workers(const void *left, const void *right)
{
    const lf_standing *a = left, *b = right;
    return a->workers != b->workers ? LF_ORDER(a->workers, b->workers) : fastest_first(a, b);
}

static int pointers_by_workers(const void *left, const void *right)
{
    return lf_standings_by_workers(*(lf_standing *const *)left, *(lf_standing *const *)right);
}

size_t lf_find_best_layouts(lf_standing *standings, size_t count)
{
    lf_standing **sorted = lf_alloc(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        standings[i].layouts = 0;
        sorted[i] = &standings[i];
    }
    lf_sort(sorted, count, sizeof *sorted, pointers_by_workers);
    size_t worker_counts = 0;
    for (size_t i = 0, best = 0; i < count; i++) {
        if (sorted[i]->workers != sorted[best]->workers)
            best = i;
        worker_counts += best == i;
        sorted[best]->layouts++;
    }
    free(sorted);
    return worker_counts;
}

lf_ranking lf_rank_configs(const lf_catalog *catalog, const int32_t *configs, size_t count,
                           lf_arena *arena)
{
    lf_ranking ranking = {.clock = lf_choose_clock(catalog, configs, count),
                          .standings = lf_arena_alloc(arena, count, sizeof(lf_standing)),
                          .count = count};
    for (size_t i = 0; i < count; i++) {
        lf_profile profile = lf_profile_of(catalog, configs[i]);
        ranking.standings[i] = (lf_standing){.config = configs[i],
                                             .workers = profile.workers,
                                             .time_s = profile.whole[ranking.clock].median};
    }
    ranking.worker_counts = lf_find_best_layouts(ranking.standings, count);
    lf_sort(ranking.standings, count, sizeof(lf_standing), fastest_first);
    return ranking;
}

lf_rankings lf_rank_cohorts(const lf_catalog *catalog, const int32_t *configs, size_t count,
                            lf_arena *arena)
{
    const lf_classes cohorts = lf_list_classes(
        catalog, &(lf_keys){0}, lf_cohorts_across(catalog, 0), configs, count, arena);
    lf_rankings all = {lf_arena_alloc(arena, cohorts.count, sizeof(lf_ranking)), cohorts.count};
    for (size_t i = 0; i < cohorts.count; i++)
        all.items[i] =
            lf_rank_configs(catalog, cohorts.items[i].configs, cohorts.items[i].count, arena);
    return all;
}

const lf_ranking *lf_largest_ranking(const lf_rankings *rankings)
{
    const lf_ranking *largest = rankings->items;
    for (size_t i = 1; i < rankings->count; i++)
        if (rankings->items[i].count > largest->count)
            largest = &rankings->items[i];
    return largest;
}
