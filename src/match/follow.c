#include "match/follow.h"

#include "match/align.h"
#include "match/build_order.h"
#include "match/likeness.h"

/* MAX_ABSENT limits the loops that are remembered although the latest build lacks them. MAX_SEARCH
 * limits the search for a neighbour that shows where such a loop would be. */
enum { MAX_ABSENT = 256, MAX_SEARCH = 32 };
/* A build's base is the earlier build that it is aligned with. Loops that the base lacks are first
 * looked for in its own base, and so on, this many builds back. */
enum { MAX_FORERUNNERS = 8 };

/* Each mark says when the loop was last in the base, listed as known, or seen: as the number of the
 * build in the build order, counted from 1. */
typedef struct {
    const lf_appearance *in_base;
    size_t in_base_mark, known_mark, seen_mark;
} loop_state;

typedef LF_VECTOR(const lf_appearance *) appearance_list;

typedef struct {
    const lf_nodes *nodes;
    const lf_build_loops *builds;
    int32_t *bases; /* by build; -1 for the first */
    size_t mark;
    int32_t first_number;
    LF_VECTOR(loop_state) loops;        /* by number; unused if the number is only an edition's */
    const lf_appearance **last_on_node; /* by node */
    appearance_list recent, spare;      /* the last appearance of each loop, latest first */
    LF_VECTOR(lf_known) known;
} following;

static loop_state *loop_of(const following *state, const lf_appearance *it)
{
    return &state->loops.items[it->loop - state->first_number];
}

static int32_t new_number(following *state)
{
    LF_PUSH(state->loops, (loop_state){0});
    return state->first_number + (int32_t)state->loops.count - 1;
}

/* The nearest loop above (side 0) or below that the base has too, or NULL. */
static const lf_appearance *neighbour_of(const following *state, const lf_appearance *absent,
                                         int side)
{
    size_t place = (size_t)(absent - absent->build->appearances);
    size_t room = side ? absent->build->count - 1 - place : place;
    for (size_t step = 1; step <= LF_MIN(room, MAX_SEARCH); step++) {
        const lf_appearance *neighbour = side ? absent + step : absent - step;
        if (loop_of(state, neighbour)->in_base_mark == state->mark)
            return neighbour;
    }
    return NULL;
}

/* How far a neighbour has moved between its own build and the base. */
static int64_t carry(const following *state, const lf_appearance *neighbour, int side)
{
    const lf_appearance *in_base = loop_of(state, neighbour)->in_base;
    return in_base->edition == neighbour->edition ? 0 : lf_shift_beside(neighbour, in_base, side);
}

static void add_absent(following *state, const lf_appearance *it)
{
    if (!it || loop_of(state, it)->known_mark == state->mark)
        return;
    loop_of(state, it)->known_mark = state->mark;
    const lf_appearance *above = neighbour_of(state, it, 0), *below = neighbour_of(state, it, 1);
    lf_known known = {.seen = it, .is_absent = true};
    known.carried[0] = above ? carry(state, above, 0) : 0;
    known.carried[1] = below ? carry(state, below, 1) : known.carried[0];
    known.line = it->core.last + known.carried[0];
    if (below && known.line > loop_of(state, below)->in_base->core.last)
        known.line = loop_of(state, below)->in_base->core.last - 1;
    LF_PUSH(state->known, known);
}

static int by_line_in_base(const void *a, const void *b)
{
    const lf_known *x = a, *y = b;
    return x->line != y->line ? LF_ORDER(x->line, y->line) : lf_order_on_line(x->seen, y->seen);
}

/* Lists the known loops to align a build with: those of its base and of the bases before that,
 * those last seen on the build's own lines, and those seen lately. */
static void list_known(following *state, const lf_build_loops *build)
{
    int32_t from = state->bases[build - state->builds];
    const lf_build_loops *base = &state->builds[from];
    state->known.count = 0;
    for (const lf_appearance *it = base->appearances; it < base->appearances + base->count; it++) {
        loop_state *loop = loop_of(state, it);
        loop->in_base = it;
        loop->in_base_mark = loop->known_mark = state->mark;
        LF_PUSH(state->known, (lf_known){.seen = it, .line = it->core.last});
    }
    for (int step = 0; step < MAX_FORERUNNERS && (from = state->bases[from]) >= 0; step++)
        for (size_t i = 0; i < state->builds[from].count; i++)
            add_absent(state, &state->builds[from].appearances[i]);
    for (const lf_appearance *it = build->appearances; it < build->appearances + build->count; it++)
        for (size_t i = 0; i < it->node_count; i++)
            add_absent(state, state->last_on_node[it->nodes[i] - state->nodes->list.items]);
    for (size_t i = 0; i < state->recent.count; i++)
        add_absent(state, state->recent.items[i]);
    if (state->known.count > base->count)
        LF_SORT(state->known, by_line_in_base);
}

static void remember(following *state, const lf_build_loops *build)
{
    appearance_list older = state->recent;
    state->recent = state->spare;
    state->recent.count = 0;
    for (const lf_appearance *it = build->appearances; it < build->appearances + build->count;
         it++) {
        loop_of(state, it)->seen_mark = state->mark;
        LF_PUSH(state->recent, it);
        for (size_t i = 0; i < it->node_count; i++)
            state->last_on_node[it->nodes[i] - state->nodes->list.items] = it;
    }
    for (size_t i = 0; i < older.count && state->recent.count < build->count + MAX_ABSENT; i++)
        if (loop_of(state, older.items[i])->seen_mark != state->mark)
            LF_PUSH(state->recent, older.items[i]);
    state->spare = older;
}

void lf_follow_loops(const lf_nodes *nodes, const lf_build_loops *builds, size_t count,
                     int32_t *next)
{
    following state = {.nodes = nodes,
                       .builds = builds,
                       .bases = lf_alloc(count, sizeof(int32_t)),
                       .first_number = *next,
                       .last_on_node = lf_zalloc(nodes->list.count, sizeof(lf_appearance *))};
    lf_seen_together together = lf_seen_together_of(nodes, builds, count);
    bool has_edits = false;
    lf_ordered_build *stops = lf_order_builds(builds, count);
    for (size_t stop = 0; stop < count; stop++) {
        const lf_build_loops *build = &builds[stops[stop].build];
        lf_partner *partners = lf_zalloc(build->count, sizeof *partners);
        state.mark = stop + 1;
        state.bases[stops[stop].build] = stops[stop].from;
        if (stop) {
            list_known(&state, build);
            lf_pair_by_text(state.known.items, state.known.count, build);
            has_edits = lf_align_loops(state.known.items, state.known.count, build, &together,
                                       has_edits, partners);
        }
        for (size_t i = 0; i < build->count; i++) {
            const lf_appearance *seen = partners[i].seen;
            lf_appearance *it = &build->appearances[i];
            it->edition = seen && !partners[i].is_edited ? seen->edition : new_number(&state);
            it->loop = seen ? seen->loop : it->edition;
        }
        remember(&state, build);
        free(partners);
    }
    *next += (int32_t)state.loops.count;
    free(stops);
    free(state.bases);
    lf_seen_together_free(&together);
    free(state.known.items);
    free(state.recent.items);
    free(state.spare.items);
    free(state.last_on_node);
    free(state.loops.items);
}
