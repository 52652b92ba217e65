#include "init/requests.h"

#include "base/words.h"
#include "init/preview.h"
#include "init/repeats.h"
#include "study/baselines.h"
#include "study/vocabulary.h"

typedef LF_VECTOR(const char *) key_list;

/* Whether a label gives the circumstances of a run. Any other is a choice: one of the ways to do
 * the same work, which are worth comparing. */
static bool is_condition(const char *key)
{
    return lf_is_among("app repeat size workload machine study nodes ppn date job side",
                       lf_span_of(key)) ||
           lf_is_layout_key(key);
}

/* Orders the keys of `by`. If names do not decide the default baseline, earlier keys do. */
static int by_rank(const void *a, const void *b)
{
    static const char order[] = " variant variant2 version commit model language compiler flags ";
    const char *keys[] = {*(const char *const *)a, *(const char *const *)b};
    size_t ranks[2];
    for (size_t i = 0; i < LF_COUNT(keys); i++) {
        const char *found = lf_is_among(order, lf_span_of(keys[i])) ? strstr(order, keys[i]) : NULL;
        ranks[i] = found ? (size_t)(found - order) : sizeof order;
    }
    return ranks[0] != ranks[1] ? LF_ORDER(ranks[0], ranks[1]) : strcmp(keys[0], keys[1]);
}

/* Returns the keys of all choices that some export has; or if there are none, `date` or `job`. */
static key_list find_choices(const lf_survey *survey, const lf_labelled *labelled, lf_arena *arena)
{
    lf_interner seen = {0};
    key_list choices = {0};
    const char *stamp = NULL;
    for (size_t i = 0; i < survey->exports.count; i++) {
        const lf_pairs labels = labelled[i].labelling.all;
        for (const lf_pair *it = labels.items; it < labels.items + labels.count; it++) {
            if (lf_same(it->key, "date") || lf_same(it->key, "job"))
                stamp = it->key;
            if (!is_condition(it->key) &&
                (size_t)lf_intern(&seen, lf_span_of(it->key)) == choices.count)
                LF_PUSH(choices, lf_arena_text(arena, it->key));
        }
    }
    if (!choices.count && stamp)
        LF_PUSH(choices, stamp);
    LF_SORT(choices, by_rank);
    lf_interner_free(&seen);
    return choices;
}

/* If a path lacks a choice that others of its program have, it gets the value "default". A missing
 * compiler is unknown rather than a default, so it is filled in only if the export would otherwise
 * be in no comparison. */
static void fill_in_defaults(const lf_survey *survey, lf_labelled *labelled, const key_list *by,
                             lf_arena *arena)
{
    lf_interner made = {0}; /* a program and a key */
    for (int is_filling = 0; is_filling < 2; is_filling++)
        for (size_t i = 0; i < survey->exports.count; i++) {
            const lf_pairs labels = labelled[i].labelling.all;
            bool has_choice = false;
            for (size_t k = 0; k < by->count; k++)
                has_choice |= lf_pairs_get(labels, by->items[k]) != NULL;
            for (size_t k = 0; k < by->count; k++) {
                const lf_span key = LF_TUPLE(survey->exports.items[i].program, (int32_t)k);
                if (lf_pairs_get(labels, by->items[k])) {
                    (void)lf_intern(&made, key);
                } else if (is_filling && lf_intern_find(&made, key) >= 0 &&
                           !(has_choice && lf_same(by->items[k], "compiler"))) {
                    lf_set_label(&labelled[i], by->items[k], LF_UNSAID, arena);
                    has_choice = true;
                }
            }
        }
    lf_interner_free(&made);
}

/* Whether some exports differ in nothing but their workers, or repeat the points of a series. The
 * series of one report needs no request. */
static bool has_sweep(const lf_survey *survey, const lf_labelled *labelled)
{
    lf_interner sets = {0};
    lf_buffer key = {0};
    const lf_surveyed **firsts = lf_alloc(survey->exports.count, sizeof(const lf_surveyed *));
    const char **first_counts = lf_alloc(survey->exports.count, sizeof *first_counts);
    bool found = false;
    for (size_t i = 0; !found && i < survey->exports.count; i++) {
        const lf_surveyed *export = &survey->exports.items[i];
        const lf_pairs labels = labelled[i].labelling.all;
        const char *count = "";
        key.size = 0;
        LF_PACK(&key, export->program);
        for (const lf_pair *it = labels.items; it < labels.items + labels.count; it++)
            if (lf_is_layout_key(it->key) || lf_same(it->key, "nodes"))
                count = it->value;
            else if (!lf_same(it->key, "repeat"))
                lf_buffer_format(&key, "%s=%s,", it->key, it->value);
        size_t known = sets.keys.count, number = (size_t)lf_intern(&sets, lf_buffer_span(&key));
        if (number == known) {
            firsts[number] = export;
            first_counts[number] = count;
        } else if (export->kind != LF_COMPARE && firsts[number]->kind != LF_COMPARE) {
            const lf_layout *own = &export->layout, *first = &firsts[number]->layout;
            found = export->kind == LF_SCALABILITY || own->workers != first->workers ||
                    (own->processes == first->processes && !lf_same(count, first_counts[number]));
        }
    }
    free(first_counts);
    free(firsts);
    lf_buffer_free(&key);
    lf_interner_free(&sets);
    return found;
}

/* Chooses the key to scale over: `nodes`, `processes` or `threads` if the paths give just one of
 * them and every export has it; else `workers`. */
static const char *choose_count(const lf_survey *survey, const lf_labelled *labelled)
{
    static const char *const keys[] = {"nodes", "processes", "threads"};
    const char *chosen = NULL;
    for (size_t k = 0; k < LF_COUNT(keys); k++) {
        size_t labelled_so = 0;
        for (size_t i = 0; i < survey->exports.count; i++)
            labelled_so += survey->exports.items[i].kind != LF_SCALABILITY &&
                           lf_pairs_get(labelled[i].labelling.all, keys[k]);
        if (labelled_so && (chosen || labelled_so < survey->exports.count))
            return "workers";
        chosen = labelled_so ? keys[k] : chosen;
    }
    return chosen ? chosen : "workers";
}

static void choose_scaling(const lf_survey *survey, const lf_labelled *labelled,
                           lf_drafted_requests *requests)
{
    if (!has_sweep(survey, labelled))
        return;
    requests->scaling.over = choose_count(survey, labelled);
    size_t weak = 0;
    for (size_t i = 0; i < survey->exports.count; i++) {
        weak += labelled[i].is_weak;
        requests->is_partly_weak |= labelled[i].is_weak && !survey->exports.items[i].is_weak;
    }
    requests->scaling.weak = weak == survey->exports.count;
    requests->is_partly_weak &= !requests->scaling.weak;
}

/* Labels each run with its name, as `run`, in the exports that need that. Returns whether any
 * did. */
static bool name_runs(const lf_survey *survey, lf_labelled *labelled, lf_arena *arena)
{
    bool found = false;
    for (size_t i = 0; i < survey->exports.count; i++) {
        const lf_surveyed *export = &survey->exports.items[i];
        if (!lf_needs_names_of_runs(export))
            continue;
        for (size_t r = 0; r < export->run_count; r++)
            lf_set_run_label(&labelled[i], export->runs[r].name, "run", export->runs[r].name,
                             arena);
        found = true;
    }
    return found;
}

static const char *join(const char *const *texts, size_t count, lf_arena *arena)
{
    const char *text = NULL;
    for (size_t i = 0; i < count; i++)
        text = i ? LF_JOIN(arena, text, ",", texts[i]) : texts[i];
    return text;
}

/* Returns whether the request gives any comparison. */
static bool try_comparing(lf_drafted_requests *requests, const char *by, const char *baseline)
{
    lf_error ignored;
    lf_groups_free(&requests->comparisons);
    requests->compare = (lf_comparison_request){by, baseline};
    return lf_find_comparisons(&requests->catalog, &requests->compare, NULL, &requests->comparisons,
                               &ignored) &&
           requests->comparisons.list.count;
}

/* The values of the default baseline, if every comparison has the same; else NULL. */
static const char *common_baseline(const lf_drafted_requests *requests, const key_list *by,
                                   lf_arena *arena)
{
    const lf_groups *groups = &requests->comparisons;
    const char **values = lf_arena_alloc(arena, by->count, sizeof *values);
    for (size_t k = 0; k < by->count; k++) {
        const char *const *column = lf_keyed_column(&requests->catalog.labels, by->items[k]);
        for (const lf_group *it = groups->list.items; it < groups->list.items + groups->list.count;
             it++) {
            const char *own = lf_config_value(&requests->catalog, column, it->configs[it->base]);
            if (!*own || strchr(own, ',') || (values[k] && !lf_same(values[k], own)))
                return NULL;
            values[k] = own;
        }
    }
    return join(values, by->count, arena);
}

static size_t count_compared(const lf_groups *groups)
{
    size_t count = 0;
    for (size_t g = 0; g < groups->list.count; g++)
        count += groups->list.items[g].count;
    return count;
}

/* Whether to compare by the first key alone. That is so if nearly every build has a version that is
 * named like a baseline, as in {before,after}/{gcc,icx}. Otherwise a cohort has one baseline for
 * all its choices. */
static bool is_first_key_enough(lf_drafted_requests *requests, const key_list *by)
{
    const double nearly_all = 0.9;
    size_t with_all = count_compared(&requests->comparisons);
    if (by->count < 2 || !try_comparing(requests, *by->items, NULL))
        return false;
    const lf_groups *groups = &requests->comparisons;
    const char *const *column = lf_keyed_column(&requests->catalog.labels, *by->items);
    size_t named = 0;
    for (const lf_group *it = groups->list.items; it < groups->list.items + groups->list.count;
         it++)
        if (lf_baseline_claim(lf_config_value(&requests->catalog, column, it->configs[it->base])) >=
            LF_SURE_BASELINE)
            named += it->count;
    return (double)named >= nearly_all * (double)with_all;
}

static void choose_comparison(lf_drafted_requests *requests, key_list *by, lf_arena *arena)
{
    const char *keys = join(by->items, by->count, arena);
    if (!keys || !try_comparing(requests, keys, NULL)) {
        (void)try_comparing(requests, NULL, NULL);
        return;
    }
    by->count = is_first_key_enough(requests, by) ? 1 : by->count;
    keys = join(by->items, by->count, arena);
    (void)try_comparing(requests, keys, NULL); /* these keys gave comparisons above */
    /* Name the baseline in the job if possible, so that it stays when more runs are added. */
    const char *baseline = common_baseline(requests, by, arena);
    if (baseline &&
        (!try_comparing(requests, keys, baseline) || requests->comparisons.warnings.count))
        (void)try_comparing(requests, keys, NULL);
}

/* Exports are paired by their other labels. If that leaves no pair, all are set against one. */
static void compare_sides(lf_drafted_requests *requests, const key_list *others, lf_arena *arena)
{
    if (!try_comparing(requests, "side", "before") && others->count)
        (void)try_comparing(
            requests, LF_JOIN(arena, "side,", join(others->items, others->count, arena)), NULL);
}

void lf_choose_requests(const lf_survey *survey, lf_labelled *labelled, lf_arena *arena,
                        lf_drafted_requests *requests)
{
    key_list by = find_choices(survey, labelled, arena);
    fill_in_defaults(survey, labelled, &by, arena);
    choose_scaling(survey, labelled, requests);
    /* Runs need the label `run` only with a request. Without one, their report is a comparison by
     * itself. */
    if ((by.count || requests->scaling.over || survey->has_sides) &&
        name_runs(survey, labelled, arena))
        LF_PUSH(by, "run");
    lf_preview(survey, labelled, &requests->catalog);
    lf_error ignored;
    if (!lf_find_series(&requests->catalog, &requests->scaling, NULL, &requests->series,
                        &ignored)) {
        lf_groups_free(&requests->series);
        requests->scaling = (lf_series_request){0};
        (void)lf_find_series(&requests->catalog, &requests->scaling, NULL, &requests->series,
                             &ignored);
    }
    if (survey->has_sides)
        compare_sides(requests, &by, arena);
    else
        choose_comparison(requests, &by, arena);
    free(by.items);
}

void lf_drafted_requests_free(lf_drafted_requests *requests)
{
    lf_groups_free(&requests->series);
    lf_groups_free(&requests->comparisons);
    lf_catalog_free(&requests->catalog);
}
