/* A walk over a minimum spanning tree of the builds. Only builds with a trait in common are
 * measured against each other, and by sketches of fixed size, so the cost is near linear. */
#include "match/build_order.h"

#include "base/hash.h"

enum { SKETCH_WORDS = 16 };
enum { ANY, LAST_LINE, LENGTH, DISTANCE, STEADY_DISTANCE };

/* Each trait flips a bit, so two sketches differ in about as many bits as the builds in traits. */
typedef struct {
    uint64_t words[SKETCH_WORDS];
    int32_t last_neighbour;
} sketch;

typedef struct {
    int32_t a, b;
    double distance;
} edge;

typedef struct {
    const lf_build_loops *builds;
    sketch *sketches;
    lf_interner traits;
    lf_numbers last_holders; /* by trait */
    LF_VECTOR(edge) edges;
} survey;

static void add_edge(survey *state, int32_t earlier, int32_t build)
{
    if (earlier == build || state->sketches[earlier].last_neighbour == build)
        return;
    state->sketches[earlier].last_neighbour = build;
    LF_PUSH(state->edges, (edge){earlier, build, 0});
}

static void add_trait(survey *state, int32_t build, lf_span trait)
{
    size_t number = (size_t)lf_intern(&state->traits, trait);
    if (number == state->last_holders.count)
        LF_PUSH(state->last_holders, build);
    else if (state->last_holders.items[number] == build)
        return;
    add_edge(state, state->last_holders.items[number], build);
    state->last_holders.items[number] = build;
    uint64_t hash = lf_hash(trait);
    state->sketches[build].words[hash / 64 % SKETCH_WORDS] ^= (uint64_t)1 << hash % 64;
}

/* Adds a build's traits. Builds of one source share their lines. An edit changes many lines but few
 * distances between loops, so the distances between warm loops, which sampling seldom misses, count
 * several times. */
static void add_traits(survey *state, int32_t build)
{
    static const int32_t grains[] = {1, 1, 4, 16, 32};
    const lf_appearance *all = state->builds[build].appearances;
    add_trait(state, build, LF_TUPLE(ANY));
    int32_t above = 0, steady_above = 0;
    for (size_t i = 0; i < state->builds[build].count; i++) {
        lf_range core = all[i].core;
        add_trait(state, build, LF_TUPLE(LAST_LINE, core.last));
        add_trait(state, build, LF_TUPLE(LENGTH, all[i].family, core.last - core.first));
        add_trait(state, build, LF_TUPLE(DISTANCE, all[i].family, core.last - above));
        above = core.last;
        if (all[i].heat < LF_WARM)
            continue;
        for (int32_t copy = 0; (size_t)copy < LF_COUNT(grains); copy++)
            add_trait(state, build,
                      LF_TUPLE(STEADY_DISTANCE, all[i].family,
                               (core.last - steady_above) / grains[copy], copy));
        steady_above = core.last;
    }
}

static double distance(const survey *state, int32_t a, int32_t b)
{
    int bits = 0;
    for (size_t i = 0; i < SKETCH_WORDS; i++)
        bits += __builtin_popcountll(state->sketches[a].words[i] ^ state->sketches[b].words[i]);
    return bits / (double)(state->builds[a].count + state->builds[b].count);
}

static int by_distance(const void *a, const void *b)
{
    const edge *x = a, *y = b;
    if (x->distance != y->distance)
        return LF_ORDER(x->distance, y->distance);
    return x->a != y->a ? LF_ORDER(x->a, y->a) : LF_ORDER(x->b, y->b);
}

/* Makes the minimum spanning tree, and returns each build's neighbours in it. */
static lf_numbers *span(const lf_build_loops *builds, size_t count)
{
    survey state = {.builds = builds, .sketches = lf_zalloc(count, sizeof(sketch))};
    for (int32_t build = 0; (size_t)build < count; build++)
        add_traits(&state, build);
    for (edge *it = state.edges.items; it && it < state.edges.items + state.edges.count; it++)
        it->distance = distance(&state, it->a, it->b);
    LF_SORT(state.edges, by_distance);
    lf_numbers *neighbours = lf_zalloc(count, sizeof *neighbours);
    int32_t *parents = lf_forest(count);
    for (size_t i = 0; i < state.edges.count; i++) {
        edge it = state.edges.items[i];
        if (!lf_unite(parents, it.a, it.b))
            continue;
        LF_PUSH(neighbours[it.a], it.b);
        LF_PUSH(neighbours[it.b], it.a);
    }
    free(parents);
    free(state.edges.items);
    free(state.last_holders.items);
    lf_interner_free(&state.traits);
    free(state.sketches);
    return neighbours;
}

typedef struct {
    lf_ordered_build stop;
    int32_t parent;     /* the branch that it grows from */
    int32_t size, next; /* its subtree's size; the next free index in the build order for it */
} branch;

static int by_parent_and_size(const void *a, const void *b)
{
    const branch *x = *(const branch *const *)a, *y = *(const branch *const *)b;
    if (x->parent != y->parent)
        return LF_ORDER(x->parent, y->parent);
    return x->size != y->size ? LF_ORDER(x->size, y->size) : LF_ORDER(x, y);
}

/* Walks the tree depth first from the build with the most loops. Small subtrees come first, so that
 * a loop which a build lacks was last seen in a similar build. */
lf_ordered_build *lf_order_builds(const lf_build_loops *builds, size_t count)
{
    lf_numbers *neighbours = span(builds, count);
    int32_t fullest = 0;
    for (int32_t build = 1; (size_t)build < count; build++)
        if (builds[build].count > builds[fullest].count)
            fullest = build;
    branch *branches = lf_zalloc(count, sizeof *branches);
    branch **sorted = lf_zalloc(count, sizeof *sorted);
    branches[0] = (branch){.stop = {fullest, -1}, .parent = -1, .size = 1, .next = 1};
    for (size_t i = 0, found = 1; i < count; i++) {
        lf_ordered_build here = branches[i].stop;
        const lf_numbers *near = &neighbours[here.build];
        for (size_t n = 0; n < near->count; n++)
            if (near->items[n] != here.from)
                branches[found++] = (branch){{near->items[n], here.build}, (int32_t)i, 1, 0};
        sorted[i] = &branches[i];
    }
    for (size_t i = count; i-- > 1;)
        branches[branches[i].parent].size += branches[i].size;
    lf_sort(sorted, count, sizeof *sorted, by_parent_and_size);

    lf_ordered_build *stops = lf_alloc(count, sizeof *stops);
    stops[0] = branches[0].stop;
    for (size_t i = 1; i < count; i++) {
        branch *parent = &branches[sorted[i]->parent];
        stops[parent->next] = sorted[i]->stop;
        sorted[i]->next = parent->next + 1;
        parent->next += sorted[i]->size;
    }
    for (size_t build = 0; build < count; build++)
        free(neighbours[build].items);
    free(neighbours);
    free(sorted);
    free(branches);
    return stops;
}
