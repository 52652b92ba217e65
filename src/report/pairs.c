#include "report/pairs.h"

#include "analyze/findings/ranking.h"
#include "report/data.h"

enum { SMALL_COHORT = 12 };

lf_extra_pairs lf_extra_pairs_start(const lf_selection *comparisons, size_t room)
{
    const lf_query *query = comparisons->query;
    lf_extra_pairs pairs = {.chosen.query = query, .room = room};
    for (size_t g = 0; g < comparisons->groups.list.count; g++) {
        const lf_group *group = &comparisons->groups.list.items[g];
        for (size_t i = 0; i < group->count; i++)
            (void)lf_intern(&pairs.known, LF_TUPLE(group->configs[group->base], group->configs[i]));
    }
    for (size_t i = 0; i < query->apps->config_count; i++)
        (void)lf_intern(&pairs.names,
                        lf_span_of(query->catalog.configs.name[query->apps->configs[i]]));
    return pairs;
}

void lf_extra_pairs_free(lf_extra_pairs *pairs)
{
    lf_selection_free(&pairs->chosen);
    lf_interner_free(&pairs->known);
    lf_interner_free(&pairs->names);
}

static void add_pair(lf_extra_pairs *pairs, int32_t base_config, int32_t config)
{
    const size_t known = pairs->known.keys.count;
    if (!pairs->room || config == base_config ||
        (size_t)lf_intern(&pairs->known, LF_TUPLE(base_config, config)) < known)
        return;
    const lf_query *query = pairs->chosen.query;
    int32_t *configs = lf_arena_alloc(&pairs->chosen.groups.arena, 2, sizeof *configs);
    configs[0] = base_config;
    configs[1] = config;
    LF_PUSH(pairs->chosen.groups.list,
            (lf_group){.app = query->apps->name,
                       .name = "",
                       .key = "",
                       .configs = configs,
                       .count = 2,
                       .clock = lf_choose_clock(&query->catalog, configs, 2)});
    pairs->room--;
}

void lf_add_extra_pair(lf_extra_pairs *pairs, const char *base_name, const char *name)
{
    const int32_t *configs = pairs->chosen.query->apps->configs;
    const int32_t base = lf_intern_find(&pairs->names, lf_span_of(base_name));
    const int32_t test = lf_intern_find(&pairs->names, lf_span_of(name));
    if (base >= 0 && test >= 0)
        add_pair(pairs, configs[base], configs[test]);
}

void lf_add_pairs_of_result(lf_extra_pairs *pairs, const lf_result *result)
{
    const int base = lf_report_field(result, "base_config"),
              test = lf_report_field(result, "config");
    for (size_t i = 0; i < result->rows; i++)
        lf_add_extra_pair(pairs, lf_result_row(result, i)[base].text,
                          lf_result_row(result, i)[test].text);
}

static lf_rankings rank_cohorts(lf_extra_pairs *pairs)
{
    const lf_query *query = pairs->chosen.query;
    return lf_rank_cohorts(&query->catalog, query->apps->configs, query->apps->config_count,
                           &pairs->chosen.groups.arena);
}

/* The cohorts take turns, so that each gets its leading configs if there is little room. */
void lf_add_pairs_with_fastest(lf_extra_pairs *pairs)
{
    const lf_rankings all = rank_cohorts(pairs);
    const size_t most = lf_largest_ranking(&all)->count;
    for (size_t rank = 1; pairs->room && rank < most; rank++)
        for (const lf_ranking *it = all.items; it < all.items + all.count; it++)
            if (rank < it->count)
                add_pair(pairs, it->standings->config, it->standings[rank].config);
}

void lf_add_pairs_of_small_cohorts(lf_extra_pairs *pairs)
{
    const lf_rankings all = rank_cohorts(pairs);
    for (const lf_ranking *it = all.items; it < all.items + all.count; it++)
        for (size_t i = 0; it->count <= SMALL_COHORT && i < it->count * it->count; i++)
            add_pair(pairs, it->standings[i / it->count].config,
                     it->standings[i % it->count].config);
}
