#include "study/candidates.h"

#include "study/caveats.h"
#include "study/copies.h"

static int by_workers(const void *a, const void *b)
{
    const lf_group_member *x = a, *y = b;
    int order = LF_ORDER(x->workers, y->workers);
    if (!order)
        order = lf_values_order(x, y);
    return order ? order : LF_ORDER(x->config, y->config);
}

/* If the exports' workers are unknown or all equal, takes them from the label that is scaled over.
 * Then drops the members whose workers are still unknown, and sorts the rest. */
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

static bool is_weak(const lf_catalog *catalog, const lf_group_candidate *candidate)
{
    for (size_t i = 0; i < candidate->members.count; i++) {
        int32_t run = *lf_config_runs(catalog, candidate->members.items[i].config);
        if (!catalog->exports.weak[catalog->runs.export[run]])
            return false;
    }
    return true;
}

typedef struct {
    const lf_catalog *catalog;
    const lf_series_request *request;
    const bool *chosen;
    lf_groups *groups;
    lf_error *error;
} finding;

static bool add_series(const finding *state, lf_group_candidate *candidate)
{
    const lf_series_request *request = state->request;
    size_t count = candidate->members.count;
    settle_workers(candidate);
    if (candidate->members.count < count)
        LF_PUSH(state->groups->warnings,
                lf_arena_format(&state->groups->arena,
                                "series %s: %zu configs are left out, as their workers are "
                                "unknown; give them a 'workers' label",
                                candidate->name, count - candidate->members.count));
    if (!candidate->members.count)
        return true;
    lf_group_member *members = candidate->members.items;
    for (size_t i = 0; i < candidate->members.count; i++)
        members[i].is_baseline = !lf_values_order(&members[i], members);
    if (request->over && !lf_settle_clashes(state->catalog, candidate, state->chosen, state->error))
        return false;
    if (request->over || state->catalog->configs.workers[candidate->base_config] <= 0)
        candidate->base_config = members->config;
    lf_add_group(state->catalog, candidate, request->over ? request->over : "workers",
                 state->chosen, state->groups);
    return true;
}

/* Warns of a point that is alone in its cohort. Most likely the sweep is weak, or passes a changing
 * option in its command. */
static void warn_of_lone_point(const finding *state, const lf_group_candidate *candidate,
                               int32_t config, lf_conditions varied)
{
    const lf_group_member *members = candidate->members.items;
    int32_t other =
        members->config == config ? members[candidate->members.count - 1].config : members->config;
    lf_conditions differs = lf_find_caveat(state->catalog, other, config, varied).differs;
    const char *names = lf_name_conditions(&state->groups->arena, differs);
    LF_PUSH(state->groups->warnings,
            lf_arena_format(&state->groups->arena,
                            "%s: %s is in no series, as it differs from the other points in %s; if "
                            "that is meant, ask for %s--across %s",
                            state->catalog->configs.app[config],
                            state->catalog->configs.name[config], names,
                            differs & 1U << LF_CPU ? "" : "--weak or ", names));
}

static bool add_series_of_each_cohort(const finding *state, lf_group_candidate *candidate)
{
    lf_conditions varied =
        lf_varied_in_series(&(lf_group){.key = state->request->over, .weak = candidate->weak});
    lf_sort_by_cohort(lf_cohorts_across(state->catalog, varied), candidate);
    bool ok = true, is_told = false;
    for (size_t first = 0, end; ok && first < candidate->members.count; first = end) {
        end = lf_cohort_end(candidate, first);
        lf_group_candidate own = {
            .name = candidate->name,
            .members = {.items = candidate->members.items + first, .count = end - first},
            .weak = candidate->weak};
        if (!lf_candidate_is_chosen(&own, state->chosen))
            continue;
        if (end - first > 1 || candidate->members.count == 1) {
            ok = add_series(state, &own);
        } else if (!is_told) {
            warn_of_lone_point(state, candidate, own.members.items->config, varied);
            is_told = true;
        }
    }
    return ok;
}

bool lf_find_series(const lf_catalog *catalog, const lf_series_request *request, const bool *chosen,
                    lf_groups *groups, lf_error *error)
{
    const finding state = {catalog, request, chosen, groups, error};
    const char *over = request->over;
    lf_group_candidates candidates = {0};
    lf_keys shared;
    bool ok = true;
    if (over)
        ok = lf_collect_group_candidates(catalog, &(lf_axes){&over, 1, false}, &groups->arena,
                                         &candidates, &shared, error);
    else
        lf_collect_exports(catalog, true, &groups->arena, &candidates);

    for (size_t i = 0; ok && i < candidates.count; i++) {
        lf_group_candidate *candidate = &candidates.items[i];
        candidate->weak = request->weak || (!request->strong && is_weak(catalog, candidate));
        /* Without `over`, a candidate is one scalability export, and is not split by cohort. */
        if (lf_candidate_is_chosen(candidate, chosen))
            ok = (over ? add_series_of_each_cohort : add_series)(&state, candidate);
    }
    lf_drop_repeated(catalog, LF_WHOLE_GROUPS, groups, 0);
    lf_finish_groups(&candidates, groups);
    return ok;
}
