#include "match/appearances.h"

#include "match/links.h"

typedef struct {
    int32_t cluster, node, place; /* `place` is an index into the outline */
    int64_t length;
} member;

/* Whether each node of one cluster could be a version of each node of the other. `next` chains the
 * nodes of a cluster into a ring. */
static bool all_versions(const lf_shifted_node *laid, const int32_t *next, int32_t first,
                         int32_t second)
{
    int32_t a = first, b = second;
    do {
        do {
            if (!lf_are_versions(laid[a].node, laid[b].node))
                return false;
            b = next[b];
        } while (b != second);
        a = next[a];
    } while (a != first);
    return true;
}

/* Clusters the nodes that are assembly versions of one loop. Links are taken strongest first, and
 * two clusters join only if every pair between them is linked. */
static int32_t *cluster_versions(const lf_nodes *nodes, const lf_numbers *listed)
{
    lf_shifted_node *laid = lf_alloc(listed->count, sizeof *laid);
    for (size_t i = 0; i < listed->count; i++)
        laid[i] = (lf_shifted_node){&nodes->list.items[listed->items[i]], 0};
    lf_links links = lf_find_links(laid, listed->count, 0);
    int32_t *parents = lf_forest(listed->count), *next = lf_forest(listed->count);
    for (size_t i = 0; i < links.count; i++) {
        int32_t a = lf_root(parents, links.items[i].a), b = lf_root(parents, links.items[i].b);
        if (a == b || !all_versions(laid, next, a, b))
            continue;
        lf_unite(parents, a, b);
        int32_t after_a = next[a];
        next[a] = next[b];
        next[b] = after_a;
    }
    free(next);
    free(links.items);
    free(laid);
    return parents;
}

static int by_cluster(const void *a, const void *b)
{
    const member *x = a, *y = b;
    if (x->cluster != y->cluster)
        return LF_ORDER(x->cluster, y->cluster);
    return x->length != y->length ? LF_ORDER(y->length, x->length) : LF_ORDER(x->node, y->node);
}

static size_t list_members(const lf_matched_file *file, const lf_nodes *nodes,
                           const lf_outline *outline, int32_t source, member *members)
{
    lf_numbers listed = {0};
    size_t count = 0;
    for (int32_t place = 0; (size_t)place < outline->count; place++) {
        if (file->source[outline->sites[place]] != source)
            continue;
        int32_t node = nodes->of_site[outline->sites[place]];
        members[count++] = (member){node, node, place, lf_length(nodes->list.items[node].core)};
        LF_PUSH(listed, node);
    }
    LF_SORT_DISTINCT(listed, lf_by_number);
    int32_t *parents = cluster_versions(nodes, &listed);
    lf_sort(members, count, sizeof *members, by_cluster);
    for (size_t i = 0, at = 0; i < count; i++) {
        at += members[i].node != listed.items[at];
        members[i].cluster = lf_root(parents, (int32_t)at);
    }
    lf_sort(members, count, sizeof *members, by_cluster);
    free(parents);
    free(listed.items);
    return count;
}

static lf_appearance appearance_of(const lf_matched_file *file, const lf_nodes *nodes,
                                   const lf_build_loops *build, const member *members, size_t count,
                                   lf_arena *arena)
{
    int32_t *families = lf_arena_alloc(arena, count, sizeof *families);
    lf_appearance it = {.build = build,
                        .nodes = lf_arena_alloc(arena, count, sizeof *it.nodes),
                        .families = families,
                        .core = nodes->list.items[members[0].node].core};
    for (size_t i = 0; i < count; i++) {
        int32_t site = build->outline->sites[members[i].place];
        if (!i || members[i].node != members[i - 1].node)
            it.nodes[it.node_count++] = &nodes->list.items[members[i].node];
        if (file->family[site])
            families[it.family_count++] = file->family[site];
        if (file->sites->level[site] > LF_LEVEL_UNKNOWN)
            it.levels |= (uint8_t)(1U << file->sites->level[site]);
        it.heat |= file->heat[site];
        if (file->text[site] &&
            (!it.text || file->text[site]->triple_count > it.text->triple_count))
            it.text = file->text[site];
    }
    it.family_count = lf_sort_distinct(families, it.family_count, sizeof *families, lf_by_number);
    it.family = families[0];
    return it;
}

static int by_function(const void *a, const void *b)
{
    const lf_appearance *x = a, *y = b;
    return x->family != y->family ? LF_ORDER(x->family, y->family)
                                  : LF_ORDER(x->nodes[0]->leaf, y->nodes[0]->leaf);
}

static void count_peers(lf_build_loops *build)
{
    lf_appearance *all = build->appearances;
    lf_sort(all, build->count, sizeof *all, by_function);
    for (size_t first = 0, end = 0; first < build->count; first = end) {
        while (end < build->count && !by_function(&all[first], &all[end]))
            end++;
        for (size_t i = first; i < end; i++)
            all[i].peers = (int32_t)(end - first);
    }
}

int lf_order_on_line(const lf_appearance *a, const lf_appearance *b)
{
    const lf_node *x = a->nodes[0], *y = b->nodes[0];
    if (x->leaf != y->leaf)
        return LF_ORDER(y->leaf, x->leaf);
    if (!x->leaf && x->level != y->level)
        return LF_ORDER(x->level, y->level);
    if (lf_length(a->core) != lf_length(b->core))
        return LF_ORDER(lf_length(a->core), lf_length(b->core));
    return x != y ? LF_ORDER(x, y) : LF_ORDER(a->loop, b->loop);
}

static int by_last_line(const void *a, const void *b)
{
    const lf_appearance *x = a, *y = b;
    return x->core.last != y->core.last ? LF_ORDER(x->core.last, y->core.last)
                                        : lf_order_on_line(x, y);
}

void lf_find_appearances(const lf_matched_file *file, const lf_nodes *nodes,
                         const lf_outline *outline, int32_t source, lf_arena *arena,
                         lf_build_loops *build)
{
    member *members = lf_alloc(outline->count, sizeof *members);
    size_t count = list_members(file, nodes, outline, source, members);
    *build = (lf_build_loops){.outline = outline,
                              .appearances = lf_arena_alloc(arena, count, sizeof(lf_appearance)),
                              .of_site = lf_arena_alloc(arena, outline->count, sizeof(int32_t))};
    lf_fill_missing(LF_INT, build->of_site, outline->count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].cluster == members[first].cluster)
            end++;
        lf_appearance *it = &build->appearances[build->count++];
        *it = appearance_of(file, nodes, build, members + first, end - first, arena);
        it->loop = (int32_t)first; /* to find its members again after sorting */
    }
    count_peers(build);
    lf_sort(build->appearances, build->count, sizeof(lf_appearance), by_last_line);
    for (int32_t number = 0; (size_t)number < build->count; number++) {
        size_t first = (size_t)build->appearances[number].loop;
        for (size_t i = first; i < count && members[i].cluster == members[first].cluster; i++)
            build->of_site[members[i].place] = number;
        build->appearances[number].loop = -1;
    }
    free(members);
}
