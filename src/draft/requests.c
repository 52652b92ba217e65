#include "draft/requests.h"

#include "analyze/naming/vocabulary.h"
#include "draft/comparison.h"

/* As where one node is shared out in several ways between processes and threads. */
static bool has_fixed_workers(const lf_choosing *state)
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

static void choose_scaling(const lf_choosing *state, lf_drafted_requests *requests)
{
    static const char *const counts[] = {"nodes", "workers", "processes", "threads"};
    for (size_t k = 0; k < LF_COUNT(counts); k++)
        if (lf_label_varies(state, counts[k], false))
            requests->over = requests->over ? "workers" : counts[k];
    if (lf_label_varies(state, "processes", false) && lf_label_varies(state, "threads", false) &&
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

static bool is_guess(const lf_proposal *it)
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

static void tell_runs_apart(const lf_choosing *state, size_t number)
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

/* As when O3 lies beside 03. */
static void tell_exports_apart(const lf_choosing *state)
{
    size_t *firsts = lf_alloc(state->count, sizeof *firsts);
    size_t *copies = lf_zalloc(state->count, sizeof *copies);
    lf_interner seen = {0};
    lf_buffer key = {0};
    for (size_t i = 0; i < state->count; i++) {
        size_t known = seen.keys.count;
        size_t own = (size_t)lf_intern(&seen, lf_drafted_group(state, i, &(lf_proposal){0}, &key));
        if (own == known) {
            firsts[own] = i;
            continue;
        }
        const char *repeat = lf_chosen_label(state, i, "repeat");
        if (!repeat || !lf_chosen_label(state, firsts[own], "repeat"))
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
    const lf_choosing state = {survey, labelled, survey->exports.count, arena};
    lf_proposal chosen = lf_choose_comparison(&state);
    lf_drafted_requests requests = {.by = chosen.by,
                                    .baseline = chosen.baseline,
                                    .by_count = chosen.by_count,
                                    .is_guess = is_guess(&chosen),
                                    .is_to_avert = chosen.is_to_avert};
    choose_scaling(&state, &requests);
    if (!requests.over && !requests.by_count)
        return requests;
    const bool *compared = lf_find_compared(&state, &chosen);
    for (size_t i = 0; i < state.count; i++) {
        for (size_t k = 0; compared[i] && k < chosen.by_count; k++)
            if (!lf_chosen_label(&state, i, chosen.by[k]) && !lf_same(chosen.by[k], "workers"))
                lf_pairs_set(&labelled[i].labelling.all, arena, chosen.by[k], LF_UNSAID);
        if (requests.over || lf_is_compared_by("workers", &chosen) || compared[i])
            tell_runs_apart(&state, i);
    }
    tell_exports_apart(&state);
    return requests;
}
