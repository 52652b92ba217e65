#include "match/seen_together.h"

lf_seen_together lf_seen_together_of(const lf_nodes *nodes, const lf_build_loops *builds,
                                     size_t count)
{
    lf_seen_together together = {.nodes = nodes,
                                 .builds = builds,
                                 .builds_of = lf_zalloc(nodes->list.count, sizeof(lf_numbers))};
    for (int32_t build = 0; (size_t)build < count; build++) {
        for (size_t i = 0; i < builds[build].count; i++) {
            const lf_appearance *it = &builds[build].appearances[i];
            for (size_t n = 0; n < it->node_count; n++)
                LF_PUSH(together.builds_of[it->nodes[n] - nodes->list.items], build);
        }
    }
    return together;
}

void lf_seen_together_free(lf_seen_together *together)
{
    for (size_t node = 0; node < together->nodes->list.count; node++)
        free(together->builds_of[node].items);
    free(together->builds_of);
    free(together->answers.items);
    lf_interner_free(&together->asked);
}

static bool has_node(const lf_seen_together *together, const lf_build_loops *build, int32_t node)
{
    int32_t number = (int32_t)(build - together->builds);
    const lf_numbers *list = &together->builds_of[node];
    return bsearch(&number, list->items, list->count, sizeof number, lf_by_number);
}

bool lf_are_listed_as_two(lf_seen_together *together, const lf_appearance *a,
                          const lf_appearance *b)
{
    int32_t x = (int32_t)(a->nodes[0] - together->nodes->list.items);
    int32_t y = (int32_t)(b->nodes[0] - together->nodes->list.items);
    if (x == y || has_node(together, a->build, y) || has_node(together, b->build, x) ||
        lf_are_versions(a->nodes[0], b->nodes[0]))
        return false;
    size_t number = (size_t)lf_intern(&together->asked, LF_TUPLE(LF_MIN(x, y), LF_MAX(x, y)));
    const lf_numbers *first = &together->builds_of[x], *second = &together->builds_of[y];
    if (number == together->answers.count)
        LF_PUSH(together->answers,
                lf_meet(first->items, first->count, second->items, second->count));
    return together->answers.items[number];
}
