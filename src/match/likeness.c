#include "match/likeness.h"

/* The least share of their triples that two loops have in common, in one function and in two. */
static const double within_function = 0.2, across_functions = 0.5;
/* The best must be this many times as alike as the next. */
static const double clear_lead = 1.25;
/* Each side has no more loops than this compared, as every one is set against every other. */
enum { MOST_LOOPS = 128 };

typedef struct {
    const lf_appearance *loop;
    size_t index;
    float *weights; /* by triple */
    double weight;  /* their sum */
    double best, next_best;
    size_t partner;
} candidate;

typedef LF_VECTOR(candidate) side;
typedef LF_VECTOR(uint32_t) triple_list;

static int by_hash(const void *a, const void *b)
{
    return LF_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

static triple_list all_triples(const side *loops)
{
    triple_list all = {0};
    for (const candidate *it = loops->items; it < loops->items + loops->count; it++)
        for (size_t i = 0; i < it->loop->text->triple_count; i++)
            LF_PUSH(all, it->loop->text->triples[i]);
    LF_SORT(all, by_hash);
    return all;
}

/* How often a triple is in a sorted list. *at only moves on, so ask in increasing order. */
static size_t count_from(const triple_list *all, size_t *at, uint32_t triple)
{
    while (*at < all->count && all->items[*at] < triple)
        ++*at;
    const size_t first = *at;
    while (*at < all->count && all->items[*at] == triple)
        ++*at;
    return *at - first;
}

/* Most loops start with "for (i = 0;". So a triple counts less, the more loops of one build have
 * it.
 */
static void weigh_triples(side *loops, const triple_list lists[2], lf_arena *arena)
{
    for (candidate *it = loops->items; it < loops->items + loops->count; it++) {
        const lf_loop_text *text = it->loop->text;
        size_t at[2] = {0, 0};
        it->weights = lf_arena_alloc(arena, text->triple_count, sizeof(float));
        for (size_t i = 0; i < text->triple_count; i++) {
            const size_t old = count_from(&lists[0], &at[0], text->triples[i]);
            const size_t now = count_from(&lists[1], &at[1], text->triples[i]);
            it->weight += it->weights[i] = 1 / (float)LF_MAX(old, now);
        }
    }
}

static double likeness_of(const candidate *a, const candidate *b)
{
    const lf_loop_text *x = a->loop->text, *y = b->loop->text;
    double shared = 0;
    if (a->loop->nodes[0]->leaf != b->loop->nodes[0]->leaf)
        return 0;
    for (size_t i = 0, j = 0; i < x->triple_count && j < y->triple_count;) {
        const uint32_t left = x->triples[i], right = y->triples[j];
        shared += left == right ? a->weights[i] : 0;
        i += left <= right;
        j += left >= right;
    }
    return shared / (a->weight + b->weight - shared);
}

static void offer(candidate *it, size_t partner, double likeness)
{
    it->next_best = LF_MAX(it->next_best, LF_MIN(it->best, likeness));
    it->partner = likeness > it->best ? partner : it->partner;
    it->best = LF_MAX(it->best, likeness);
}

/* A loop in another function counts as less alike, so that one limit serves both cases. */
static void compare_all(side *old, side *now)
{
    lf_arena arena = {0};
    const triple_list lists[] = {all_triples(old), all_triples(now)};
    weigh_triples(old, lists, &arena);
    weigh_triples(now, lists, &arena);
    for (size_t i = 0; i < old->count; i++) {
        for (size_t j = 0; j < now->count; j++) {
            double likeness = likeness_of(&old->items[i], &now->items[j]);
            if (lf_functions_differ(old->items[i].loop, now->items[j].loop))
                likeness *= within_function / across_functions;
            offer(&old->items[i], j, likeness);
            offer(&now->items[j], i, likeness);
        }
    }
    free(lists[0].items);
    free(lists[1].items);
    lf_arena_free(&arena);
}

static void add_candidate(side *loops, const lf_appearance *loop, size_t index)
{
    if (loop->text && loops->count < MOST_LOOPS)
        LF_PUSH(*loops, (candidate){.loop = loop, .index = index});
}

/* Whether every loop of the build has the very text of a known one, as all have without an edit. */
static bool is_unedited(const side *old, const side *now)
{
    for (const candidate *it = now->items; it < now->items + now->count; it++) {
        size_t i = 0;
        while (i < old->count && old->items[i].loop->text != it->loop->text)
            i++;
        if (i == old->count)
            return false;
    }
    return true;
}

void lf_pair_by_text(lf_known *known, size_t known_count, const lf_build_loops *build)
{
    side old = {0}, now = {0};
    for (size_t i = 0; i < build->count; i++)
        add_candidate(&now, &build->appearances[i], i);
    for (size_t i = 0; now.count && i < known_count; i++)
        add_candidate(&old, known[i].seen, i);
    if (!is_unedited(&old, &now))
        compare_all(&old, &now);
    for (const candidate *it = old.items; it < old.items + old.count; it++) {
        const candidate *other = &now.items[it->partner];
        if (it->best >= within_function && &old.items[other->partner] == it &&
            it->best >= clear_lead * LF_MAX(it->next_best, other->next_best) &&
            !lf_may_be_one_revision(it->loop->text, other->loop->text))
            known[it->index].by_text = other->loop;
    }
    free(old.items);
    free(now.items);
}
