/* After an edit a function's loops are on other lines, but in the same order and nesting. */
#include "analyze/match/layouts.h"
#include "analyze/match/steps.h"

/* One loop of one function. */
typedef struct {
    int32_t block, family, loop, site;
} member;

/* Of a site in a function that has moved: its layouts, and those that they were paired with. */
struct lf_shift {
    lf_presence own, partners;
    bool moved;
};

typedef struct {
    lf_joining *matching;
    bool rigid; /* loops must have kept their length */
    LF_VECTOR(member) members;
    lf_numbers groups, parents;
    int32_t *of_site;
    lf_layouts layouts;
    lf_presence *together;   /* by member: the layouts of all that it has been paired with */
    struct lf_shift *shifts; /* by member */
} pairing;

static bool same_function(const member *a, const member *b)
{
    return a->block == b->block && a->family == b->family;
}

static int by_function_and_line(const void *a, const void *b)
{
    const member *x = a, *y = b;
    if (!same_function(x, y))
        return x->block != y->block ? LF_ORDER(x->block, y->block) : LF_ORDER(x->family, y->family);
    return x->loop != y->loop ? LF_ORDER(x->loop, y->loop) : LF_ORDER(x->site, y->site);
}

/* Lists the loops of the functions that have two or more. */
static void list_members(pairing *state, const int32_t *loop_of_site)
{
    const lf_joining *matching = state->matching;
    LF_VECTOR(member) all = {0};
    for (int32_t site = 0; (size_t)site < matching->sites->rows; site++)
        if (matching->block[site] >= 0 && matching->family[site])
            LF_PUSH(all, (member){matching->block[site], matching->family[site], loop_of_site[site],
                                  site});
    LF_SORT(all, by_function_and_line);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && same_function(&all.items[first], &all.items[end]))
            end++;
        if (all.items[first].loop == all.items[end - 1].loop)
            continue;
        int32_t group = (int32_t)state->members.count;
        for (size_t i = first; i < end; i++) {
            if (i == first || all.items[i].loop != all.items[i - 1].loop) {
                LF_PUSH(state->parents, (int32_t)state->members.count);
                LF_PUSH(state->members, all.items[i]);
                LF_PUSH(state->groups, group);
            }
            state->of_site[all.items[i].site] = (int32_t)state->members.count - 1;
        }
    }
    free(all.items);
}

static int32_t extent(const lf_sites *sites, int32_t site)
{
    return sites->last_line[site] - sites->first_line[site];
}

static int by_number(const void *a, const void *b)
{
    return LF_ORDER(*(const int32_t *)a, *(const int32_t *)b);
}

static bool is_in(const lf_layout *layout, int32_t wanted)
{
    return bsearch(&wanted, layout->members, layout->count, sizeof wanted, by_number);
}

/* A loop can land on the very lines that another had. They are then one site.
 */
static bool has_collided(const lf_layout *a, const lf_layout *b, size_t i)
{
    return a->members[i] != b->members[i] && (is_in(b, a->members[i]) || is_in(a, b->members[i]));
}

/* Whether one layout could be the other with lines added or removed. Short loops also come and go
 * by the luck of sampling, so more is asked than the same levels. */
static bool is_shifted(pairing *state, const lf_layout *a, const lf_layout *b)
{
    const lf_sites *sites = state->matching->sites;
    size_t shifted = 0;
    int32_t growth = 0;
    for (size_t i = 0; i < a->count; i++) {
        int32_t x = a->members[i], y = b->members[i];
        int32_t x_site = state->members.items[x].site, y_site = state->members.items[y].site;
        growth = extent(sites, x_site) - extent(sites, y_site);
        /* An edit that moves one loop moves those below it too. */
        if (sites->level[x_site] != sites->level[y_site] || (x == y && shifted) ||
            (state->rigid && growth))
            return false;
        shifted += x != y;
        x = lf_root(state->parents.items, x);
        y = lf_root(state->parents.items, y);
        if (x != y && lf_seen_together(&state->together[x], &state->together[y]) &&
            !(state->rigid && has_collided(a, b, i)))
            return false;
    }
    return shifted > 1 || (!state->rigid && abs(growth) <= LF_LINE_DRIFT);
}

static void note_shift(pairing *state, const lf_layout *from, const lf_layout *to)
{
    for (size_t i = 0; i < from->count; i++) {
        struct lf_shift *shift = &state->shifts[from->members[i]];
        shift->moved |= from->members[i] != to->members[i];
        lf_presence_add(&shift->partners, &to->bit);
    }
}

static void pair_in_order(pairing *state, const lf_layout *a, const lf_layout *b)
{
    note_shift(state, a, b);
    note_shift(state, b, a);
    /* Where other loops show that the function did move, those that collided are pooled: their sum
     * is right, while each alone would be compared with its neighbour. */
    bool pools = false;
    for (size_t i = 0; state->rigid && !pools && i < a->count; i++)
        pools = a->members[i] != b->members[i] && !has_collided(a, b, i);
    for (size_t i = 0; i < a->count; i++) {
        int32_t x = lf_root(state->parents.items, a->members[i]);
        int32_t y = lf_root(state->parents.items, b->members[i]);
        if (x == y ||
            (has_collided(a, b, i) ? !pools
                                   : lf_seen_together(&state->together[x], &state->together[y])))
            continue;
        int32_t root = lf_unite(state->parents.items, x, y);
        lf_presence_add(&state->together[root], &state->together[root == x ? y : x]);
        lf_unite(state->matching->merged, state->members.items[x].site,
                 state->members.items[y].site);
    }
}

static void pair_layouts(pairing *state)
{
    const lf_layout *layouts = state->layouts.list.items;
    for (size_t i = 0; i < state->members.count; i++)
        state->together[i] = state->shifts[i].own = state->layouts.presence[i];
    for (size_t i = 0; i < state->layouts.list.count; i++)
        for (size_t j = i + 1;
             j < state->layouts.list.count && layouts[j].group == layouts[i].group; j++)
            if (layouts[i].count == layouts[j].count && is_shifted(state, &layouts[i], &layouts[j]))
                pair_in_order(state, &layouts[i], &layouts[j]);
}

/* `loop_of_site` numbers the loops so far, in order of their lines. */
static void pair(lf_joining *matching, const int32_t *loop_of_site, bool rigid)
{
    size_t count = matching->sites->rows;
    pairing state = {
        .matching = matching, .rigid = rigid, .of_site = lf_alloc(count, sizeof(int32_t))};
    lf_fill_missing(LF_INT, state.of_site, count);
    list_members(&state, loop_of_site);
    lf_find_layouts(
        matching->evidence,
        &(lf_membership){state.of_site, state.groups.items, state.members.count, .fewest = 1},
        &state.layouts);
    state.together = lf_zalloc(state.members.count, sizeof *state.together);
    state.shifts = lf_zalloc(state.members.count, sizeof *state.shifts);
    pair_layouts(&state);
    for (size_t site = 0; rigid && site < count; site++) {
        if (state.of_site[site] < 0 || !state.shifts[state.of_site[site]].moved)
            continue;
        if (!matching->shifts)
            matching->shifts = lf_zalloc(count, sizeof *matching->shifts);
        matching->shifts[site] = state.shifts[state.of_site[site]];
    }

    lf_layouts_free(&state.layouts);
    free(state.together);
    free(state.shifts);
    free(state.members.items);
    free(state.groups.items);
    free(state.parents.items);
    free(state.of_site);
}

void lf_pair_moved(lf_joining *matching, const int32_t *node_of_site)
{
    pair(matching, node_of_site, true);
}

bool lf_across_shift(const lf_joining *matching, int32_t a, int32_t b)
{
    const struct lf_shift *shifts = matching->shifts;
    if (!shifts || (!shifts[a].moved && !shifts[b].moved))
        return false;
    /* A function that moved may now lie where another was. */
    if (matching->family[a] != matching->family[b])
        return matching->family[a] && matching->family[b];
    return lf_seen_together(&shifts[a].partners, &shifts[b].own) &&
           !lf_seen_together(&shifts[a].own, &shifts[b].own);
}

void lf_pair_edits(lf_joining *matching)
{
    int32_t *loops = lf_alloc(matching->sites->rows, sizeof *loops);
    for (int32_t site = 0; (size_t)site < matching->sites->rows; site++)
        lf_unite(matching->merged, site, matching->cluster[site]);
    for (int32_t site = 0; (size_t)site < matching->sites->rows; site++)
        loops[site] = lf_root(matching->merged, site);
    pair(matching, loops, false);
    free(loops);
}
