#include "match/align.h"

#include "match/chain.h"
#include "match/links.h"

enum { FREE = -1, DOUBTFUL = -2 };
enum { MAX_GAP_PAIRS = 1024 };

typedef struct {
    const lf_known *known;
    size_t known_count;
    const lf_build_loops *build;
    lf_seen_together *together;
    lf_partner *partners;
    int32_t *of_appearance, *of_known; /* the partner's index, FREE or DOUBTFUL */
} aligning;

static void join(const aligning *state, int32_t appearance, int32_t known)
{
    state->of_appearance[appearance] = known;
    state->of_known[known] = appearance;
    state->partners[appearance].seen = state->known[known].seen;
}

typedef struct {
    int32_t family, place;
} entry;

typedef LF_VECTOR(entry) entries;

static void chain(const aligning *state, const entries *old, const entries *now)
{
    if (!old->count || !now->count)
        return;
    lf_known *known = lf_alloc(old->count, sizeof *known);
    const lf_appearance **appearances = lf_alloc(now->count, sizeof *appearances);
    lf_chained *choices = lf_alloc(now->count, sizeof *choices);
    for (size_t i = 0; i < old->count; i++)
        known[i] = state->known[old->items[i].place];
    for (size_t i = 0; i < now->count; i++)
        appearances[i] = &state->build->appearances[now->items[i].place];
    lf_chain(known, old->count, appearances, now->count, choices);
    for (size_t i = 0; i < now->count; i++) {
        if (choices[i].known < 0)
            continue;
        int32_t appearance = now->items[i].place, partner = old->items[choices[i].known].place;
        if (!choices[i].is_clear)
            state->of_appearance[appearance] = state->of_known[partner] = DOUBTFUL;
        else if (!lf_are_listed_as_two(state->together, state->known[partner].seen, appearances[i]))
            join(state, appearance, partner);
    }
    free(choices);
    free(appearances);
    free(known);
}

static void pair_in_order(const aligning *state)
{
    entries old = {0}, now = {0};
    for (int32_t i = 0; (size_t)i < state->known_count; i++)
        LF_PUSH(old, (entry){0, i});
    for (int32_t i = 0; (size_t)i < state->build->count; i++)
        LF_PUSH(now, (entry){0, i});
    chain(state, &old, &now);
    free(now.items);
    free(old.items);
}

static int by_family(const void *a, const void *b)
{
    const entry *x = a, *y = b;
    return x->family != y->family ? LF_ORDER(x->family, y->family) : LF_ORDER(x->place, y->place);
}

static void add_if_unplaced(entries *list, const lf_numbers *placed, entry it)
{
    if (it.family &&
        !bsearch(&it.family, placed->items, placed->count, sizeof it.family, lf_by_number))
        LF_PUSH(*list, it);
}

/* A function may have moved within the file. So the loops of functions with no pair yet are aligned
 * again, sorted by function on both sides. */
static void pair_moved_functions(const aligning *state)
{
    const lf_appearance *appearances = state->build->appearances;
    lf_numbers placed = {0};
    LF_PUSH(placed, 0);
    for (size_t i = 0; i < state->build->count; i++)
        if (state->of_appearance[i] != FREE)
            LF_PUSH(placed, appearances[i].family);
    LF_SORT(placed, lf_by_number);
    entries old = {0}, now = {0};
    for (int32_t i = 0; (size_t)i < state->build->count; i++)
        add_if_unplaced(&now, &placed, (entry){appearances[i].family, i});
    for (int32_t i = 0; now.count && (size_t)i < state->known_count; i++)
        if (state->of_known[i] == FREE)
            add_if_unplaced(&old, &placed, (entry){state->known[i].seen->family, i});
    LF_SORT(old, by_family);
    LF_SORT(now, by_family);
    chain(state, &old, &now);
    free(now.items);
    free(old.items);
    free(placed.items);
}

typedef enum { APART, LINKED, ONE_END, SAME_END } closeness;

static closeness closeness_of(const lf_appearance *old, const lf_appearance *now)
{
    closeness most = APART;
    for (size_t i = 0; i < old->node_count; i++) {
        for (size_t j = 0; j < now->node_count; j++) {
            const lf_node *a = old->nodes[i], *b = now->nodes[j];
            if (a->hull.last == b->hull.last)
                return SAME_END;
            if (lf_link_strength(a, b, 0) <= 0)
                continue;
            if (a->core.last == b->core.last)
                return SAME_END;
            most = LF_MAX(most, a->core.first == b->core.first ? ONE_END : LINKED);
        }
    }
    return most;
}

/* Marks the pairs that an edit has moved, and returns whether there are any. A compiler can also
 * move a loop's ends by a line or two, but only an edit moves the loops below it too. */
static bool mark_edits(const aligning *state)
{
    bool has_edits = false;
    bool is_still_below = false, is_moved_below = false;
    for (size_t i = state->build->count; i-- > 0;) {
        lf_partner *partner = &state->partners[i];
        if (!partner->seen)
            continue;
        closeness it = closeness_of(partner->seen, &state->build->appearances[i]);
        bool is_absent = state->known[state->of_appearance[i]].is_absent;
        partner->is_edited =
            it == APART || (it == LINKED && !is_still_below) || (it == ONE_END && is_moved_below);
        has_edits |= partner->is_edited;
        if (is_absent)
            continue;
        is_still_below |= it == SAME_END;
        is_moved_below = partner->is_edited;
    }
    return has_edits;
}

/* The ranges of appearances and of known loops that lie between two consecutive pairs. */
typedef struct {
    int32_t first_appearance, end_appearance, first_known, end_known;
} gap;

static int32_t bits_of(const aligning *state, int32_t appearance, int32_t known)
{
    const lf_appearance *now = &state->build->appearances[appearance];
    lf_pair_score score;
    bool may_be = state->of_appearance[appearance] == FREE && state->of_known[known] == FREE &&
                  lf_weigh_pair(&state->known[known], now, &score) && score.family &&
                  !lf_are_listed_as_two(state->together, state->known[known].seen, now);
    return may_be ? score.bits : INT32_MIN;
}

static bool has_rival(const aligning *state, gap it, int32_t appearance, int32_t known,
                      int32_t bits)
{
    for (int32_t other = it.first_appearance; other < it.end_appearance; other++)
        if (other != appearance && bits_of(state, other, known) > bits - LF_CLEAR_LEAD)
            return true;
    for (int32_t other = it.first_known; other < it.end_known; other++)
        if (other != known && !state->known[other].is_absent &&
            bits_of(state, appearance, other) > bits - LF_CLEAR_LEAD)
            return true;
    return false;
}

static void fill_gap(const aligning *state, gap it)
{
    if ((int64_t)(it.end_appearance - it.first_appearance) * (it.end_known - it.first_known) >
        MAX_GAP_PAIRS)
        return;
    for (int32_t appearance = it.first_appearance; appearance < it.end_appearance; appearance++) {
        int32_t best = -1, most = LF_MIN_PAIR_BITS - 1;
        for (int32_t known = it.first_known; known < it.end_known; known++) {
            int32_t bits = bits_of(state, appearance, known);
            best = bits > most ? known : best;
            most = LF_MAX(bits, most);
        }
        if (best < 0 || has_rival(state, it, appearance, best, most))
            continue;
        join(state, appearance, best);
        it.first_known = best + 1;
    }
}

/* A loop with edits both above and below it moves by another distance than its neighbours. Pair
 * such loops within each gap between two pairs. */
static void pair_between(const aligning *state)
{
    gap it = {0};
    for (int32_t count = (int32_t)state->build->count; it.end_appearance <= count;
         it.end_appearance++) {
        it.end_known = it.end_appearance < count ? state->of_appearance[it.end_appearance]
                                                 : (int32_t)state->known_count;
        if (it.end_known < 0)
            continue;
        fill_gap(state, it);
        it.first_appearance = it.end_appearance + 1;
        it.first_known = it.end_known + 1;
    }
}

/* Sets for each known loop how far its nearest paired neighbour has moved: the one above if `side`
 * is 0, else the one below. */
static void find_shifts(const aligning *state, int side, int64_t (*shifts)[2])
{
    int64_t shift = 0;
    bool has_shift = side == 0;
    for (size_t step = 0; step < state->known_count; step++) {
        size_t i = side ? state->known_count - 1 - step : step;
        shifts[i][side] = has_shift ? shift : shifts[i][0];
        int32_t appearance = state->of_known[i];
        if (appearance < 0 || state->known[i].is_absent)
            continue;
        has_shift = true;
        shift = state->partners[appearance].is_edited
                    ? lf_shift_beside(state->known[i].seen, &state->build->appearances[appearance],
                                      side)
                    : 0;
    }
}

typedef struct {
    LF_VECTOR(lf_shifted_node) nodes;
    lf_numbers owners;
} laying;

static void lay(laying *laid, const lf_appearance *it, int64_t shift, int32_t owner)
{
    for (size_t i = 0; i < it->node_count; i++) {
        LF_PUSH(laid->nodes, (lf_shifted_node){it->nodes[i], shift});
        LF_PUSH(laid->owners, owner);
    }
}

static void lay_known(const aligning *state, laying *laid)
{
    int64_t(*shifts)[2] = lf_zalloc(state->known_count, sizeof *shifts);
    find_shifts(state, 0, shifts);
    find_shifts(state, 1, shifts);
    for (int32_t i = 0; (size_t)i < state->known_count; i++) {
        const lf_known *it = &state->known[i];
        int64_t above = it->carried[0] + shifts[i][0], below = it->carried[1] + shifts[i][1];
        if (state->of_known[i] == FREE)
            lay(laid, it->seen, above, i);
        if (state->of_known[i] == FREE && below != above)
            lay(laid, it->seen, below, i);
    }
    free(shifts);
}

/* Stray and inlined lines can put a loop out of order. So loops that are still unpaired are paired
 * by their lines alone, after shifting the known ones as far as their neighbours have moved. */
static void pair_by_lines(const aligning *state)
{
    laying laid = {0};
    for (int32_t i = 0; (size_t)i < state->build->count; i++)
        if (state->of_appearance[i] == FREE)
            lay(&laid, &state->build->appearances[i], 0, i);
    size_t split = laid.nodes.count;
    if (!split)
        return;
    mark_edits(state);
    lay_known(state, &laid);
    lf_links links = lf_find_links(laid.nodes.items, laid.nodes.count, split);
    for (size_t i = 0; i < links.count; i++) {
        int32_t appearance = laid.owners.items[links.items[i].a];
        int32_t known = laid.owners.items[links.items[i].b];
        int64_t shift = laid.nodes.items[links.items[i].b].shift;
        const lf_appearance *old = state->known[known].seen;
        const lf_appearance *now = &state->build->appearances[appearance];
        if (state->of_appearance[appearance] == FREE && state->of_known[known] == FREE &&
            lf_functions_allow(old, now, shift) &&
            (shift || !lf_are_listed_as_two(state->together, old, now)))
            join(state, appearance, known);
    }
    free(links.items);
    free(laid.owners.items);
    free(laid.nodes.items);
}

/* Text can be stale, so it undoes a pair only if the lines give a reason to doubt that pair too:
 * the two loops differ in length. */
static bool may_part(const aligning *state, int32_t appearance, int32_t known)
{
    return appearance < 0 || known < 0 ||
           lf_length(state->known[known].seen->core) !=
               lf_length(state->build->appearances[appearance].core);
}

static void part(const aligning *state, int32_t appearance, int32_t known)
{
    if (appearance < 0 || known < 0)
        return;
    state->of_appearance[appearance] = state->of_known[known] = FREE;
    state->partners[appearance].seen = NULL;
}

/* Text finds the loops that an edit has reordered, or moved to another function. */
static void pair_by_text(const aligning *state)
{
    for (int32_t known = 0; (size_t)known < state->known_count; known++) {
        const lf_known *it = &state->known[known];
        if (!it->by_text)
            continue;
        const int32_t appearance = (int32_t)(it->by_text - state->build->appearances);
        const int32_t other_known = state->of_appearance[appearance];
        const int32_t other_appearance = state->of_known[known];
        if (other_known == known || !may_part(state, appearance, other_known) ||
            !may_part(state, other_appearance, known) ||
            lf_are_listed_as_two(state->together, it->seen, it->by_text))
            continue;
        part(state, appearance, other_known);
        part(state, other_appearance, known);
        join(state, appearance, known);
    }
}

bool lf_align_loops(const lf_known *known, size_t known_count, const lf_build_loops *build,
                    lf_seen_together *together, bool has_edits, lf_partner *partners)
{
    int32_t *places = lf_alloc(build->count + known_count, sizeof *places);
    for (size_t i = 0; i < build->count + known_count; i++)
        places[i] = FREE;
    for (size_t i = 0; i < build->count; i++)
        partners[i] = (lf_partner){0};
    const aligning state = {known,  known_count,          build, together, partners,
                            places, places + build->count};
    pair_in_order(&state);
    pair_moved_functions(&state);
    pair_by_lines(&state);
    pair_by_text(&state);
    has_edits |= mark_edits(&state);
    /* Without edits, the unpaired loops are different ones that sampling found in only some
     * builds. */
    if (has_edits) {
        pair_between(&state);
        mark_edits(&state);
    }
    free(places);
    return has_edits;
}
