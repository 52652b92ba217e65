#include "read/oneview/detail/hot_spots.h"

/* A loop's source is short, and helps to match it. Its advice comes in a file a hundred times as
 * large, so fewer loops get advice and callers. */
enum { LOOPS_WITH_SOURCE = 20, LOOPS_WITH_ALL = 10 };

typedef struct {
    const lf_places *places;
    lf_arena *arena;
    lf_interner numbers;
    lf_hot_spots found;
} search;

static size_t add_spot(search *state, lf_hot_spot it)
{
    const char *key = LF_JOIN(state->arena, it.key.module, it.key.asm_id < 0 ? "/" : "//", it.id);
    const size_t spot = (size_t)lf_intern(&state->numbers, lf_span_of(key));
    if (spot == state->found.spots.count)
        LF_PUSH(state->found.spots, it);
    state->found.spots.items[spot].wants_advice |= it.wants_advice;
    return spot;
}

static void add_loops(search *state, const lf_observations *loops, size_t run)
{
    size_t best[LOOPS_WITH_SOURCE + 1], count = 0;
    const char *module = NULL;
    for (size_t row = 0; row < loops->rows; row++) {
        const lf_place *place = &state->places->list.items[loops->site[row]];
        if (!module || !lf_same(module, place->module))
            module = lf_intern_text(&state->found.own_modules, place->module);
        if (!(loops->coverage_pct[row] > 0))
            continue;
        size_t at = count;
        for (; at && loops->coverage_pct[best[at - 1]] < loops->coverage_pct[row]; at--)
            best[at] = best[at - 1];
        best[at] = row;
        count += count < LOOPS_WITH_SOURCE;
    }
    for (size_t i = 0; i < count; i++) {
        const lf_place *place = &state->places->list.items[loops->site[best[i]]];
        lf_hot_spot it = {.key.asm_id = loops->asm_id[best[i]], .wants_advice = i < LOOPS_WITH_ALL};
        it.key.module = place->module;
        it.key.function = place->symbol;
        it.id = lf_arena_format(state->arena, "%d", it.key.asm_id);
        if (it.key.asm_id < 0)
            continue;
        const size_t spot = add_spot(state, it);
        if (i < LOOPS_WITH_ALL)
            LF_PUSH(state->found.rows, (lf_hot_row){run, spot, best[i]});
    }
}

/* CQA's advice on a function is about its code outside loops. That is of no use if most of its time
 * is in them. */
static bool is_in_loops(const search *state, const lf_observations *loops,
                        const lf_hot_function *function)
{
    float rest_pct = function->coverage_pct / 2;
    for (size_t row = 0; row < loops->rows && rest_pct > 0; row++)
        if (lf_same(state->places->list.items[loops->site[row]].symbol, function->name))
            rest_pct -= loops->coverage_pct[row];
    return rest_pct <= 0;
}

static void add_functions(search *state, const lf_run *it, size_t run)
{
    for (size_t i = 0; i < it->hottest.count; i++) {
        const lf_hot_function *function = &it->hottest.items[i];
        if (function->coverage_pct <= 0 || !*function->id)
            continue;
        lf_hot_spot spot = {.key.asm_id = LF_NO_LOOP,
                            .id = function->id,
                            .wants_advice = !is_in_loops(state, &it->observations, function)};
        spot.key.module = function->module;
        spot.key.function = function->name;
        const lf_hot_row row = {run, add_spot(state, spot), (size_t)function->row};
        LF_PUSH(state->found.rows, row);
    }
}

lf_hot_spots lf_find_hot_spots(const lf_export *export, const lf_places *places, lf_arena *arena)
{
    search state = {.places = places, .arena = arena};
    for (size_t run = 0; run < export->run_count; run++) {
        (void)lf_intern_text(&state.found.own_modules, export->runs[run].app);
        add_loops(&state, &export->runs[run].observations, run);
        add_functions(&state, &export->runs[run], run);
    }
    lf_interner_free(&state.numbers);
    return state.found;
}

void lf_hot_spots_free(lf_hot_spots *all)
{
    free(all->spots.items);
    free(all->rows.items);
    lf_interner_free(&all->own_modules);
}
