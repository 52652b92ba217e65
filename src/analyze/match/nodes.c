#include "analyze/match/nodes.h"

static int by_first_line(const void *a, const void *b)
{
    return LF_ORDER(((const lf_range *)a)->first, ((const lf_range *)b)->first);
}

/* Reads "4-7" up to a comma or the end; false for a range in another file. */
static bool parse_range(const char **text, lf_range *range)
{
    char *dash, *end;
    long first = strtol(*text, &dash, 10);
    if (dash == *text || *dash != '-')
        return false;
    long last = strtol(dash + 1, &end, 10);
    if ((*end && *end != ',') || first < 0 || last < first || last > INT32_MAX)
        return false;
    *range = (lf_range){(int32_t)first, (int32_t)last};
    *text = end + (*end == ',');
    return true;
}

static void set_ranges(lf_node *node, const char *regions, lf_arena *arena)
{
    lf_range *ranges = lf_arena_alloc(arena, strlen(regions) / 4 + 1, sizeof *ranges);
    size_t count = 0;
    while (node->exact && parse_range(&regions, &ranges[count]))
        count++;
    node->inlines = node->exact && *regions;
    if (!count)
        ranges[count++] = node->hull;
    lf_sort(ranges, count, sizeof *ranges, by_first_line);
    node->ranges = ranges;
    node->range_count = 1;
    for (size_t i = 1; i < count; i++) {
        lf_range *last = &ranges[node->range_count - 1];
        if (ranges[i].first <= last->last)
            last->last = LF_MAX(last->last, ranges[i].last);
        else
            ranges[node->range_count++] = ranges[i];
    }
    for (size_t i = 0; i < node->range_count; i++)
        node->line_count += (int64_t)ranges[i].last - ranges[i].first + 1;
}

static lf_node node_of(const lf_joining *matching, size_t site)
{
    const lf_sites *sites = matching->sites;
    lf_level level = (lf_level)sites->level[site];
    /* Compare pages give no level, and list only leaves. */
    bool leaf = level != LF_LEVEL_IN_BETWEEN && level != LF_LEVEL_OUTERMOST;
    return (lf_node){.first_site = (int32_t)site,
                     .block = matching->block[site],
                     .hull = {sites->first_line[site], sites->last_line[site]},
                     .level = level,
                     .leaf = leaf,
                     .exact = leaf && !sites->partial[site]};
}

lf_nodes lf_nodes_of(const lf_joining *matching)
{
    const lf_sites *sites = matching->sites;
    lf_nodes nodes = {.of_site = lf_alloc(sites->rows, sizeof(int32_t))};
    lf_interner signatures = {0};
    lf_buffer key = {0};
    for (size_t site = 0; site < sites->rows; site++) {
        nodes.of_site[site] = -1;
        if (matching->block[site] < 0)
            continue;
        lf_node node = node_of(matching, site);
        int32_t family = matching->family[site];
        /* An exact signature has no function, as one loop is inlined in many. */
        int32_t numbers[] = {node.block, node.hull.first, node.hull.last,
                             node.exact ? -1 : (int32_t)node.level, node.exact ? -1 : family};
        key.size = 0;
        LF_PACK(&key, numbers);
        lf_pack_text(&key, node.exact ? sites->regions[site] : "");
        int32_t number = nodes.of_site[site] = lf_intern(&signatures, lf_buffer_span(&key));
        if ((size_t)number == nodes.list.count) {
            set_ranges(&node, sites->regions[site], &nodes.arena);
            LF_PUSH(nodes.list, node);
        }
        size_t known = nodes.has_family.keys.count;
        if (family && (size_t)lf_intern(&nodes.has_family, LF_TUPLE(number, family)) == known)
            LF_PUSH(nodes.list.items[number].families, family);
    }
    lf_buffer_free(&key);
    lf_interner_free(&signatures);
    return nodes;
}

void lf_nodes_free(lf_nodes *nodes)
{
    for (size_t i = 0; i < nodes->list.count; i++)
        free(nodes->list.items[i].families.items);
    free(nodes->list.items);
    free(nodes->of_site);
    lf_interner_free(&nodes->has_family);
    lf_arena_free(&nodes->arena);
}

static bool families_differ(const lf_nodes *nodes, int32_t a, int32_t b)
{
    if (nodes->list.items[a].families.count > nodes->list.items[b].families.count) {
        int32_t larger = a;
        a = b;
        b = larger;
    }
    const lf_numbers *few = &nodes->list.items[a].families, *many = &nodes->list.items[b].families;
    if (many->count == 1)
        return few->count && few->items[0] != many->items[0];
    for (size_t i = 0; i < few->count; i++)
        if (lf_intern_find(&nodes->has_family, LF_TUPLE(b, few->items[i])) >= 0)
            return false;
    return few->count;
}

static int64_t overlap(lf_range a, lf_range b)
{
    int64_t lines = (int64_t)LF_MIN(a.last, b.last) - LF_MAX(a.first, b.first) + 1;
    return LF_MAX(lines, 0);
}

static bool is_near(int32_t a, int32_t b)
{
    return llabs((long long)a - b) <= LF_LINE_DRIFT;
}

/* Strengths are a whole number for the rule that holds, plus a Jaccard similarity. */
enum { SAME_LAST = 2, SAME_FIRST = 4, NEAR_ENDS = 6, SHARED_LINES = 8 };

static double exact_strength(const lf_node *a, const lf_node *b)
{
    int64_t shared = 0;
    for (size_t i = 0, j = 0; i < a->range_count && j < b->range_count;) {
        int64_t lines = overlap(a->ranges[i], b->ranges[j]);
        if (lines && !shared && !is_near(a->ranges[i].first, b->ranges[j].first))
            return 0;
        shared += lines;
        if (a->ranges[i].last < b->ranges[j].last)
            i++;
        else
            j++;
    }
    if (2 * shared <= LF_MIN(a->line_count, b->line_count))
        return 0;
    return SHARED_LINES + (double)shared / (double)(a->line_count + b->line_count - shared);
}

static double weak_strength(const lf_node *a, const lf_node *b)
{
    int64_t shared = overlap(a->hull, b->hull);
    if (!shared || a->leaf != b->leaf || (!a->leaf && a->level != b->level))
        return 0;
    double similarity = (double)shared / (double)((int64_t)LF_MAX(a->hull.last, b->hull.last) -
                                                  LF_MIN(a->hull.first, b->hull.first) + 1);
    if (is_near(a->hull.first, b->hull.first) && is_near(a->hull.last, b->hull.last))
        return NEAR_ENDS + similarity;
    if (a->leaf && a->hull.first == b->hull.first)
        return SAME_FIRST + similarity;
    return a->leaf && a->hull.last == b->hull.last ? SAME_LAST + similarity : 0;
}

double lf_link_strength(const lf_nodes *nodes, int32_t a, int32_t b)
{
    const lf_node *x = &nodes->list.items[a], *y = &nodes->list.items[b];
    bool exact = x->exact && y->exact;
    double strength = exact ? exact_strength(x, y) : weak_strength(x, y);
    /* With lines in other files, those in this one may be only a helper that many loops inline. */
    bool function_counts = !exact || x->inlines || y->inlines;
    return strength > 0 && function_counts && families_differ(nodes, a, b) ? 0 : strength;
}
