#include "draft/align.h"

#include "analyze/naming/vocabulary.h"

/* Paths of no scheme could each add columns. Past this many, their other tokens get none. */
enum { MOST_COLUMNS = 128 };

typedef struct {
    lf_token first; /* but of a telling kind as soon as one such token has joined */
    lf_span *cells;
    int32_t number;                        /* stays as others are inserted */
    size_t values[LF_TOKEN_KINDS], levels; /* distinct ones */
} slot;

typedef struct {
    const lf_family *family;
    slot slots[MOST_COLUMNS];
    size_t count;
    size_t usual_tokens;
    lf_interner texts, seen; /* `seen` has (slot, text) */
    lf_arena *arena, scratch;
} aligning;

static bool is_numeric(lf_token_kind kind)
{
    return kind == LF_TOKEN_NUMBER || kind == LF_TOKEN_VERSION;
}

/* 0 if the token cannot be in the slot. `is_usual`: its path has the commonest length. */
static int score(const aligning *state, const slot *at, const lf_token *it, int32_t text,
                 bool is_usual)
{
    enum { SAME_TEXT = 8, SAME_KIND = 6, BOTH_NUMERIC = 3 };
    const lf_token *first = &at->first;
    bool is_level = first->depth == it->depth, is_placed_alike = first->separator == it->separator;
    int place = is_level + is_placed_alike;
    if (it->kind != LF_TOKEN_NUMBER &&
        lf_intern_find(&state->seen, LF_TUPLE(at->number, text)) >= 0)
        return SAME_TEXT + place;
    if (lf_is_telling(it->kind) && it->kind == first->kind)
        return SAME_KIND + place;
    if ((first->kind == LF_TOKEN_FLAGS && lf_may_be_level(it->text) && it->separator) ||
        (it->kind == LF_TOKEN_FLAGS && at->levels && at->levels == at->values[LF_TOKEN_NUMBER]))
        return BOTH_NUMERIC + place + 1;
    if (is_numeric(it->kind) && is_numeric(first->kind))
        return is_level || is_placed_alike ? BOTH_NUMERIC + place : 0;
    if (lf_is_telling(it->kind) && lf_is_telling(first->kind))
        return 0;
    if (lf_is_telling(it->kind) || lf_is_telling(first->kind))
        return is_usual && is_level && is_placed_alike;
    if (it->kind != first->kind)
        return is_level && is_placed_alike;
    bool start_alike = (it->separator == '/') == (first->separator == '/');
    return is_level && start_alike ? 1 + place : 0;
}

static void place(aligning *state, slot *at, size_t member, const lf_token *it, int32_t text)
{
    size_t known = state->seen.keys.count;
    at->cells[member] = it->text;
    if ((size_t)lf_intern(&state->seen, LF_TUPLE(at->number, text)) < known)
        return;
    at->values[it->kind]++;
    at->levels += lf_may_be_level(it->text);
    if (lf_is_telling(it->kind))
        at->first.kind = it->kind;
}

static void insert(aligning *state, size_t position, const lf_token *first)
{
    slot *at = &state->slots[position];
    memmove(at + 1, at, (state->count - position) * sizeof *at);
    *at = (slot){.first = *first,
                 .cells = lf_arena_alloc(state->arena, state->family->count, sizeof(lf_span)),
                 .number = (int32_t)state->count++};
}

/* The placing with the highest sum of scores that keeps the tokens in order. */
static void add_member(aligning *state, size_t member)
{
    lf_arena_reset(&state->scratch);
    lf_tokens tokens = state->family->tokens[member];
    size_t slots = state->count, width = slots + 1;
    int32_t *texts = lf_arena_alloc(&state->scratch, tokens.count, sizeof *texts);
    /* Both by token and slot; `best` is for all from those two onwards. */
    int *own = lf_arena_alloc(&state->scratch, (tokens.count + 1) * width, sizeof *own);
    int *best = lf_arena_alloc(&state->scratch, (tokens.count + 1) * width, sizeof *best);
    for (size_t t = tokens.count; t-- > 0;) {
        texts[t] = lf_intern(&state->texts, tokens.items[t].text);
        for (size_t s = slots; s-- > 0;) {
            size_t at = t * width + s;
            own[at] = score(state, &state->slots[s], &tokens.items[t], texts[t],
                            tokens.count == state->usual_tokens);
            int skipping = LF_MAX(best[at + 1], best[at + width]);
            best[at] = LF_MAX(skipping, own[at] + best[at + width + 1]);
        }
    }
    for (size_t t = 0, s = 0; t < tokens.count;) {
        size_t at = t * width + s, position = s + state->count - slots;
        const lf_token *it = &tokens.items[t];
        bool fits = s < slots && own[at] && best[at] == own[at] + best[at + width + 1];
        bool is_new =
            !fits &&
            (s == slots || best[at] > best[at + 1] ||
             (best[at] == best[at + width] && it->depth < state->slots[position].first.depth));
        if (is_new && state->count == MOST_COLUMNS) {
            t++;
            continue;
        }
        if (is_new)
            insert(state, position, it);
        if (fits || is_new)
            place(state, &state->slots[position], member, it, texts[t++]);
        s += !is_new;
    }
}

static lf_token_kind kind_of(const slot *it)
{
    size_t all = 0, numbers = it->values[LF_TOKEN_NUMBER];
    for (size_t kind = 0; kind < LF_TOKEN_KINDS; kind++)
        all += it->values[kind];
    lf_token_kind kind = it->first.kind;
    if (lf_is_telling(kind) &&
        2 * (it->values[kind] + (kind == LF_TOKEN_FLAGS ? it->levels : 0)) >= all)
        return kind;
    if (numbers + it->values[LF_TOKEN_VERSION] < all)
        return LF_TOKEN_TEXT;
    return numbers == all ? LF_TOKEN_NUMBER : LF_TOKEN_VERSION;
}

/* Of lengths that are as common, the longest. */
static size_t commonest_length(const lf_family *family)
{
    size_t counts[MOST_COLUMNS + 1] = {0}, commonest = 0;
    for (size_t m = 0; m < family->count; m++)
        counts[LF_MIN(family->tokens[m].count, (size_t)MOST_COLUMNS)]++;
    for (size_t length = 0; length <= MOST_COLUMNS; length++)
        if (counts[length] >= counts[commonest])
            commonest = length;
    return commonest;
}

lf_grid lf_align(const lf_family *family, lf_arena *arena)
{
    aligning state = {.family = family, .usual_tokens = commonest_length(family), .arena = arena};
    for (int usual = 1; usual >= 0; usual--)
        for (size_t m = 0; m < family->count; m++)
            if ((family->tokens[m].count == state.usual_tokens) == usual)
                add_member(&state, m);
    lf_grid grid = {.family = family,
                    .columns = lf_arena_alloc(arena, state.count, sizeof(lf_grid_column)),
                    .count = state.count,
                    .arena = arena};
    for (size_t c = 0; c < grid.count; c++)
        grid.columns[c] =
            (lf_grid_column){.cells = state.slots[c].cells, .kind = kind_of(&state.slots[c])};
    lf_interner_free(&state.texts);
    lf_interner_free(&state.seen);
    lf_arena_free(&state.scratch);
    return grid;
}
