#include "query/fetch/part_detail.h"

#include "base/buffer.h"
#include "base/words.h"

typedef LF_VECTOR(lf_detail_row) chain_list;

static bool is_about(const lf_spot_detail *spot, lf_of of, int32_t part)
{
    return of == LF_OF_LOOP ? spot->loop == part : spot->loop < 0 && spot->function == part;
}

/* The hottest spot of a part that has rows of this kind, or NULL. A run lists its functions hottest
 * first. */
static const lf_spot_detail *find_spot(const lf_spot_detail *first, const lf_spot_detail *end,
                                       lf_detail_kind kind, lf_of of, int32_t part)
{
    const lf_spot_detail *best = NULL;
    for (const lf_spot_detail *it = first; it < end; it++)
        if (it->kind == kind && is_about(it, of, part) &&
            (!best || it->coverage_pct > best->coverage_pct))
            best = it;
    return best;
}

/* "a.c:10, 14, b.c:3". */
static const char *list_places(lf_texts *places, lf_arena *arena)
{
    lf_keep_distinct(places);
    lf_buffer list = {0};
    lf_span last_file = {0};
    for (size_t i = 0; i < places->count; i++) {
        lf_span line = lf_span_of(places->items[i]);
        const lf_span file = lf_take_until(&line, ':');
        lf_buffer_format(&list, "%s%s", i ? ", " : "",
                         lf_same_spans(file, last_file) ? line.data : places->items[i]);
        last_file = file;
    }
    const char *kept = lf_arena_text(arena, lf_buffer_text(&list));
    lf_buffer_free(&list);
    free(places->items);
    return kept;
}

static int by_callers(const void *left, const void *right)
{
    const lf_detail_row *a = left, *b = right;
    int order = strcmp(a->caller, b->caller);
    order = order ? order : strcmp(a->own_caller, b->own_caller);
    return order ? order : strcmp(a->own_callee, b->own_callee);
}

static int by_share(const void *left, const void *right)
{
    const lf_caller *a = left, *b = right;
    const int order = LF_ORDER(b->share_pct, a->share_pct);
    return order                      ? order
           : strcmp(a->name, b->name) ? strcmp(a->name, b->name)
                                      : strcmp(a->own_name, b->own_name);
}

static lf_callers add_up(chain_list *chains, size_t runs, lf_arena *arena)
{
    LF_SORT(*chains, by_callers);
    lf_callers callers = {lf_arena_alloc(arena, chains->count, sizeof(lf_caller)), 0};
    for (size_t first = 0, end = 0; first < chains->count; first = end) {
        const lf_detail_row *it = &chains->items[first];
        lf_texts places = {0}, own_places = {0};
        double share_pct = 0;
        for (; end < chains->count && !by_callers(it, &chains->items[end]); end++) {
            share_pct += chains->items[end].share_pct / (double)runs;
            LF_PUSH(places, chains->items[end].place);
            LF_PUSH(own_places, chains->items[end].own_place);
        }
        const lf_caller caller = {it->caller,     list_places(&places, arena),
                                  it->own_caller, list_places(&own_places, arena),
                                  it->own_callee, share_pct};
        callers.items[callers.count++] = caller;
    }
    lf_sort(callers.items, callers.count, sizeof *callers.items, by_share);
    return callers;
}

static void find_callers(const lf_config_detail *detail, lf_of of, int32_t part, lf_arena *arena,
                         lf_part_detail *found)
{
    const lf_spot_detail *last = detail->spots + detail->count;
    chain_list chains = {0};
    size_t runs = 0, kept = 0;
    for (const lf_spot_detail *first = detail->spots, *end = first; first < last; first = end) {
        while (end < last && end->run == first->run)
            end++;
        const lf_spot_detail *spot = find_spot(first, end, LF_CHAINS, of, part);
        runs += spot != NULL;
        for (size_t i = 0; spot && i < spot->rows.count; i++)
            LF_PUSH(chains, spot->rows.items[i]);
    }
    found->callers = add_up(&chains, runs, arena);
    for (size_t i = 0; i < chains.count; i++) {
        lf_detail_row it = chains.items[i];
        it.caller = it.own_caller;
        it.place = it.own_place;
        if (*it.caller)
            chains.items[kept++] = it;
    }
    chains.count = kept;
    found->own_callers = add_up(&chains, runs, arena);
    free(chains.items);
}

lf_part_detail lf_detail_of_part(const lf_config_detail *detail, lf_of of, int32_t part,
                                 lf_arena *arena)
{
    lf_part_detail found = {.source = ""};
    if (!detail->count)
        return found;
    const lf_spot_detail *end = detail->spots + detail->count;
    const lf_spot_detail *source = find_spot(detail->spots, end, LF_SOURCE, of, part);
    const lf_spot_detail *advice = find_spot(detail->spots, end, LF_ADVICE, of, part);
    if (source)
        found.source = source->rows.items->source;
    /* If the hottest version has no problem, those of a remainder loop would mislead. */
    if (advice && !(source && source->coverage_pct > advice->coverage_pct))
        found.advice = advice->rows;
    find_callers(detail, of, part, arena, &found);
    return found;
}
