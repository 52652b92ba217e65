#include "analyze/match/company.h"

lf_company lf_company_of(const lf_nodes *nodes, const lf_build_loops *builds, size_t count)
{
    lf_company company = {.nodes = nodes,
                          .builds = builds,
                          .builds_of = lf_zalloc(nodes->list.count, sizeof(lf_numbers))};
    for (int32_t build = 0; (size_t)build < count; build++) {
        for (size_t i = 0; i < builds[build].count; i++) {
            const lf_appearance *it = &builds[build].appearances[i];
            for (size_t n = 0; n < it->node_count; n++)
                LF_PUSH(company.builds_of[it->nodes[n] - nodes->list.items], build);
        }
    }
    return company;
}

void lf_company_free(lf_company *company)
{
    for (size_t node = 0; node < company->nodes->list.count; node++)
        free(company->builds_of[node].items);
    free(company->builds_of);
    free(company->answers.items);
    lf_interner_free(&company->asked);
}

static bool has_node(const lf_company *company, const lf_build_loops *build, int32_t node)
{
    int32_t number = (int32_t)(build - company->builds);
    const lf_numbers *list = &company->builds_of[node];
    return bsearch(&number, list->items, list->count, sizeof number, lf_by_number);
}

bool lf_are_seen_apart(lf_company *company, const lf_appearance *a, const lf_appearance *b)
{
    int32_t x = (int32_t)(a->nodes[0] - company->nodes->list.items);
    int32_t y = (int32_t)(b->nodes[0] - company->nodes->list.items);
    if (x == y || has_node(company, a->build, y) || has_node(company, b->build, x) ||
        lf_are_versions(a->nodes[0], b->nodes[0]))
        return false;
    size_t number = (size_t)lf_intern(&company->asked, LF_TUPLE(LF_MIN(x, y), LF_MAX(x, y)));
    const lf_numbers *first = &company->builds_of[x], *second = &company->builds_of[y];
    if (number == company->answers.count)
        LF_PUSH(company->answers,
                lf_meet(first->items, first->count, second->items, second->count));
    return company->answers.items[number];
}
