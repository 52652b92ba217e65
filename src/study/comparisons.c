#include "study/candidates.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "study/baselines.h"
#include "study/copies.h"
#include "study/names.h"
#include "study/order.h"
#include "study/pairing.h"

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

/* Reports an unknown baseline, and lists the first few values that would have been valid. */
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

static bool has_values(const lf_group_member *member, const lf_axes *values)
{
    for (size_t i = 0; i < values->count; i++)
        if (!lf_same(member->values[i], values->keys[i]))
            return false;
    return true;
}

/* Marks the members that have the values of `baseline`. Returns whether there are any. */
static bool mark_named_baselines(lf_group_candidate *candidate, const lf_axes *baseline)
{
    bool found = false;
    for (size_t i = 0; i < candidate->members.count; i++)
        found |= candidate->members.items[i].is_baseline =
            has_values(&candidate->members.items[i], baseline);
    return found;
}

static int match_score(const lf_group_member *member, size_t count)
{
    int claim = 0;
    bool has_value = false;
    for (size_t i = 0; member->values[i]; i++) {
        claim += lf_baseline_claim(member->values[i]);
        has_value |= *member->values[i] != '\0';
    }
    /* A member with no value, such as a serial build compared by `threads`, is the last choice of
     * baseline if there are two other members to compare. */
    return has_value || count < 3 ? claim : -1;
}

/* Marks the members that have the values of the default baseline. If all members have the same
 * values, marks none and returns false. */
static bool mark_default_among(lf_group_member *members, size_t count)
{
    const lf_group_member *best = members;
    int highest = match_score(best, count);
    bool differ = false;
    for (const lf_group_member *it = members + 1; it < members + count; it++) {
        int order = lf_values_order(it, best), claim = order ? match_score(it, count) : highest;
        differ |= order != 0;
        if (claim > highest || (claim == highest && order < 0)) {
            best = it;
            highest = claim;
        }
    }
    for (lf_group_member *it = members; differ && it < members + count; it++)
        it->is_baseline = !lf_values_order(it, best);
    return differ;
}

/* Marks a default baseline in each cohort. If no cohort has two values to compare, marks one for
 * the whole candidate, whose pairs are then `unlike`. */
static void mark_default_baselines(lf_group_candidate *candidate)
{
    bool found = false;
    for (size_t first = 0, end; first < candidate->members.count; first = end) {
        end = lf_cohort_end(candidate, first);
        found |= mark_default_among(candidate->members.items + first, end - first);
    }
    if (!found)
        (void)mark_default_among(candidate->members.items, candidate->members.count);
}

/* Configs that cannot be told apart are an error only when comparing by a label or the workers.
 * Different configs may well have equal facts. */
static bool has_label_among(const lf_catalog *catalog, const lf_axes *axes)
{
    for (size_t i = 0; i < axes->count; i++)
        if (lf_same(axes->keys[i], "workers") || lf_keyed_column(&catalog->labels, axes->keys[i]))
            return true;
    return false;
}

/* Likewise where the labels may only be facts that a program declared; see declared.h. */
static bool may_be_labelled_by_facts(const lf_catalog *catalog, const lf_group_candidate *candidate)
{
    const int32_t run = *lf_config_runs(catalog, candidate->members.items->config);
    return catalog->runs.has_regions[run] && !*lf_label_or_fact(catalog, "repeat", run);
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
    lf_keys shared;
    if (!lf_collect_group_candidates(catalog, &axes, &groups->arena, candidates, &shared, error))
        return false;
    const lf_cohorts *cohorts = lf_cohorts_across(catalog, lf_varied_along(request->by));
    bool found = false;
    for (size_t i = 0; i < candidates->count; i++) {
        lf_group_candidate *candidate = &candidates->items[i];
        lf_sort_by_cohort(cohorts, candidate);
        bool lacks_baseline = request->baseline && !mark_named_baselines(candidate, &baseline);
        if (!request->baseline)
            mark_default_baselines(candidate);
        found |= !lacks_baseline;
        if (!lf_candidate_is_chosen(candidate, chosen))
            continue;
        if (has_label_among(catalog, &axes) && !may_be_labelled_by_facts(catalog, candidate) &&
            !lf_settle_clashes(catalog, candidate, chosen, error))
            return false;
        if (lacks_baseline)
            LF_PUSH(groups->warnings,
                    lf_arena_format(&groups->arena, "%s (%s) is not compared: it has no %s=%s",
                                    catalog->configs.app[candidate->members.items[0].config],
                                    candidate->name, request->by, request->baseline));
        else
            lf_pair_with_baselines(catalog, candidate, &shared, request->by, chosen, groups);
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
        if (lf_is_excluded(catalog, config) ||
            (only_single && !lf_is_report_of_one_config(catalog, config)))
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
        bool has_baseline = false;
        for (size_t m = 0; m < candidate->members.count; m++) {
            int32_t config = candidate->members.items[m].config;
            has_baseline |= candidate->members.items[m].is_baseline = called[config];
            if (!called[config] && (!chosen || chosen[config]))
                lf_intern_text(&others, catalog->configs.name[config]);
        }
        found |= has_baseline;
        lf_sort_by_cohort(lf_cohorts_across(catalog, 0), candidate);
        if (has_baseline)
            lf_pair_with_baselines(catalog, candidate, &(lf_keys){0}, "", chosen, groups);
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

/* Sorts the members by cohort and then by date, with the undated last. Ties go by the order of
 * their paths, which `ranks` gives. */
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
    lf_sort_by_cohort(lf_cohorts_across(catalog, 0), candidate);
}

/* Returns the earliest of the members that are named most like a baseline; they are in order of
 * date. If it is a copy of another member, returns that original instead. */
static int32_t default_config(const lf_catalog *catalog, const lf_group_candidate *candidate)
{
    const lf_group_member *members = candidate->members.items;
    int32_t best = members->config;
    int highest = 0;
    for (size_t i = 0; i < candidate->members.count; i++) {
        int claim = lf_baseline_claim(lf_base_name(catalog->configs.name[members[i].config]));
        if (claim > highest) {
            best = members[i].config;
            highest = claim;
        }
    }
    for (size_t i = 0; i < candidate->members.count; i++)
        if (members[i].config == lf_original_config(catalog, best))
            return members[i].config;
    return best;
}

static void by_default(const lf_catalog *catalog, const bool *chosen,
                       lf_group_candidates *candidates, lf_groups *groups)
{
    const int32_t *listed = lf_list_runs(catalog, &groups->arena);
    int32_t *ranks = lf_arena_alloc(&groups->arena, catalog->runs.rows, sizeof *ranks);
    for (size_t i = 0; i < catalog->runs.rows; i++)
        ranks[listed[i]] = (int32_t)i;
    collect_apps(catalog, true, candidates);
    size_t apps = candidates->count;
    for (lf_group_candidate *app = candidates->items; app < candidates->items + apps; app++) {
        order_by_date(catalog, ranks, &groups->arena, app);
        for (size_t first = 0, end; first < app->members.count; first = end) {
            end = lf_cohort_end(app, first);
            lf_group_candidate own = {
                .name = app->name,
                .members = {.items = app->members.items + first, .count = end - first}};
            own.base_config = default_config(catalog, &own);
            lf_add_group(catalog, &own, "", chosen, groups);
        }
    }
    lf_collect_exports(catalog, false, &groups->arena, candidates);
    for (size_t i = apps; i < candidates->count; i++)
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
