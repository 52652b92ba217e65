/* Links between nodes, and the clusters in which every pair is linked. */
#include "analyze/match/nodes.h"

/* Bounds on the work for one line that thousands of nodes start or end at. */
enum { MAX_NEIGHBOURS = 1024, MAX_LINKS = 64 };

typedef struct {
    int32_t block, line, node;
} anchor;

typedef struct {
    int32_t a, b; /* a < b */
    double strength;
} link;

typedef LF_VECTOR(anchor) anchors;
typedef LF_VECTOR(link) links;

static int by_line(const void *a, const void *b)
{
    const anchor *x = a, *y = b;
    if (x->block != y->block)
        return LF_ORDER(x->block, y->block);
    return x->line != y->line ? LF_ORDER(x->line, y->line) : LF_ORDER(x->node, y->node);
}

static int by_nodes(const void *a, const void *b)
{
    const link *x = a, *y = b;
    return x->a != y->a ? LF_ORDER(x->a, y->a) : LF_ORDER(x->b, y->b);
}

static int by_strength(const void *a, const void *b)
{
    const link *x = a, *y = b;
    return x->strength != y->strength ? LF_ORDER(y->strength, x->strength) : by_nodes(a, b);
}

static void link_neighbours(const lf_nodes *nodes, anchors *sorted, int32_t reach, links *found)
{
    LF_SORT(*sorted, by_line);
    for (size_t i = 0; i < sorted->count; i++) {
        const anchor *from = &sorted->items[i];
        size_t end = LF_MIN(sorted->count, i + MAX_NEIGHBOURS), enough = found->count + MAX_LINKS;
        for (size_t j = i + 1; j < end && found->count < enough; j++) {
            const anchor *to = &sorted->items[j];
            if (to->block != from->block || to->line - from->line > reach)
                break;
            link it = {LF_MIN(from->node, to->node), LF_MAX(from->node, to->node), 0};
            if (it.a != it.b)
                it.strength = lf_link_strength(nodes, it.a, it.b);
            if (it.strength > 0)
                LF_PUSH(*found, it);
        }
    }
    free(sorted->items);
}

/* Linked nodes have regions that start near each other, or the same last line. */
static links find_links(const lf_nodes *nodes)
{
    anchors starts = {0}, ends = {0};
    for (int32_t number = 0; (size_t)number < nodes->list.count; number++) {
        const lf_node *node = &nodes->list.items[number];
        for (size_t i = 0; i < node->range_count; i++)
            LF_PUSH(starts, (anchor){node->block, node->ranges[i].first, number});
        if (node->leaf)
            LF_PUSH(ends, (anchor){node->block, node->hull.last, number});
    }
    links found = {0};
    link_neighbours(nodes, &starts, LF_LINE_DRIFT, &found);
    link_neighbours(nodes, &ends, 0, &found);
    LF_SORT(found, by_nodes);
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++)
        if (!kept || by_nodes(&found.items[kept - 1], &found.items[i]))
            found.items[kept++] = found.items[i];
    found.count = kept;
    return found;
}

/* Sets the bit of each link whose nodes one of this process's builds has both of. */
static void mark_together(const lf_evidence *evidence, const lf_nodes *nodes, const links *weak,
                          uint8_t *bits)
{
    size_t *start = lf_zalloc(nodes->list.count + 1, sizeof *start);
    size_t *last_build = lf_zalloc(nodes->list.count, sizeof *last_build);
    for (size_t i = 0; i < weak->count; i++)
        start[weak->items[i].a + 1]++;
    for (size_t node = 0; node < nodes->list.count; node++)
        start[node + 1] += start[node];

    lf_numbers list = {0};
    for (size_t build = 1; build <= evidence->build_count; build++) {
        list.count = 0;
        evidence->sites_of(evidence->context, build - 1, &list);
        size_t count = 0;
        for (size_t i = 0; i < list.count; i++) {
            int32_t node = nodes->of_site[list.items[i]];
            if (node < 0)
                continue;
            last_build[node] = build;
            list.items[count] = node;
            count += start[node] < start[node + 1];
        }
        for (size_t i = 0; i < count; i++)
            for (size_t at = start[list.items[i]]; at < start[list.items[i] + 1]; at++)
                bits[at / 8] |= (uint8_t)((last_build[weak->items[at].b] == build) << at % 8);
    }
    free(list.items);
    free(last_build);
    free(start);
}

static bool is_weak(const lf_nodes *nodes, const link *it)
{
    return !nodes->list.items[it->a].exact || !nodes->list.items[it->b].exact;
}

/* Two nodes of one build with only their hulls alike are two loops. */
static void drop_cooccurring(const lf_evidence *evidence, const lf_nodes *nodes, links *all)
{
    links weak = {0};
    for (size_t i = 0; i < all->count; i++)
        if (is_weak(nodes, &all->items[i]))
            LF_PUSH(weak, all->items[i]);
    if (!weak.count)
        return;
    uint8_t *bits = lf_zalloc(weak.count / 8 + 1, 1);
    mark_together(evidence, nodes, &weak, bits);
    evidence->merge_bits(bits, weak.count / 8 + 1);
    size_t kept = 0;
    for (size_t i = 0, at = 0; i < all->count; i++) {
        bool is = is_weak(nodes, &all->items[i]);
        if (!is || !(bits[at / 8] >> at % 8 & 1))
            all->items[kept++] = all->items[i];
        at += is;
    }
    all->count = kept;
    free(bits);
    free(weak.items);
}

static void drop_across_shifts(const lf_joining *matching, const lf_nodes *nodes, links *all)
{
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++)
        if (!lf_across_shift(matching, nodes->list.items[all->items[i].a].first_site,
                             nodes->list.items[all->items[i].b].first_site))
            all->items[kept++] = all->items[i];
    all->count = kept;
}

/* `next` chains the nodes of a cluster into a ring. */
static bool all_linked(const links *sorted, const int32_t *next, int32_t first, int32_t second)
{
    int32_t a = first, b = second;
    do {
        do {
            link wanted = {LF_MIN(a, b), LF_MAX(a, b), 0};
            if (!bsearch(&wanted, sorted->items, sorted->count, sizeof wanted, by_nodes))
                return false;
            b = next[b];
        } while (b != second);
        a = next[a];
    } while (a != first);
    return true;
}

void lf_cluster_lines(lf_joining *matching)
{
    lf_nodes nodes = lf_nodes_of(matching);
    lf_pair_moved(matching, nodes.of_site);
    links sorted = find_links(&nodes);
    drop_across_shifts(matching, &nodes, &sorted);
    drop_cooccurring(matching->evidence, &nodes, &sorted);
    link *strongest = lf_alloc(sorted.count, sizeof *strongest);
    for (size_t i = 0; i < sorted.count; i++)
        strongest[i] = sorted.items[i];
    lf_sort(strongest, sorted.count, sizeof *strongest, by_strength);

    int32_t *parent = lf_zalloc(nodes.list.count, sizeof *parent);
    int32_t *next = lf_zalloc(nodes.list.count, sizeof *next);
    for (int32_t node = 0; (size_t)node < nodes.list.count; node++)
        parent[node] = next[node] = node;
    for (size_t i = 0; i < sorted.count; i++) {
        int32_t a = lf_root(parent, strongest[i].a), b = lf_root(parent, strongest[i].b);
        if (a == b || !all_linked(&sorted, next, a, b))
            continue;
        lf_unite(parent, a, b);
        int32_t after_a = next[a];
        next[a] = next[b];
        next[b] = after_a;
    }
    for (size_t site = 0; site < matching->sites->rows; site++)
        if (nodes.of_site[site] >= 0)
            matching->cluster[site] =
                nodes.list.items[lf_root(parent, nodes.of_site[site])].first_site;

    free(next);
    free(parent);
    free(strongest);
    free(sorted.items);
    lf_nodes_free(&nodes);
}
