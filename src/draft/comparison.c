#include "draft/comparison.h"

#include "analyze/naming/vocabulary.h"
#include "base/order.h"
#include "base/words.h"

/* The lower, the likelier to be what the study is about. -1 for a label that sets the work to be
 * done or the means for it: across those, nothing is like with like. */
static int rank_of(const char *key)
{
    static const char *const conditions[] = {"app",       "repeat",  "study", "threads",
                                             "processes", "workers", "nodes"};
    static const char *const choices[] = {"variant", "version", "commit", "compiler",
                                          "flags",   "mpi",     "memory", "",
                                          "machine", "date",    "job"};
    lf_span stem = {key, strcspn(key, "0123456789")};
    if (lf_sets_the_work(key))
        return -1;
    if (lf_is_interpreter(key))
        stem = lf_span_of("version");
    for (size_t i = 0; i < LF_COUNT(conditions); i++)
        if (lf_span_is(stem, conditions[i]))
            return -1;
    int others = 0;
    for (int i = 0; i < (int)LF_COUNT(choices); i++) {
        if (lf_span_is(stem, choices[i]))
            return i;
        others = *choices[i] ? others : i;
    }
    return others;
}

static int by_rank(const void *a, const void *b)
{
    const char *x = *(const char *const *)a, *y = *(const char *const *)b;
    return rank_of(x) != rank_of(y) ? LF_ORDER(rank_of(x), rank_of(y)) : lf_natural_order(x, y);
}

static bool has_label(const lf_choosing *state, const char *key)
{
    for (size_t i = 0; i < state->count; i++)
        if (lf_chosen_label(state, i, key))
            return true;
    return false;
}

/* A parallel variant is set against a serial one only if the workers are among what is compared.
 * Each export must then be one config, whose workers are known here. */
static bool can_compare_by_workers(const lf_choosing *state)
{
    for (size_t i = 0; i < state->count; i++) {
        const lf_surveyed *export = &state->survey->exports.items[i];
        if (export->kind != LF_COMPARE && (export->kind != LF_SINGLE || export->workers < 1))
            return false;
    }
    return !has_label(state, "repeat") && !has_label(state, "workers") &&
           !has_label(state, "processes") && !has_label(state, "threads");
}

static size_t list_choices(const lf_choosing *state, const char ***keys)
{
    lf_interner seen = {0};
    for (size_t i = 0; i < state->count; i++)
        for (size_t k = 0; k < state->all[i].labelling.all.count; k++)
            lf_intern_text(&seen, state->all[i].labelling.all.items[k].key);
    size_t count = 0;
    *keys = lf_arena_alloc(state->arena, seen.keys.count + 1, sizeof **keys);
    for (size_t k = 0; k < seen.keys.count; k++)
        if (rank_of(seen.keys.items[k].data) >= 0 &&
            lf_label_varies(state, seen.keys.items[k].data, true))
            (*keys)[count++] = lf_arena_span(state->arena, seen.keys.items[k]);
    lf_sort(*keys, count, sizeof **keys, by_rank);
    if (count && can_compare_by_workers(state))
        (*keys)[count++] = "workers";
    lf_interner_free(&seen);
    return count;
}

bool lf_is_compared_by(const char *key, const lf_proposal *it)
{
    for (size_t k = 0; k < it->by_count; k++)
        if (lf_same(key, it->by[k]))
            return true;
    return false;
}

bool *lf_find_compared(const lf_choosing *state, const lf_proposal *it)
{
    const lf_surveyed *exports = state->survey->exports.items;
    bool *programs = lf_arena_alloc(state->arena, state->survey->program_count, sizeof(bool));
    bool *compared = lf_arena_alloc(state->arena, state->count, sizeof(bool));
    for (size_t i = 0; i < state->count; i++)
        for (size_t k = 0; k < it->by_count; k++)
            programs[exports[i].program] |= lf_chosen_label(state, i, it->by[k]) != NULL;
    for (size_t i = 0; i < state->count; i++)
        compared[i] = programs[exports[i].program] && exports[i].kind != LF_COMPARE;
    return compared;
}

lf_span lf_drafted_group(const lf_choosing *state, size_t export, const lf_proposal *without,
                         lf_buffer *key)
{
    lf_pairs labels = state->all[export].labelling.all;
    key->size = 0;
    lf_pack_text(key, state->all[export].app);
    for (size_t k = 0; k < labels.count; k++)
        if (!lf_is_compared_by(labels.items[k].key, without) &&
            !lf_same(labels.items[k].key, "repeat")) {
            lf_pack_text(key, labels.items[k].key);
            lf_pack_text(key, labels.items[k].value);
        }
    return lf_buffer_span(key);
}

/* The same, with the counts that a report states, which become labels too. */
static lf_span comparison_of(const lf_choosing *state, size_t export, const lf_proposal *it,
                             lf_buffer *key)
{
    const lf_surveyed_run *run = state->survey->exports.items[export].runs;
    (void)lf_drafted_group(state, export, it, key);
    if (!lf_is_compared_by("workers", it))
        lf_buffer_format(key, "%d %d",
                         lf_chosen_label(state, export, "processes") ? 0 : run->processes,
                         lf_chosen_label(state, export, "threads") ? 0 : run->threads);
    return lf_buffer_span(key);
}

static const char **values_of(const lf_choosing *state, size_t export, const lf_proposal *it)
{
    const char **values = lf_arena_alloc(state->arena, it->by_count, sizeof *values);
    for (size_t k = 0; k < it->by_count; k++) {
        values[k] = lf_chosen_label(state, export, it->by[k]);
        if (lf_same(it->by[k], "workers"))
            values[k] =
                lf_arena_format(state->arena, "%d", state->survey->exports.items[export].workers);
        values[k] = values[k] ? values[k] : LF_UNSAID;
    }
    return values;
}

/* `is_rare` is by key. The one folder of a sweep that ends in _old is a leftover, unless most
 * exports can be set against it. */
static bool is_named(const lf_proposal *it, const bool *is_rare, size_t comparable)
{
    for (size_t k = 0; k < it->by_count; k++)
        if (lf_claim_of(it->baseline[k]) == LF_NAMED_BASELINE &&
            (!is_rare[k] || 2 * it->covered > comparable))
            return true;
    return false;
}

static const bool *find_rare(const lf_choosing *state, const lf_proposal *it, const bool *compared)
{
    bool *is_rare = lf_arena_alloc(state->arena, it->by_count, sizeof *is_rare);
    for (size_t k = 0; k < it->by_count; k++) {
        size_t with = 0, without = 0;
        for (size_t i = 0; i < state->count; i++)
            *(lf_chosen_label(state, i, it->by[k]) ? &with : &without) += compared[i];
        is_rare[k] = with < without;
    }
    return is_rare;
}

/* Whether the values say which came first, as v2 and v10 do, and O2 and Ofast. */
static bool have_order(const char *key, const char *a, const char *b)
{
    size_t stem = strcspn(a, "0123456789");
    if (lf_same(key, "commit") || lf_same(key, "date"))
        return false;
    return lf_same(key, "flags") || (stem == strcspn(b, "0123456789") && !strncmp(a, b, stem));
}

/* Version 1.9 comes before 1.10. Of words and hashes, people start with the baseline. */
static int order_of_baselines(const lf_proposal *a, const lf_proposal *b, size_t k)
{
    if (!have_order(a->by[k], a->baseline[k], b->baseline[k]) && *a->date && *b->date &&
        !lf_same(a->date, b->date))
        return strcmp(a->date, b->date);
    const char *const values[] = {a->baseline[k], b->baseline[k]};
    if (lf_same(values[0], values[1]) || !*values[0] || !*values[1])
        return strcmp(values[0], values[1]);
    const char *key = rank_of(a->by[k]) == rank_of("version") ? "version" : a->by[k];
    lf_reading reading = lf_find_ordering(key, values, NULL, 2).reading;
    lf_arena arena = {0};
    int order = lf_value_order(lf_sort_text(&arena, reading, values[0]),
                               lf_sort_text(&arena, reading, values[1]));
    lf_arena_free(&arena);
    return order;
}

static bool is_better_baseline(const lf_proposal *a, const lf_proposal *b)
{
    if (!a->covered || !b->covered)
        return a->covered;
    if (a->is_named != b->is_named)
        return a->is_named;
    if (a->covered != b->covered)
        return a->covered > b->covered;
    for (size_t k = 0; k < a->by_count; k++) {
        int order = LF_ORDER(lf_claim_of(b->baseline[k]), lf_claim_of(a->baseline[k]));
        if (!order && !lf_same(a->baseline[k], b->baseline[k]))
            order = order_of_baselines(a, b, k);
        if (order)
            return order < 0;
    }
    return false;
}

/* Commas part the values of a baseline that has several. */
static bool can_be_listed(const lf_proposal *it)
{
    for (size_t k = 0; it->by_count > 1 && k < it->by_count; k++)
        if (strchr(it->baseline[k], ','))
            return false;
    return true;
}

typedef struct {
    size_t exports, choices;
} group;

static lf_proposal propose(const lf_choosing *state, const char **by, size_t by_count)
{
    lf_proposal any = {.by = by, .by_count = by_count}, best = any;
    const bool *compared = lf_find_compared(state, &any);
    group *groups = lf_zalloc(state->count, sizeof *groups);
    lf_proposal *choices = lf_zalloc(state->count, sizeof *choices);
    lf_interner group_keys = {0}, choice_keys = {0}, pairs = {0};
    lf_buffer key = {0};
    for (size_t i = 0; i < state->count; i++) {
        if (!compared[i])
            continue;
        int32_t own = lf_intern(&group_keys, comparison_of(state, i, &any, &key));
        const char **values = values_of(state, i, &any);
        key.size = 0;
        for (size_t k = 0; k < by_count; k++)
            lf_pack_text(&key, values[k]);
        int32_t choice = lf_intern(&choice_keys, lf_buffer_span(&key));
        const char *date = lf_surveyed_fact(&state->survey->exports.items[i], "date");
        const char *first = choices[choice].date;
        if (!first || !*first || (*date && strcmp(date, first) < 0))
            choices[choice] =
                (lf_proposal){.by = by, .baseline = values, .by_count = by_count, .date = date};
        size_t known = pairs.keys.count;
        groups[own].exports++;
        groups[own].choices += (size_t)lf_intern(&pairs, LF_TUPLE(own, choice)) == known;
    }
    for (size_t p = 0; p < pairs.keys.count; p++) {
        int32_t pair[2];
        memcpy(pair, pairs.keys.items[p].data, sizeof pair);
        choices[pair[1]].covered += groups[pair[0]].choices > 1 ? groups[pair[0]].exports : 0;
    }
    for (size_t g = 0; g < group_keys.keys.count; g++)
        any.covered += groups[g].choices > 1 ? groups[g].exports : 0;
    const bool *is_rare = find_rare(state, &any, compared);
    for (size_t c = 0; c < choice_keys.keys.count; c++) {
        choices[c].is_named = is_named(&choices[c], is_rare, any.covered);
        if (can_be_listed(&choices[c]) && is_better_baseline(&choices[c], &best))
            best = choices[c];
    }
    free(groups);
    free(choices);
    lf_buffer_free(&key);
    lf_interner_free(&group_keys);
    lf_interner_free(&choice_keys);
    lf_interner_free(&pairs);
    /* Unrelated studies have no baseline in common. */
    return 2 * best.covered > any.covered || (best.is_named && state->survey->program_count == 1)
               ? best
               : any;
}

static bool has_lone_runs_to_compare(const lf_choosing *state)
{
    bool *has_one = lf_arena_alloc(state->arena, state->survey->program_count, sizeof *has_one);
    for (size_t i = 0; i < state->count; i++) {
        const lf_surveyed *export = &state->survey->exports.items[i];
        if (export->kind != LF_SINGLE)
            continue;
        if (has_one[export->program])
            return true;
        has_one[export->program] = true;
    }
    return false;
}

lf_proposal lf_choose_comparison(const lf_choosing *state)
{
    const double nearly_all = 0.8;
    const char **keys;
    size_t count = list_choices(state, &keys), most = 0;
    lf_proposal *proposals = lf_arena_alloc(state->arena, count, sizeof *proposals);
    for (size_t k = 0; k < count; k++) {
        proposals[k] = propose(state, keys, k + 1);
        most = LF_MAX(most, proposals[k].covered);
    }
    /* An original that none of the others can be set against calls for more labels. */
    for (int needs_name = 1; most && needs_name >= 0; needs_name--)
        for (size_t k = 0; k < count; k++)
            if ((double)proposals[k].covered >= nearly_all * (double)most &&
                (!needs_name || proposals[k].is_named))
                return proposals[k];
    if (!lf_label_varies(state, "size", false) && !lf_label_varies(state, "workload", false) &&
        !(lf_label_varies(state, "study", false) && has_lone_runs_to_compare(state)))
        return (lf_proposal){0};
    /* With no request at all, every size would be judged against the earliest. */
    keys[0] = count ? keys[0] : "workers";
    return (lf_proposal){.by = keys, .by_count = 1, .is_to_avert = true};
}
