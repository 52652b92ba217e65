/* After an edit a function's loops are on other lines, but in the same order and nesting. */
#include "analyze/match/layouts.h"
#include "analyze/match/steps.h"

/* One loop of one function. */
typedef struct {
    int32_t block, family, cluster, site;
} member;

typedef struct {
    lf_matching *matching;
    LF_VECTOR(member) members;
    lf_numbers groups, parents;
    int32_t *of_site;
    lf_layouts layouts;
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
    return x->cluster != y->cluster ? LF_ORDER(x->cluster, y->cluster) : LF_ORDER(x->site, y->site);
}

/* Lists the loops of the functions that have two or more. */
static void list_members(pairing *state)
{
    const lf_matching *matching = state->matching;
    LF_VECTOR(member) all = {0};
    for (int32_t site = 0; (size_t)site < matching->sites->rows; site++)
        if (matching->block[site] >= 0 && matching->family[site])
            LF_PUSH(all, (member){matching->block[site], matching->family[site],
                                  matching->cluster[site], site});
    LF_SORT(all, by_function_and_line);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && same_function(&all.items[first], &all.items[end]))
            end++;
        if (all.items[first].cluster == all.items[end - 1].cluster)
            continue;
        int32_t group = (int32_t)state->members.count;
        for (size_t i = first; i < end; i++) {
            if (i == first || all.items[i].cluster != all.items[i - 1].cluster) {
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
        /* An edit that moves one loop moves those below it too. */
        if (sites->level[x_site] != sites->level[y_site] || (x == y && shifted))
            return false;
        shifted += x != y;
        growth = extent(sites, x_site) - extent(sites, y_site);
        x = lf_root(state->parents.items, x);
        y = lf_root(state->parents.items, y);
        if (x != y && lf_seen_together(&state->layouts.presence[x], &state->layouts.presence[y]))
            return false;
    }
    return shifted > 1 || abs(growth) <= LF_LINE_DRIFT;
}

static void pair_in_order(pairing *state, const lf_layout *a, const lf_layout *b)
{
    lf_presence *presence = state->layouts.presence;
    for (size_t i = 0; i < a->count; i++) {
        int32_t x = lf_root(state->parents.items, a->members[i]);
        int32_t y = lf_root(state->parents.items, b->members[i]);
        int32_t root = lf_unite(state->parents.items, x, y);
        lf_presence_add(&presence[root], &presence[root == x ? y : x]);
        lf_unite(state->matching->merged, state->members.items[x].cluster,
                 state->members.items[y].cluster);
    }
}

void lf_pair_edits(lf_matching *matching)
{
    size_t count = matching->sites->rows;
    pairing state = {.matching = matching, .of_site = lf_alloc(count, sizeof(int32_t))};
    lf_fill_missing(LF_INT, state.of_site, count);
    list_members(&state);
    lf_find_layouts(
        matching->evidence,
        &(lf_membership){state.of_site, state.groups.items, state.members.count, .fewest = 1},
        &state.layouts);

    const lf_layout *layouts = state.layouts.list.items;
    for (size_t i = 0; i < state.layouts.list.count; i++)
        for (size_t j = i + 1; j < state.layouts.list.count && layouts[j].group == layouts[i].group;
             j++)
            if (layouts[i].count == layouts[j].count &&
                is_shifted(&state, &layouts[i], &layouts[j]))
                pair_in_order(&state, &layouts[i], &layouts[j]);

    lf_layouts_free(&state.layouts);
    free(state.members.items);
    free(state.groups.items);
    free(state.parents.items);
    free(state.of_site);
}
