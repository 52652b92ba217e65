#include "study/pairing.h"

typedef enum { OTHER_WORKERS, AS_MANY_WORKERS, SAME_LAYOUT } closeness;

typedef struct {
    const lf_catalog *catalog;
    const lf_keys *shared;
    const lf_group_member *members;
    size_t *partners; /* by member: the index of its baseline, or NONE */
} pairing;

typedef LF_VECTOR(size_t) member_list;

static const size_t NONE = SIZE_MAX;

static closeness closeness_of(const pairing *state, const lf_group_member *base,
                              const lf_group_member *it)
{
    bool is_same = true;
    for (size_t k = 0; is_same && k < state->shared->count; k++) {
        const char *const *column = state->shared->columns[k];
        is_same = !lf_is_layout_key(state->shared->keys[k]) ||
                  lf_same(lf_config_value(state->catalog, column, base->config),
                          lf_config_value(state->catalog, column, it->config));
    }
    if (is_same)
        return SAME_LAYOUT;
    return base->workers == it->workers && it->workers > 0 ? AS_MANY_WORKERS : OTHER_WORKERS;
}

/* Whether a config has a layout label. A baseline with none is a serial build, and suits any
 * layout. */
static bool has_layout(const lf_catalog *catalog, int32_t config)
{
    return lf_config_count_label(catalog, config, "processes") > 0 ||
           lf_config_count_label(catalog, config, "threads") > 0 ||
           lf_config_count_label(catalog, config, "workers") > 0;
}

static bool suits_better(const pairing *state, const lf_group_member *it, const lf_group_member *a,
                         const lf_group_member *b)
{
    /* With --across, the members may be of several real cohorts. Prefer the config's own. */
    const int32_t *cohorts = lf_cohorts_of(state->catalog)->of_config;
    int order = LF_ORDER(cohorts[a->config] == cohorts[it->config],
                         cohorts[b->config] == cohorts[it->config]);
    if (!order)
        order = LF_ORDER(closeness_of(state, a, it), closeness_of(state, b, it));
    return order ? order > 0 : abs(a->workers - it->workers) < abs(b->workers - it->workers);
}

static size_t best_baseline(const pairing *state, const member_list *baselines,
                            const lf_group_member *it)
{
    size_t best = baselines->count ? *baselines->items : NONE;
    for (size_t b = 1; b < baselines->count; b++)
        if (suits_better(state, it, &state->members[baselines->items[b]], &state->members[best]))
            best = baselines->items[b];
    /* A member that has the baseline's own values, but is in another cohort, is not compared. */
    return best != NONE && *it->values && !lf_values_order(&state->members[best], it) ? NONE : best;
}

/* Pairs the members from `first` to `end`, which have the same values. */
static void pair_equals(const pairing *state, const member_list *baselines, size_t first,
                        size_t end)
{
    bool has_close_partner = false;
    for (size_t i = first; i < end; i++) {
        const lf_group_member *it = &state->members[i];
        size_t best = state->partners[i] =
            it->is_baseline ? i : best_baseline(state, baselines, it);
        has_close_partner |=
            best != NONE && closeness_of(state, &state->members[best], it) > OTHER_WORKERS;
    }
    for (size_t i = first; has_close_partner && i < end; i++) {
        size_t best = state->partners[i];
        if (best != NONE &&
            closeness_of(state, &state->members[best], &state->members[i]) == OTHER_WORKERS &&
            has_layout(state->catalog, state->members[best].config))
            state->partners[i] = NONE;
    }
}

static void list_baselines(const lf_group_member *members, size_t first, size_t end,
                           member_list *list)
{
    list->count = 0;
    for (size_t i = first; i < end; i++)
        if (members[i].is_baseline)
            LF_PUSH(*list, i);
}

static void find_partners(const pairing *state, const lf_group_candidate *candidate)
{
    size_t count = candidate->members.count;
    /* `foreign` is from the first cohort that has baselines. */
    member_list own = {0}, foreign = {0};
    for (size_t first = 0; !foreign.count && first < count; first = lf_cohort_end(candidate, first))
        list_baselines(state->members, first, lf_cohort_end(candidate, first), &foreign);
    for (size_t first = 0, end; first < count; first = end) {
        end = lf_cohort_end(candidate, first);
        list_baselines(state->members, first, end, &own);
        for (size_t from = first, to = first; from < end; from = to) {
            while (to < end && !lf_values_order(&state->members[from], &state->members[to]))
                to++;
            pair_equals(state, own.count ? &own : &foreign, from, to);
        }
    }
    free(own.items);
    free(foreign.items);
}

void lf_pair_with_baselines(const lf_catalog *catalog, const lf_group_candidate *candidate,
                            const lf_keys *shared, const char *by, const bool *chosen,
                            lf_groups *groups)
{
    size_t count = candidate->members.count;
    const pairing state = {catalog, shared, candidate->members.items,
                           lf_alloc(count, sizeof(size_t))};
    find_partners(&state, candidate);
    lf_group_candidate *of_baseline = lf_zalloc(count, sizeof *of_baseline);
    for (size_t i = 0; i < count; i++)
        if (state.partners[i] != NONE)
            LF_PUSH(of_baseline[state.partners[i]].members, state.members[i]);
    for (size_t i = 0; i < count; i++) {
        lf_group_candidate *it = &of_baseline[i];
        if (it->members.count > 1) {
            it->base_config = state.members[i].config;
            it->name = lf_name_group(catalog, shared, it->base_config, &groups->arena);
            lf_add_group(catalog, it, by, chosen, groups);
        }
        free(it->members.items);
    }
    free(of_baseline);
    free(state.partners);
}
