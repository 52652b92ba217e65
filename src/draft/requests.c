#include "draft/requests.h"

#include "analyze/naming/vocabulary.h"
#include "base/order.h"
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

/* As where one node is shared out in several ways between processes and threads. */
static bool has_fixed_workers(const choosing *state)
{
    int32_t *firsts = lf_arena_alloc(state->arena, state->survey->program_count, sizeof *firsts);
    for (size_t i = 0; i < state->count; i++) {
        const lf_surveyed *export = &state->survey->exports.items[i];
        int32_t *first = &firsts[export->program];
        if (export->kind == LF_COMPARE)
            continue;
        if (export->kind == LF_SCALABILITY || export->workers < 1 ||
            (*first && *first != export->workers))
            return false;
        *first = export->workers;
    }
    return true;
}

static void choose_scaling(const choosing *state, lf_drafted_requests *requests)
{
    static const char *const counts[] = {"nodes", "workers", "processes", "threads"};
    for (size_t k = 0; k < LF_COUNT(counts); k++)
        if (varies(state, counts[k], false))
            requests->over = requests->over ? "workers" : counts[k];
    if (varies(state, "processes", false) && varies(state, "threads", false) &&
        has_fixed_workers(state))
        requests->over = NULL;
    size_t weak = 0;
    for (size_t i = 0; requests->over && i < state->count; i++) {
        const lf_surveyed *export = &state->survey->exports.items[i];
        /* The request replaces the series that such a report is by itself. */
        if (export->kind == LF_SCALABILITY && !lf_same(requests->over, "nodes"))
            requests->over = "workers";
        weak += state->all[i].is_weak;
        requests->is_partly_weak |= state->all[i].is_weak && export->kind != LF_SCALABILITY;
    }
    requests->weak = weak == state->count;
    requests->is_partly_weak &= !requests->weak;
}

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
    const char *date; /* of the baseline's first run, or "" */
    bool is_named;    /* as a baseline */
    bool is_to_avert;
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

/* `is_rare` is by key. The one folder of a sweep that ends in _old is a leftover, unless most
 * exports can be set against it. */
static bool is_named(const proposal *it, const bool *is_rare, size_t comparable)
{
    for (size_t k = 0; k < it->by_count; k++)
        if (lf_claim_of(it->baseline[k]) == LF_NAMED_BASELINE &&
            (!is_rare[k] || 2 * it->covered > comparable))
            return true;
    return false;
}

static const bool *find_rare(const choosing *state, const proposal *it, const bool *compared)
{
    bool *is_rare = lf_arena_alloc(state->arena, it->by_count, sizeof *is_rare);
    for (size_t k = 0; k < it->by_count; k++) {
        size_t with = 0, without = 0;
        for (size_t i = 0; i < state->count; i++)
            *(label_of(state, i, it->by[k]) ? &with : &without) += compared[i];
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
static int order_of_baselines(const proposal *a, const proposal *b, size_t k)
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

static bool is_better_baseline(const proposal *a, const proposal *b)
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
        const char *date = lf_surveyed_fact(&state->survey->exports.items[i], "date");
        const char *first = choices[choice].date;
        if (!first || !*first || (*date && strcmp(date, first) < 0))
            choices[choice] =
                (proposal){.by = by, .baseline = values, .by_count = by_count, .date = date};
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

static bool has_lone_runs_to_compare(const choosing *state)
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
                (!needs_name || proposals[k].is_named))
                return proposals[k];
    if (!varies(state, "size", false) && !varies(state, "workload", false) &&
        !(varies(state, "study", false) && has_lone_runs_to_compare(state)))
        return (proposal){0};
    /* With no request at all, every size would be judged against the earliest. */
    keys[0] = count ? keys[0] : "workers";
    return (proposal){.by = keys, .by_count = 1, .is_to_avert = true};
}

static bool is_guess(const proposal *it)
{
    for (size_t k = 0; it->baseline && k < it->by_count; k++)
        if (lf_claim_of(it->baseline[k]) != LF_NO_BASELINE ||
            strpbrk(it->baseline[k], "0123456789"))
            return false;
    return it->baseline;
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
    lf_drafted_requests requests = {.by = chosen.by,
                                    .baseline = chosen.baseline,
                                    .by_count = chosen.by_count,
                                    .is_guess = is_guess(&chosen),
                                    .is_to_avert = chosen.is_to_avert};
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
