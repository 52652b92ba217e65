/* Finds what the gate of `compare` should have judged, but is in no pair. */
#include "base/intern.h"
#include "query/answer/hints.h"
#include "query/answer/titles.h"
#include "query/questions/compare/gate.h"
#include "query/questions/compare/sections.h"
#include "query/where.h"
#include "study/copies.h"

typedef struct {
    lf_gate_lines *lines;
    const lf_answer *answer;
    const lf_groups *groups;
    bool is_by_keys;
    lf_keys keys;          /* those compared by, or else the labels that differ within the groups */
    bool *is_held;         /* by config: whether a group has it */
    int32_t *holders;      /* by original config: 1 + the copy of it that a group has, or 0 */
    lf_interner baselines; /* the baselines' values of the keys */
} search;

static const char *values_of(const search *state, int32_t config)
{
    return lf_config_values(state->answer->catalog, &state->keys, config, state->answer->arena);
}

static void mark_groups(search *state)
{
    const lf_catalog *catalog = state->answer->catalog;
    size_t configs = catalog->configs.rows;
    state->is_held = lf_arena_alloc(state->answer->arena, configs, sizeof(bool));
    state->holders = lf_arena_alloc(state->answer->arena, configs, sizeof(int32_t));
    for (const lf_group *it = state->groups->list.items;
         it < state->groups->list.items + state->groups->list.count; it++) {
        lf_intern_text(&state->baselines, values_of(state, it->configs[it->base]));
        for (size_t i = 0; i < it->count; i++) {
            state->is_held[it->configs[i]] = true;
            state->holders[lf_original_config(catalog, it->configs[i])] = it->configs[i] + 1;
        }
    }
}

/* Marks the runs that meet the conditions of --where, ignoring any condition on a key that is
 * compared by. */
static const bool *choose_across_keys(const search *state)
{
    const lf_query *query = state->answer->query;
    bool *chosen = lf_arena_alloc(state->answer->arena, query->stored->runs.rows, sizeof *chosen);
    memset(chosen, true, query->stored->runs.rows);
    for (size_t i = 0; i < query->conditions.count; i++) {
        const char *key = lf_condition_key(query->conditions.items[i], state->answer->arena);
        bool is_compared_by = false;
        for (size_t k = 0; k < state->keys.count; k++)
            is_compared_by |= lf_same(state->keys.keys[k], key);
        if (!is_compared_by && !lf_apply_condition(query->stored, query->conditions.items[i],
                                                   chosen, state->answer->error))
            return NULL;
    }
    return chosen;
}

static const char *leave_out(const search *state, int32_t config)
{
    const char *hint = lf_hint_to_leave_out(state->answer, &config, 1, state->is_held);
    return hint ? hint : "a --where that chooses the others";
}

/* Whether a copy seems to stand for a run that was never made. Reports of several runs repeat the
 * runs that they were made from under other names, and such copies are harmless. */
static bool is_meant_as_another_run(const search *state, int32_t copy, int32_t holder)
{
    const lf_catalog *catalog = state->answer->catalog;
    if (state->is_by_keys)
        return *values_of(state, copy) &&
               !lf_same(values_of(state, copy), values_of(state, holder));
    return lf_is_report_of_one_config(catalog, copy) && lf_is_report_of_one_config(catalog, holder);
}

static void tell_of_config(const search *state, int32_t config, bool is_baseline)
{
    const lf_answer *answer = state->answer;
    int32_t holder = state->holders[lf_original_config(answer->catalog, config)] - 1;
    if ((holder >= 0 && !is_meant_as_another_run(state, config, holder)) ||
        !lf_count_unjudged(state->lines))
        return;
    const char *title = lf_config_title(answer, config), *hint = leave_out(state, config);
    if (holder >= 0)
        lf_tell_unjudged(state->lines,
                         "%s is the same run as %s. Run it; or if the copy is meant, add %s.",
                         title, answer->config_names[holder], hint);
    else if (is_baseline)
        lf_tell_unjudged(state->lines,
                         "%s has no run to set against it. Run one; or if it was retired, add %s.",
                         title, hint);
    else
        lf_tell_unjudged(state->lines, "%s has no baseline. Run one; or to leave it out, add %s.",
                         title, hint);
}

static bool find_configs(const search *state)
{
    const lf_catalog *catalog = state->answer->catalog;
    const bool *across_keys = choose_across_keys(state);
    for (int32_t config = 0; across_keys && (size_t)config < catalog->configs.rows; config++) {
        if (state->is_held[config] || lf_is_excluded(catalog, config))
            continue;
        bool is_baseline =
            state->keys.count &&
            lf_intern_find(&state->baselines, lf_span_of(values_of(state, config))) >= 0;
        if (state->answer->query->config_chosen[config] ||
            (is_baseline && across_keys[*lf_config_runs(catalog, config)]))
            tell_of_config(state, config, is_baseline);
    }
    return across_keys != NULL;
}

/* Whether a rejected export has the labels of a baseline. --where need not choose the baselines, so
 * its conditions cannot show that such a run matters. */
static bool is_of_a_baseline(const search *state, const lf_rejections *all, size_t rejection)
{
    const lf_keyed *labels = &all->catalog.labels;
    bool agrees = false;
    for (size_t g = 0; !agrees && g < state->groups->list.count; g++) {
        const lf_group *group = &state->groups->list.items[g];
        int32_t run = *lf_config_runs(state->answer->catalog, group->configs[group->base]);
        agrees = true;
        for (size_t k = 0; agrees && k < labels->count; k++)
            agrees = !*labels->values[k][rejection] || lf_same(labels->keys[k], "repeat") ||
                     lf_same(labels->values[k][rejection], labels->values[k][run]);
    }
    return agrees;
}

static bool find_rejected(const search *state)
{
    lf_rejections all;
    bool read = lf_choose_rejections(state->answer->query, &all, state->answer->error);
    for (size_t run = all.first; read && run < all.catalog.runs.rows; run++)
        if (all.chosen[run] || is_of_a_baseline(state, &all, run))
            lf_tell_rejection(state->lines, &all, run);
    lf_catalog_free(&all.catalog);
    return read;
}

static lf_keys labels_that_differ(const lf_answer *answer, const lf_groups *groups)
{
    const lf_keyed *labels = &answer->catalog->labels;
    bool *differs = lf_arena_alloc(answer->arena, labels->count, sizeof *differs);
    for (const lf_group *it = groups->list.items; it < groups->list.items + groups->list.count;
         it++)
        for (size_t k = 0; k < labels->count; k++)
            for (size_t i = 1; !differs[k] && i < it->count; i++)
                differs[k] =
                    !lf_same(lf_config_value(answer->catalog, labels->values[k], *it->configs),
                             lf_config_value(answer->catalog, labels->values[k], it->configs[i]));
    return lf_choose_labels(answer->catalog, differs, answer->arena);
}

bool lf_find_uncompared(lf_gate_lines *lines, const lf_groups *groups)
{
    search state = {.lines = lines, .answer = lines->answer, .groups = groups};
    if (!lf_keys_of_comparison(lines->answer, groups->list.items, &state.keys))
        return false;
    state.is_by_keys = state.keys.count > 0;
    if (!state.is_by_keys)
        state.keys = labels_that_differ(lines->answer, groups);
    mark_groups(&state);
    bool done = find_rejected(&state) && find_configs(&state);
    lf_interner_free(&state.baselines);
    return done;
}
