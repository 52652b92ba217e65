/* Sparse dynamic programming: each loop has a bounded number of candidates, and each candidate
 * follows one of those just before it or the best of all before it. */
#include "match/chain.h"

enum { REACH = 8, LOOK_BACK = 96 };

typedef struct {
    const lf_known *known;
    const lf_appearance *const *appearances;
    int32_t known_count, count;
    LF_VECTOR(lf_pair_score) pairs;
} chaining;

static void propose(chaining *state, int32_t appearance, int32_t known)
{
    lf_pair_score score;
    if (!lf_weigh_pair(&state->known[known], state->appearances[appearance], &score))
        return;
    score.appearance = appearance;
    score.known = known;
    LF_PUSH(state->pairs, score);
}

typedef struct {
    int64_t key;
    int32_t place;
} keyed;

static int by_key(const void *a, const void *b)
{
    const keyed *x = a, *y = b;
    return x->key != y->key ? LF_ORDER(x->key, y->key) : LF_ORDER(x->place, y->place);
}

static int32_t end_of_key(const keyed *list, int32_t count, int32_t first, int64_t key)
{
    while (first < count && list[first].key <= key)
        first++;
    return first;
}

static void propose_around(chaining *state, int32_t appearance, const keyed *known, int32_t count,
                           int32_t middle)
{
    for (int32_t i = LF_MAX(middle - REACH, 0); i < LF_MIN(middle + REACH, count); i++)
        propose(state, appearance, known[i].place);
}

typedef enum { LINE, FUNCTION, LENGTH } likeness;

static keyed key_of(const lf_appearance *it, likeness by, int64_t shift, int32_t place)
{
    const int64_t keys[] = {
        [LINE] = it->core.last + shift, [FUNCTION] = it->family, [LENGTH] = lf_length(it->core)};
    return (keyed){keys[by], place};
}

/* Proposes for each appearance a few known loops: by LINE those that end nearest to it, and
 * otherwise those of the same function or length that are nearest in rank. */
static void propose_alike(chaining *state, likeness by)
{
    keyed *old = lf_alloc((size_t)state->known_count, sizeof *old);
    keyed *now = lf_alloc((size_t)state->count, sizeof *now);
    for (int32_t i = 0; i < state->known_count; i++)
        old[i] = key_of(state->known[i].seen, by, state->known[i].carried[0], i);
    for (int32_t i = 0; i < state->count; i++)
        now[i] = key_of(state->appearances[i], by, 0, i);
    lf_sort(old, (size_t)state->known_count, sizeof *old, by_key);
    lf_sort(now, (size_t)state->count, sizeof *now, by_key);
    for (int32_t first = 0, end, from = 0; first < state->count; first = end) {
        end = end_of_key(now, state->count, first, now[first].key);
        from = end_of_key(old, state->known_count, from, now[first].key - 1);
        int32_t alike = end_of_key(old, state->known_count, from, now[first].key) - from;
        for (int32_t i = first; i < end; i++) {
            int32_t rank = (int32_t)((int64_t)(i - first) * alike / (end - first));
            if (by == LINE)
                propose_around(state, now[i].place, old, state->known_count, from + rank);
            else
                propose_around(state, now[i].place, old + from, alike, rank);
        }
    }
    free(now);
    free(old);
}

static int by_places(const void *a, const void *b)
{
    const lf_pair_score *x = a, *y = b;
    return x->appearance != y->appearance ? LF_ORDER(x->appearance, y->appearance)
                                          : LF_ORDER(x->known, y->known);
}

static void propose_pairs(chaining *state)
{
    if (state->known_count <= 4 * REACH) {
        for (int32_t appearance = 0; appearance < state->count; appearance++)
            for (int32_t known = 0; known < state->known_count; known++)
                propose(state, appearance, known);
        return;
    }
    propose_alike(state, LINE);
    propose_alike(state, FUNCTION);
    propose_alike(state, LENGTH);
    LF_SORT_DISTINCT(state->pairs, by_places);
}

/* The best chain that reaches a pair from one end of the file, with the pair itself. */
typedef struct {
    int64_t bits;
    int32_t previous; /* the pair before it in that chain, or -1 */
} reach;

/* One pass over the pairs, down or up the file. Going up, pairs and known loops are numbered from
 * the end. */
typedef struct {
    const chaining *state;
    bool is_up;
    reach *reaches;
    int32_t *best; /* a Fenwick tree over the known loops: the pair with the most bits, or -1 */
} sweeping;

static const lf_pair_score *pair_at(const sweeping *it, int32_t at)
{
    return &it->state->pairs.items[it->is_up ? (int32_t)it->state->pairs.count - 1 - at : at];
}

static int32_t known_at(const sweeping *it, int32_t at)
{
    int32_t known = pair_at(it, at)->known;
    return it->is_up ? it->state->known_count - 1 - known : known;
}

static void try_after(const sweeping *it, int32_t previous, int32_t at)
{
    if (previous < 0 || known_at(it, previous) >= known_at(it, at))
        return;
    const lf_pair_score *pair = pair_at(it, at);
    int64_t bits =
        it->reaches[previous].bits + lf_weigh_sequence(pair_at(it, previous), pair) + pair->bits;
    if (bits > it->reaches[at].bits)
        it->reaches[at] = (reach){bits, previous};
}

static void offer(const sweeping *it, int32_t at)
{
    for (int32_t slot = known_at(it, at) + 1; slot <= it->state->known_count; slot += slot & -slot)
        if (it->best[slot] < 0 || it->reaches[at].bits > it->reaches[it->best[slot]].bits)
            it->best[slot] = at;
}

static reach *sweep(const chaining *state, bool is_up)
{
    size_t slots = (size_t)state->known_count + 1;
    sweeping it = {state, is_up, lf_zalloc(state->pairs.count, sizeof(reach)),
                   lf_alloc(slots, sizeof(int32_t))};
    lf_fill_missing(LF_INT, it.best, slots);
    for (int32_t at = 0, first = 0; (size_t)at < state->pairs.count; at++) {
        const lf_pair_score *pair = pair_at(&it, at);
        for (; pair_at(&it, first)->appearance != pair->appearance; first++)
            offer(&it, first);
        it.reaches[at] = (reach){pair->bits + (is_up ? 0 : lf_weigh_sequence(NULL, pair)), -1};
        for (int32_t slot = known_at(&it, at); slot > 0; slot -= slot & -slot)
            try_after(&it, it.best[slot], at);
        /* Skip the chains that could not improve on this even with the best score for a
         * sequence. */
        const int64_t too_few = it.reaches[at].bits - pair->bits - LF_BEST_SEQUENCE;
        for (int32_t previous = first; previous-- > LF_MAX(first - LOOK_BACK, 0);)
            if (it.reaches[previous].bits > too_few)
                try_after(&it, previous, at);
    }
    free(it.best);
    return it.reaches;
}

/* Marks a chosen pair as unclear if a chain that pairs either of its loops otherwise scores nearly
 * as well. Pairs that have not moved stay clear. */
static void doubt(const chaining *state, const reach *down, const int32_t *chosen_by_appearance,
                  const int32_t *chosen_by_known, lf_chained *choices)
{
    const lf_pair_score *pairs = state->pairs.items;
    size_t count = state->pairs.count;
    reach *up = sweep(state, true);
    int64_t *through = lf_zalloc(count, sizeof *through);
    for (size_t i = 0; i < count; i++)
        through[i] = down[i].bits + up[count - 1 - i].bits - pairs[i].bits;
    for (size_t i = 0; i < count; i++) {
        /* An absent loop is no rival: it may be the chosen loop itself, left unpaired earlier. */
        if (state->known[pairs[i].known].is_absent)
            continue;
        const int32_t rivals[] = {chosen_by_appearance[pairs[i].appearance],
                                  chosen_by_known[pairs[i].known]};
        for (size_t r = 0; r < LF_COUNT(rivals); r++) {
            int32_t chosen = rivals[r];
            if (chosen >= 0 && (size_t)chosen != i && !pairs[chosen].in_place &&
                through[chosen] - through[i] < LF_CLEAR_LEAD)
                choices[pairs[chosen].appearance].is_clear = false;
        }
    }
    free(through);
    free(up);
}

/* Whether a chain may be a coincidence: it scores little, and no pair is hot or in place. Sampling
 * may then have found different small loops in each build. */
static bool is_chance(const chaining *state, const reach *down, int32_t last)
{
    for (int32_t at = last; at >= 0; at = down[at].previous)
        if (state->pairs.items[at].in_place || state->pairs.items[at].is_hot)
            return false;
    return last >= 0 && down[last].bits < LF_MIN_CHAIN_BITS;
}

void lf_chain(const lf_known *known, size_t known_count, const lf_appearance *const *appearances,
              size_t count, lf_chained *choices)
{
    chaining state = {known, appearances, (int32_t)known_count, (int32_t)count, {0}};
    propose_pairs(&state);
    reach *down = sweep(&state, false);
    int32_t last = -1;
    for (int32_t at = 0; (size_t)at < state.pairs.count; at++)
        if (down[at].bits > (last < 0 ? 0 : down[last].bits))
            last = at;
    if (is_chance(&state, down, last))
        last = -1;

    int32_t *by_appearance = lf_alloc(count + known_count, sizeof(int32_t));
    int32_t *by_known = by_appearance + count;
    lf_fill_missing(LF_INT, by_appearance, count + known_count);
    for (size_t i = 0; i < count; i++)
        choices[i] = (lf_chained){-1, true};
    bool all_in_place = true;
    for (int32_t at = last; at >= 0; at = down[at].previous) {
        const lf_pair_score *pair = &state.pairs.items[at];
        by_appearance[pair->appearance] = by_known[pair->known] = at;
        choices[pair->appearance].known = pair->known;
        all_in_place &= pair->in_place;
    }
    if (!all_in_place)
        doubt(&state, down, by_appearance, by_known, choices);
    free(by_appearance);
    free(down);
    free(state.pairs.items);
}
