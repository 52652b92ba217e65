#include "analyze/groups/drafts.h"

static int by_workers(const void *a, const void *b)
{
    const lf_member *x = a, *y = b;
    int order = LF_ORDER(x->workers, y->workers);
    if (!order)
        order = lf_values_order(x, y);
    return order ? order : LF_ORDER(x->config, y->config);
}

/* Where the exports do not show that the workers vary, the label scaled over counts them. */
static void settle_workers(lf_draft *draft)
{
    lf_member *members = draft->members.items;
    bool unknown = false, vary = false, countable = true;
    for (size_t i = 0; i < draft->members.count; i++) {
        unknown |= members[i].workers <= 0;
        vary |= members[i].workers != members[0].workers;
        countable &= lf_to_count(members[i].values[0]) > 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < draft->members.count; i++) {
        if (countable && (unknown || !vary))
            members[i].workers = lf_to_count(members[i].values[0]);
        if (members[i].workers > 0)
            members[kept++] = members[i];
    }
    draft->members.count = kept;
    LF_SORT(draft->members, by_workers);
}

static bool same_layout(const lf_catalog *catalog, int32_t a, int32_t b)
{
    return lf_config_count_label(catalog, a, "processes") ==
               lf_config_count_label(catalog, b, "processes") &&
           lf_config_count_label(catalog, a, "threads") ==
               lf_config_count_label(catalog, b, "threads");
}

static bool check_distinct(const lf_catalog *catalog, const lf_draft *draft, lf_error *error)
{
    const lf_member *members = draft->members.items;
    for (size_t i = 1; i < draft->members.count; i++)
        for (size_t j = 0; j < i; j++)
            if (lf_same(members[i].values[0], members[j].values[0]) &&
                same_layout(catalog, members[i].config, members[j].config))
                return lf_twins_error(catalog, members[j].config, members[i].config, error);
    return true;
}

static bool is_weak(const lf_catalog *catalog, const lf_draft *draft)
{
    for (size_t i = 0; i < draft->members.count; i++) {
        int32_t run = *lf_config_runs(catalog, draft->members.items[i].config);
        if (!catalog->exports.weak[catalog->runs.export[run]])
            return false;
    }
    return true;
}

bool lf_find_series(const lf_catalog *catalog, const lf_series_request *request, const bool *chosen,
                    lf_groups *groups, lf_error *error)
{
    const char *over = request->over ? request->over : "workers";
    lf_drafts drafts = {0};
    bool ok = true;
    if (request->over)
        ok = lf_collect_drafts(catalog, &(lf_axes){&over, 1}, &groups->arena, &drafts, error);
    else
        lf_collect_exports(catalog, LF_SCALABILITY, &groups->arena, &drafts);

    for (size_t i = 0; ok && i < drafts.count; i++) {
        lf_draft *draft = &drafts.items[i];
        if (!lf_draft_is_chosen(draft, chosen))
            continue;
        size_t count = draft->members.count;
        ok = !request->over || check_distinct(catalog, draft, error);
        settle_workers(draft);
        if (draft->members.count < count)
            LF_PUSH(groups->warnings,
                    lf_arena_format(&groups->arena,
                                    "series %s: %zu configs are left out, as their workers are "
                                    "unknown; give them a 'workers' label",
                                    draft->name, count - draft->members.count));
        if (!draft->members.count)
            continue;
        if (request->over || catalog->configs.workers[draft->base_config] <= 0)
            draft->base_config = draft->members.items[0].config;
        draft->weak = request->weak || (!request->strong && is_weak(catalog, draft));
        lf_add_group(catalog, draft, over, chosen, groups);
    }
    lf_finish_groups(&drafts, groups);
    return ok;
}
