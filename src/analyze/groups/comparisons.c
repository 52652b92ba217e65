#include "analyze/groups/candidates.h"

#include "analyze/groups/copies.h"
#include "analyze/groups/order.h"
#include "analyze/naming/short_names.h"
#include "base/buffer.h"
#include "base/intern.h"

static int by_values(const void *a, const void *b)
{
    const lf_group_member *x = a, *y = b;
    int order = lf_values_order(x, y);
    return order ? order : LF_ORDER(x->config, y->config);
}

/* Splits at commas into at most `most` words, followed by NULL. */
static lf_axes split(lf_arena *arena, const char *list, size_t most)
{
    lf_axes words = {lf_arena_alloc(arena, strlen(list) + 2, sizeof(const char *)), 0, true};
    for (bool more = true; more;) {
        size_t size = words.count + 1 == most ? strlen(list) : strcspn(list, ",");
        words.keys[words.count++] = lf_arena_span(arena, (lf_span){list, size});
        more = list[size];
        list += size + more;
    }
    return words;
}

/* Fails with the first of the values that the baseline could have been. */
static bool unknown_baseline(const char *baseline, const char *what, const lf_interner *choices,
                             lf_error *error)
{
    enum { SHOWN = 20 };
    lf_buffer list = {0};
    for (size_t i = 0; i < LF_MIN(choices->keys.count, (size_t)SHOWN); i++)
        lf_buffer_format(&list, "%s%s", i ? "; " : "", choices->keys.items[i].data);
    lf_error_set(error, LF_EXIT_USAGE, "the baseline '%s' is no config's %s; there are: %s%s",
                 baseline, what, list.size ? lf_buffer_text(&list) : "none",
                 choices->keys.count > SHOWN ? "; ..." : "");
    lf_buffer_free(&list);
    return false;
}

static bool unknown_values(const lf_comparison_request *request,
                           const lf_group_candidates *candidates, lf_error *error)
{
    lf_interner choices = {0};
    lf_buffer text = {0};
    for (size_t d = 0; d < candidates->count; d++)
        for (size_t m = 0; m < candidates->items[d].members.count; m++) {
            const char *const *values = candidates->items[d].members.items[m].values;
            text.size = 0;
            for (size_t i = 0; values[i]; i++)
                lf_buffer_format(&text, "%s%s", i ? "," : "", values[i]);
            lf_intern(&choices, lf_buffer_span(&text));
        }
    unknown_baseline(request->baseline, request->by, &choices, error);
    lf_buffer_free(&text);
    lf_interner_free(&choices);
    return false;
}

/* A guest is the baseline by default only if there is nothing else to compare. */
static int32_t default_baseline(const lf_group_candidate *candidate)
{
    const lf_group_member *members = candidate->members.items;
    size_t own = 0;
    for (size_t i = 0; i < candidate->members.count; i++)
        own += !members[i].is_guest;
    for (size_t i = 0; i < candidate->members.count; i++)
        if (members[i].is_guest == (own < 2))
            return members[i].config;
    return members[0].config;
}

/* Sets the base of a sorted candidate, or returns false if it lacks the baseline. */
static bool find_baseline(lf_group_candidate *candidate, const lf_axes *baseline)
{
    candidate->base_config = baseline->count ? -1 : default_baseline(candidate);
    for (size_t i = 0; candidate->base_config < 0 && i < candidate->members.count; i++) {
        const lf_group_member *member = &candidate->members.items[i];
        size_t equal = 0;
        while (equal < baseline->count && lf_same(member->values[equal], baseline->keys[equal]))
            equal++;
        candidate->base_config = equal == baseline->count ? member->config : -1;
    }
    return candidate->base_config >= 0;
}

static bool clash(const lf_catalog *catalog, const lf_group_member *a, const lf_group_member *b)
{
    (void)catalog;
    for (size_t i = 0; a->values[i]; i++)
        if (!lf_same(a->values[i], b->values[i]))
            return false;
    return true;
}

static bool by_labels(const lf_catalog *catalog, const lf_comparison_request *request,
                      const bool *chosen, lf_group_candidates *candidates, lf_groups *groups,
                      lf_error *error)
{
    lf_axes axes = split(&groups->arena, request->by, SIZE_MAX), baseline = {0};
    if (request->baseline)
        baseline = split(&groups->arena, request->baseline, axes.count == 1 ? 1 : SIZE_MAX);
    if (request->baseline && baseline.count != axes.count)
        return LF_MISUSE(error, "the baseline '%s' needs one value for each of %s",
                         request->baseline, request->by);
    if (!lf_collect_group_candidates(catalog, &axes, &groups->arena, candidates, error))
        return false;

    lf_bridge_layouts(catalog, &axes, candidates);
    bool found = false;
    for (size_t i = 0; i < candidates->count; i++) {
        lf_group_candidate *candidate = &candidates->items[i];
        if (!candidate->members.count)
            continue;
        LF_SORT(candidate->members, by_values);
        bool has_baseline = find_baseline(candidate, &baseline);
        found |= has_baseline;
        if (!lf_candidate_is_chosen(candidate, chosen))
            continue;
        if (!lf_settle_clashes(catalog, candidate, clash, true, chosen, error))
            return false;
        if (has_baseline)
            lf_add_group(catalog, candidate, request->by, chosen, groups);
        else if (!candidate->is_lent)
            LF_PUSH(groups->warnings,
                    lf_arena_format(&groups->arena, "%s (%s) is not compared: it has no %s=%s",
                                    catalog->configs.app[candidate->members.items[0].config],
                                    candidate->name, request->by, request->baseline));
    }
    return found || !request->baseline || unknown_values(request, candidates, error);
}

/* A candidate for each app, of all its configs or only of those from single-run exports. */
static void collect_apps(const lf_catalog *catalog, bool only_single,
                         lf_group_candidates *candidates)
{
    lf_interner apps = {0};
    size_t first = candidates->count;
    LF_RESERVE(*candidates, first + 1);
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++) {
        int8_t kind = catalog->exports.kind[catalog->runs.export[*lf_config_runs(catalog, config)]];
        if (lf_is_excluded(catalog, config) ||
            (only_single && kind != LF_SINGLE && kind != LF_STABILITY))
            continue;
        const char *app = catalog->configs.app[config];
        size_t number = first + (size_t)lf_intern(&apps, lf_span_of(app));
        if (number == candidates->count)
            LF_PUSH(*candidates, (lf_group_candidate){.name = app, .base_config = -1});
        LF_PUSH(candidates->items[number].members, lf_group_member_of(catalog, config));
    }
    lf_interner_free(&apps);
}

static bool ends_one_at_most(const lf_catalog *catalog, const char *end, lf_error *error)
{
    const char *first = NULL;
    for (size_t config = 0; config < catalog->configs.rows; config++) {
        const char *name = catalog->configs.name[config];
        if (!lf_is_end_of(name, end))
            continue;
        if (first && !lf_same(first, name))
            return LF_MISUSE(error, "the baseline '%s' could be %s or %s; give more of its name",
                             end, first, name);
        first = name;
    }
    return true;
}

static bool by_config_name(const lf_catalog *catalog, const char *name, const bool *chosen,
                           lf_group_candidates *candidates, lf_groups *groups, lf_error *error)
{
    lf_interner others = {0};
    bool found = false;
    const bool *called = lf_configs_called(catalog, chosen, name, &groups->arena);
    collect_apps(catalog, false, candidates);
    for (size_t d = 0; d < candidates->count; d++) {
        lf_group_candidate *candidate = &candidates->items[d];
        for (size_t m = 0; m < candidate->members.count; m++) {
            int32_t config = candidate->members.items[m].config;
            if (called[config])
                candidate->base_config = config;
            else if (!chosen || chosen[config])
                lf_intern_text(&others, catalog->configs.name[config]);
        }
        found |= candidate->base_config >= 0;
        if (candidate->base_config >= 0)
            lf_add_group(catalog, candidate, "", chosen, groups);
        else if (candidate->members.count > 1 && lf_candidate_is_chosen(candidate, chosen))
            LF_PUSH(groups->warnings,
                    lf_arena_format(&groups->arena, "%s is not compared: it has no config %s",
                                    candidate->name, name));
    }
    if (!found && ends_one_at_most(catalog, name, error))
        unknown_baseline(name, "name", &others, error);
    lf_interner_free(&others);
    return found;
}

/* The order of the paths decides among runs of one date, and among those with none, which come
 * last. The first is the baseline, or its original if it is a copy. */
static void order_by_date(const lf_catalog *catalog, const int32_t *ranks, lf_arena *arena,
                          lf_group_candidate *candidate)
{
    const char *const *dates = lf_keyed_column(&catalog->facts, "date");
    for (size_t i = 0; i < candidate->members.count; i++) {
        lf_group_member *member = &candidate->members.items[i];
        const char **values = lf_arena_alloc(arena, 3, sizeof *values);
        int32_t run = *lf_config_runs(catalog, member->config);
        values[0] = dates && *dates[run] ? dates[run] : "never";
        values[1] = lf_arena_format(arena, "%d", ranks[run]);
        member->values = member->texts = values;
    }
    LF_SORT(candidate->members, by_values);
    int32_t first = candidate->members.items[0].config;
    candidate->base_config = first;
    for (size_t i = 0; i < candidate->members.count; i++)
        if (candidate->members.items[i].config == lf_original_config(catalog, first))
            candidate->base_config = candidate->members.items[i].config;
}

static void by_default(const lf_catalog *catalog, const bool *chosen,
                       lf_group_candidates *candidates, lf_groups *groups)
{
    const int32_t *listed = lf_list_runs(catalog, &groups->arena);
    int32_t *ranks = lf_arena_alloc(&groups->arena, catalog->runs.rows, sizeof *ranks);
    for (size_t i = 0; i < catalog->runs.rows; i++)
        ranks[listed[i]] = (int32_t)i;
    collect_apps(catalog, true, candidates);
    for (size_t i = 0; i < candidates->count; i++)
        order_by_date(catalog, ranks, &groups->arena, &candidates->items[i]);
    lf_collect_exports(catalog, false, &groups->arena, candidates);
    for (size_t i = 0; i < candidates->count; i++)
        lf_add_group(catalog, &candidates->items[i], "", chosen, groups);
}

bool lf_find_comparisons(const lf_catalog *catalog, const lf_comparison_request *request,
                         const bool *chosen, lf_groups *groups, lf_error *error)
{
    lf_group_candidates candidates = {0};
    bool ok = true;
    if (request->by)
        ok = by_labels(catalog, request, chosen, &candidates, groups, error);
    else if (request->baseline)
        ok = by_config_name(catalog, request->baseline, chosen, &candidates, groups, error);
    else
        by_default(catalog, chosen, &candidates, groups);
    lf_drop_repeated(catalog, LF_PAIRS_WITH_BASE, groups, 0);
    lf_finish_groups(&candidates, groups);
    return ok;
}
