#include "draft/requests.h"

#include "analyze/naming/vocabulary.h"
#include "base/words.h"

/* The value of a label that is compared by, for an export whose path leaves it out. */
#define UNSAID "default"

typedef struct {
    const lf_survey *survey;
    lf_labelled *all;
    size_t count;
    lf_arena *arena;
} choosing;

static const char *label_of(const choosing *state, size_t export, const char *key)
{
    return lf_pairs_get(state->all[export].labelling.all, key);
}

/* Whether some app has two values of it. */
static bool varies(const choosing *state, const char *key, bool may_be_unsaid)
{
    const char **firsts =
        lf_arena_alloc(state->arena, state->survey->program_count, sizeof *firsts);
    for (size_t i = 0; i < state->count; i++) {
        const lf_surveyed *export = &state->survey->exports.items[i];
        const char *own = label_of(state, i, key), **first = &firsts[export->program];
        if (export->kind == LF_COMPARE || (!own && !may_be_unsaid))
            continue;
        own = own ? own : UNSAID;
        if (*first && !lf_same(*first, own))
            return true;
        *first = own;
    }
    return false;
}

static void choose_scaling(const choosing *state, lf_drafted_requests *requests)
{
    static const char *const counts[] = {"nodes", "workers", "processes", "threads"};
    for (size_t k = 0; k < LF_COUNT(counts); k++)
        if (varies(state, counts[k], false))
            requests->over = requests->over ? "workers" : counts[k];
    requests->weak = requests->over;
    for (size_t i = 0; requests->over && i < state->count; i++) {
        const lf_surveyed *export = &state->survey->exports.items[i];
        /* The request replaces the series that such a report is by itself. */
        if (export->kind == LF_SCALABILITY && !lf_same(requests->over, "nodes"))
            requests->over = "workers";
        requests->weak &= lf_contains(lf_span_of(export->path), "weak");
    }
}

/* The lower, the likelier to be what the study is about. -1 for a label that sets the work to be
 * done or the means for it: across those, nothing is like with like. */
static int rank_of(const char *key)
{
    static const char *const conditions[] = {"app",     "repeat",    "size",    "workload",
                                             "threads", "processes", "workers", "nodes"};
    static const char *const choices[] = {"variant", "version", "commit", "compiler", "flags",
                                          "mpi",     "memory",  "",       "machine",  "date"};
    lf_span stem = {key, strcspn(key, "0123456789")};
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

static bool has_label(const choosing *state, const char *key)
{
    for (size_t i = 0; i < state->count; i++)
        if (label_of(state, i, key))
            return true;
    return false;
}

/* A parallel variant is set against a serial one only if the workers are among what is compared.
 * Each export must then be one config, whose workers are known here. */
static bool can_compare_by_workers(const choosing *state)
{
    for (size_t i = 0; i < state->count; i++) {
        const lf_surveyed *export = &state->survey->exports.items[i];
        if (export->kind != LF_COMPARE && (export->kind != LF_SINGLE || export->workers < 1))
            return false;
    }
    return !has_label(state, "repeat") && !has_label(state, "workers") &&
           !has_label(state, "processes") && !has_label(state, "threads");
}

static size_t list_choices(const choosing *state, const char ***keys)
{
    lf_interner seen = {0};
    for (size_t i = 0; i < state->count; i++)
        for (size_t k = 0; k < state->all[i].labelling.all.count; k++)
            lf_intern_text(&seen, state->all[i].labelling.all.items[k].key);
    size_t count = 0;
    *keys = lf_arena_alloc(state->arena, seen.keys.count + 1, sizeof **keys);
    for (size_t k = 0; k < seen.keys.count; k++)
        if (rank_of(seen.keys.items[k].data) >= 0 && varies(state, seen.keys.items[k].data, true))
            (*keys)[count++] = lf_arena_span(state->arena, seen.keys.items[k]);
    lf_sort(*keys, count, sizeof **keys, by_rank);
    if (count && can_compare_by_workers(state))
        (*keys)[count++] = "workers";
    lf_interner_free(&seen);
    return count;
}

/* A comparison that could be asked for, and how many exports would be in it. */
typedef struct {
    const char **by, **baseline;
    size_t by_count, covered;
    const char *date; /* of a run of the baseline, or "" */
} proposal;

static bool is_among(const char *key, const proposal *it)
{
    for (size_t k = 0; k < it->by_count; k++)
        if (lf_same(key, it->by[k]))
            return true;
    return false;
}

/* The exports of a program are compared if any of them has one of the labels. */
static bool *find_compared(const choosing *state, const proposal *it)
{
    const lf_surveyed *exports = state->survey->exports.items;
    bool *programs = lf_arena_alloc(state->arena, state->survey->program_count, sizeof(bool));
    bool *compared = lf_arena_alloc(state->arena, state->count, sizeof(bool));
    for (size_t i = 0; i < state->count; i++)
        for (size_t k = 0; k < it->by_count; k++)
            programs[exports[i].program] |= label_of(state, i, it->by[k]) != NULL;
    for (size_t i = 0; i < state->count; i++)
        compared[i] = programs[exports[i].program] && exports[i].kind != LF_COMPARE;
    return compared;
}

/* What `aggregate` keeps apart: the app, and the labels that are not left out here. */
static lf_span group_of(const choosing *state, size_t export, const proposal *without,
                        lf_buffer *key)
{
    lf_pairs labels = state->all[export].labelling.all;
    key->size = 0;
    lf_pack_text(key, state->all[export].app);
    for (size_t k = 0; k < labels.count; k++)
        if (!is_among(labels.items[k].key, without) && !lf_same(labels.items[k].key, "repeat")) {
            lf_pack_text(key, labels.items[k].key);
            lf_pack_text(key, labels.items[k].value);
        }
    return lf_buffer_span(key);
}

/* The same, with the counts that a report states, which become labels too. */
static lf_span comparison_of(const choosing *state, size_t export, const proposal *it,
                             lf_buffer *key)
{
    const lf_surveyed_run *run = state->survey->exports.items[export].runs;
    (void)group_of(state, export, it, key);
    if (!is_among("workers", it))
        lf_buffer_format(key, "%d %d", label_of(state, export, "processes") ? 0 : run->processes,
                         label_of(state, export, "threads") ? 0 : run->threads);
    return lf_buffer_span(key);
}

static const char **values_of(const choosing *state, size_t export, const proposal *it)
{
    const char **values = lf_arena_alloc(state->arena, it->by_count, sizeof *values);
    for (size_t k = 0; k < it->by_count; k++) {
        values[k] = label_of(state, export, it->by[k]);
        if (lf_same(it->by[k], "workers"))
            values[k] =
                lf_arena_format(state->arena, "%d", state->survey->exports.items[export].workers);
        values[k] = values[k] ? values[k] : UNSAID;
    }
    return values;
}

static bool is_named(const proposal *it)
{
    for (size_t k = 0; it->baseline && k < it->by_count; k++)
        if (lf_claim_of(it->baseline[k]) == LF_NAMED_BASELINE)
            return true;
    return false;
}

/* Version 1.9 comes before 1.10, and hashes have no order of their own. */
static int order_of_baselines(const proposal *a, const proposal *b, size_t k)
{
    if (lf_same(a->by[k], "commit") && !lf_same(a->date, b->date))
        return strcmp(a->date, b->date);
    return (rank_of(a->by[k]) == rank_of("version") ? lf_natural_order : lf_value_order)(
        a->baseline[k], b->baseline[k]);
}

static bool is_better_baseline(const proposal *a, const proposal *b)
{
    if (!a->covered || !b->covered)
        return a->covered;
    if (is_named(a) != is_named(b))
        return is_named(a);
    if (a->covered != b->covered)
        return a->covered > b->covered;
    for (size_t k = 0; k < a->by_count; k++) {
        int order = LF_ORDER(lf_claim_of(b->baseline[k]), lf_claim_of(a->baseline[k]));
        order = order ? order : order_of_baselines(a, b, k);
        if (order)
            return order < 0;
    }
    return false;
}

/* Commas part the values of a baseline that has several. */
static bool can_be_listed(const proposal *it)
{
    for (size_t k = 0; it->by_count > 1 && k < it->by_count; k++)
        if (strchr(it->baseline[k], ','))
            return false;
    return true;
}

typedef struct {
    size_t exports, choices;
} group;

static proposal propose(const choosing *state, const char **by, size_t by_count)
{
    proposal any = {.by = by, .by_count = by_count}, best = any;
    const bool *compared = find_compared(state, &any);
    group *groups = lf_zalloc(state->count, sizeof *groups);
    proposal *choices = lf_zalloc(state->count, sizeof *choices);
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
        choices[choice] = (proposal){by, values, by_count, 0,
                                     lf_surveyed_fact(&state->survey->exports.items[i], "date")};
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
    for (size_t c = 0; c < choice_keys.keys.count; c++)
        if (can_be_listed(&choices[c]) && is_better_baseline(&choices[c], &best))
            best = choices[c];
    free(groups);
    free(choices);
    lf_buffer_free(&key);
    lf_interner_free(&group_keys);
    lf_interner_free(&choice_keys);
    lf_interner_free(&pairs);
    /* Unrelated studies have no baseline in common. */
    return 2 * best.covered > any.covered || (is_named(&best) && state->survey->program_count == 1)
               ? best
               : any;
}

/* The fewest labels that bring in nearly all the exports that more of them would. */
static proposal choose_comparison(const choosing *state)
{
    const double nearly_all = 0.8;
    const char **keys;
    size_t count = list_choices(state, &keys), most = 0;
    proposal *proposals = lf_arena_alloc(state->arena, count, sizeof *proposals);
    for (size_t k = 0; k < count; k++) {
        proposals[k] = propose(state, keys, k + 1);
        most = LF_MAX(most, proposals[k].covered);
    }
    /* An original that none of the others can be set against calls for more labels. */
    for (int needs_name = 1; most && needs_name >= 0; needs_name--)
        for (size_t k = 0; k < count; k++)
            if ((double)proposals[k].covered >= nearly_all * (double)most &&
                (!needs_name || is_named(&proposals[k])))
                return proposals[k];
    if (!varies(state, "size", false) && !varies(state, "workload", false))
        return (proposal){0};
    /* With no request at all, every size would be judged against the earliest. */
    keys[0] = count ? keys[0] : "workers";
    return (proposal){.by = keys, .by_count = 1};
}

static bool runs_differ(const lf_surveyed *export)
{
    for (size_t a = 0; a < export->run_count; a++)
        for (size_t b = 0; b < a; b++)
            if (export->runs[a].processes == export->runs[b].processes &&
                export->runs[a].threads == export->runs[b].threads)
                return false;
    return true;
}

static void tell_runs_apart(const choosing *state, size_t number)
{
    const lf_surveyed *export = &state->survey->exports.items[number];
    if (export->kind != LF_COMPARE && (export->kind != LF_SCALABILITY || runs_differ(export)))
        return;
    lf_labelling *labelling = &state->all[number].labelling;
    for (size_t r = 0; r < export->run_count; r++) {
        lf_run_labels own = {.run = export->runs[r].name};
        lf_pairs_set(&own.labels, state->arena, "run", own.run);
        lf_labelling_merge(labelling, state->arena, &(lf_labelling){.runs = &own, .run_count = 1});
    }
}

/* `aggregate` keeps one of the two, if their labels are the same. */
static bool is_same_run(const lf_surveyed *a, const lf_surveyed *b)
{
    const char *date = lf_surveyed_fact(a, "date");
    return lf_same(a->hash, b->hash) || (*date && lf_same(date, lf_surveyed_fact(b, "date")) &&
                                         !islessgreater(a->time_s, b->time_s));
}

/* As when O3 lies beside 03. */
static void tell_exports_apart(const choosing *state)
{
    const lf_surveyed *exports = state->survey->exports.items;
    size_t *firsts = lf_alloc(state->count, sizeof *firsts);
    size_t *copies = lf_zalloc(state->count, sizeof *copies);
    lf_interner seen = {0};
    lf_buffer key = {0};
    for (size_t i = 0; i < state->count; i++) {
        size_t known = seen.keys.count;
        size_t own = (size_t)lf_intern(&seen, group_of(state, i, &(proposal){0}, &key));
        if (own == known) {
            firsts[own] = i;
            continue;
        }
        const char *repeat = label_of(state, i, "repeat");
        const char *other = label_of(state, firsts[own], "repeat");
        if (repeat ? !other : other || !is_same_run(&exports[firsts[own]], &exports[i]))
            lf_pairs_set(&state->all[i].labelling.all, state->arena, "copy",
                         lf_arena_format(state->arena, "%zu", ++copies[own] + 1));
    }
    free(firsts);
    free(copies);
    lf_buffer_free(&key);
    lf_interner_free(&seen);
}

lf_drafted_requests lf_choose_requests(const lf_survey *survey, lf_labelled *labelled,
                                       lf_arena *arena)
{
    const choosing state = {survey, labelled, survey->exports.count, arena};
    proposal chosen = choose_comparison(&state);
    lf_drafted_requests requests = {
        .by = chosen.by, .baseline = chosen.baseline, .by_count = chosen.by_count};
    choose_scaling(&state, &requests);
    if (!requests.over && !requests.by_count)
        return requests;
    const bool *compared = find_compared(&state, &chosen);
    for (size_t i = 0; i < state.count; i++) {
        for (size_t k = 0; compared[i] && k < chosen.by_count; k++)
            if (!label_of(&state, i, chosen.by[k]) && !lf_same(chosen.by[k], "workers"))
                lf_pairs_set(&labelled[i].labelling.all, arena, chosen.by[k], UNSAID);
        if (requests.over || is_among("workers", &chosen) || compared[i])
            tell_runs_apart(&state, i);
    }
    tell_exports_apart(&state);
    return requests;
}
