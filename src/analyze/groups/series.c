#include "analyze/groups/candidates.h"

#include "analyze/groups/copies.h"

static int by_workers(const void *a, const void *b)
{
    const lf_group_member *x = a, *y = b;
    int order = LF_ORDER(x->workers, y->workers);
    if (!order)
        order = lf_values_order(x, y);
    return order ? order : LF_ORDER(x->config, y->config);
}

/* Where the exports do not show that the workers vary, the label scaled over counts them. */
static void settle_workers(lf_group_candidate *candidate)
{
    lf_group_member *members = candidate->members.items;
    bool unknown = false, vary = false, countable = true;
    for (size_t i = 0; i < candidate->members.count; i++) {
        unknown |= members[i].workers <= 0;
        vary |= members[i].workers != members[0].workers;
        countable &= lf_to_count(members[i].values[0]) > 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < candidate->members.count; i++) {
        if (countable && (unknown || !vary))
            members[i].workers = lf_to_count(members[i].values[0]);
        if (members[i].workers > 0)
            members[kept++] = members[i];
    }
    candidate->members.count = kept;
    LF_SORT(candidate->members, by_workers);
}

static bool same_layout(const lf_catalog *catalog, int32_t a, int32_t b)
{
    return lf_config_count_label(catalog, a, "processes") ==
               lf_config_count_label(catalog, b, "processes") &&
           lf_config_count_label(catalog, a, "threads") ==
               lf_config_count_label(catalog, b, "threads");
}

static bool clash(const lf_catalog *catalog, const lf_group_member *a, const lf_group_member *b)
{
    return lf_same(a->values[0], b->values[0]) && same_layout(catalog, a->config, b->config);
}

static bool is_weak(const lf_catalog *catalog, const lf_group_candidate *candidate)
{
    for (size_t i = 0; i < candidate->members.count; i++) {
        int32_t run = *lf_config_runs(catalog, candidate->members.items[i].config);
        if (!catalog->exports.weak[catalog->runs.export[run]])
            return false;
    }
    return true;
}

bool lf_find_series(const lf_catalog *catalog, const lf_series_request *request, const bool *chosen,
                    lf_groups *groups, lf_error *error)
{
    const char *over = request->over ? request->over : "workers";
    lf_group_candidates candidates = {0};
    bool ok = true;
    if (request->over)
        ok = lf_collect_group_candidates(catalog, &(lf_axes){&over, 1, false}, &groups->arena,
                                         &candidates, error);
    else
        lf_collect_exports(catalog, true, &groups->arena, &candidates);

    for (size_t i = 0; ok && i < candidates.count; i++) {
        lf_group_candidate *candidate = &candidates.items[i];
        if (!lf_candidate_is_chosen(candidate, chosen))
            continue;
        size_t count = candidate->members.count;
        settle_workers(candidate);
        if (candidate->members.count < count)
            LF_PUSH(groups->warnings,
                    lf_arena_format(&groups->arena,
                                    "series %s: %zu configs are left out, as their workers are "
                                    "unknown; give them a 'workers' label",
                                    candidate->name, count - candidate->members.count));
        if (!candidate->members.count)
            continue;
        if (request->over || catalog->configs.workers[candidate->base_config] <= 0)
            candidate->base_config = candidate->members.items[0].config;
        ok = !request->over || lf_settle_clashes(catalog, candidate, clash, false, chosen, error);
        candidate->weak = request->weak || (!request->strong && is_weak(catalog, candidate));
        lf_add_group(catalog, candidate, over, chosen, groups);
    }
    lf_drop_repeated(catalog, LF_WHOLE_GROUPS, groups, 0);
    lf_finish_groups(&candidates, groups);
    return ok;
}
