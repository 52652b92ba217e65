#include "match/nodes.h"

#include "base/buffer.h"
#include "base/hash.h"

/* Regions further apart than this many lines are not one stretch of code. */
enum { FAR_OFF = 12 };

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

/* Sets the core to the stretch of code with the most lines. A tie goes to the last, as inlined
 * helpers tend to come before their use. */
static void set_core(lf_node *node)
{
    const lf_range *ranges = node->ranges;
    int64_t most = 0;
    for (size_t first = 0, end = 1; first < node->range_count; first = end++) {
        int64_t lines = lf_length(ranges[first]);
        uint64_t pattern = 0;
        for (; end < node->range_count && ranges[end].first - ranges[end - 1].last <= FAR_OFF;
             end++) {
            lines += lf_length(ranges[end]);
            pattern += lf_hash(LF_TUPLE(ranges[end - 1].last - ranges[first].first,
                                        ranges[end].first - ranges[first].first));
        }
        if (lines < most)
            continue;
        most = lines;
        node->core = (lf_range){ranges[first].first, ranges[end - 1].last};
        node->pattern = pattern;
    }
}

static void set_ranges(lf_node *node, const char *regions, lf_arena *arena)
{
    lf_range *ranges = lf_arena_alloc(arena, strlen(regions) / 4 + 1, sizeof *ranges);
    size_t count = 0;
    while (parse_range(&regions, &ranges[count]))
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
    set_core(node);
    if (!node->exact) {
        ranges[0] = node->hull;
        node->range_count = 1;
    }
    for (size_t i = 0; i < node->range_count; i++)
        node->line_count += lf_length(ranges[i]);
}

static lf_node node_of(const lf_sites *sites, size_t site)
{
    lf_level level = (lf_level)sites->level[site];
    /* Compare pages give no level, and list only leaves. */
    bool leaf = level != LF_LEVEL_IN_BETWEEN && level != LF_LEVEL_OUTERMOST;
    return (lf_node){.hull = {sites->first_line[site], sites->last_line[site]},
                     .level = level,
                     .leaf = leaf,
                     .exact = leaf && !sites->partial[site]};
}

lf_nodes lf_nodes_of(const lf_matched_file *file)
{
    const lf_sites *sites = file->sites;
    lf_nodes nodes = {.of_site = lf_alloc(sites->rows, sizeof(int32_t))};
    lf_interner signatures = {0};
    lf_buffer key = {0};
    for (size_t site = 0; site < sites->rows; site++) {
        nodes.of_site[site] = -1;
        if (file->source[site] < 0)
            continue;
        lf_node node = node_of(sites, site);
        set_ranges(&node, sites->regions[site], &nodes.arena);
        int32_t family = file->family[site];
        /* An exact node's key leaves out the function, as one loop may be inlined in many. */
        int32_t numbers[] = {file->source[site],      node.hull.first,
                             node.hull.last,          node.core.first,
                             node.core.last,          node.exact ? -1 : (int32_t)node.level,
                             node.exact ? -1 : family};
        key.size = 0;
        LF_PACK(&key, numbers);
        lf_pack_text(&key, node.exact ? sites->regions[site] : "");
        int32_t number = nodes.of_site[site] = lf_intern(&signatures, lf_buffer_span(&key));
        if ((size_t)number == nodes.list.count)
            LF_PUSH(nodes.list, node);
        if (family)
            LF_PUSH(nodes.list.items[number].families, family);
    }
    for (size_t i = 0; i < nodes.list.count; i++)
        LF_SORT_DISTINCT(nodes.list.items[i].families, lf_by_number);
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
    lf_arena_free(&nodes->arena);
}

static bool families_differ(const lf_numbers *a, const lf_numbers *b)
{
    return a->count && b->count && !lf_meet(a->items, a->count, b->items, b->count);
}

static int64_t overlap(lf_range a, lf_range b, int64_t shift)
{
    int64_t lines = LF_MIN(a.last + shift, b.last) - LF_MAX(a.first + shift, b.first) + 1;
    return LF_MAX(lines, 0);
}

static bool is_near(int64_t a, int64_t b)
{
    return llabs(a - b) <= LF_LINE_DRIFT;
}

/* Strengths are a whole number for the rule that holds, plus a Jaccard similarity. */
enum { SAME_LAST = 2, SAME_FIRST = 4, NEAR_ENDS = 6, SHARED_LINES = 8 };

static double exact_strength(const lf_node *a, const lf_node *b, int64_t shift)
{
    int64_t shared = 0;
    for (size_t i = 0, j = 0; i < a->range_count && j < b->range_count;) {
        int64_t lines = overlap(a->ranges[i], b->ranges[j], shift);
        if (lines && !shared && !is_near(a->ranges[i].first + shift, b->ranges[j].first))
            return 0;
        shared += lines;
        if (a->ranges[i].last + shift < b->ranges[j].last)
            i++;
        else
            j++;
    }
    if (2 * shared <= LF_MIN(a->line_count, b->line_count))
        return 0;
    return SHARED_LINES + (double)shared / (double)(a->line_count + b->line_count - shared);
}

static double weak_strength(const lf_node *a, const lf_node *b, int64_t shift)
{
    if (a->leaf != b->leaf || (!a->leaf && a->level != b->level))
        return 0;
    int64_t shared = overlap(a->hull, b->hull, shift);
    int64_t first = a->hull.first + shift, last = a->hull.last + shift;
    double similarity = (double)shared / (double)(lf_length(a->hull) + lf_length(b->hull) - shared);
    if (is_near(first, b->hull.first) && is_near(last, b->hull.last))
        return NEAR_ENDS + similarity;
    if (a->leaf && first == b->hull.first)
        return SAME_FIRST + similarity;
    return a->leaf && last == b->hull.last ? SAME_LAST + similarity : 0;
}

double lf_link_strength(const lf_node *a, const lf_node *b, int64_t shift)
{
    if (!overlap(a->hull, b->hull, shift))
        return 0;
    bool exact = a->exact && b->exact;
    double strength = exact ? exact_strength(a, b, shift) : weak_strength(a, b, shift);
    /* Unless both nodes are exact and wholly in this file, their functions must not differ: the
     * lines that they share may be only a helper that many loops inline. */
    bool function_counts = !exact || a->inlines || b->inlines;
    return strength > 0 && function_counts && families_differ(&a->families, &b->families)
               ? 0
               : strength;
}

bool lf_are_versions(const lf_node *a, const lf_node *b)
{
    return a->exact && b->exact && lf_link_strength(a, b, 0) > 0;
}
