/* Comparing builds that were not run on the same processes and threads. */
#include "analyze/groups/candidates.h"

static const char *label_of(const lf_catalog *catalog, const lf_group_candidate *candidate,
                            size_t label)
{
    return catalog->labels
        .values[label][*lf_config_runs(catalog, candidate->members.items[0].config)];
}

typedef enum { STRANGERS, IN_OTHER_LAYOUT, IN_ANY_LAYOUT } kinship;

/* The last is where `one` only lacks labels of the layout that `other` has. */
static kinship kinship_of(const lf_catalog *catalog, const bool *varies,
                          const lf_group_candidate *one, const lf_group_candidate *other)
{
    const char *const *apps = catalog->configs.app;
    if (one == other || !other->members.count ||
        !lf_same(apps[one->members.items[0].config], apps[other->members.items[0].config]))
        return STRANGERS;
    kinship found = IN_ANY_LAYOUT;
    for (size_t k = 0; k < catalog->labels.count; k++) {
        const char *own = label_of(catalog, one, k);
        if (varies[k] || lf_same(own, label_of(catalog, other, k)))
            continue;
        if (!lf_is_layout_key(catalog->labels.keys[k]))
            return STRANGERS;
        found = *own ? IN_OTHER_LAYOUT : found;
    }
    return found;
}

static bool has_values(const lf_group_candidate *candidate, const lf_group_member *member)
{
    for (size_t i = 0; i < candidate->members.count; i++)
        if (!lf_values_order(&candidate->members.items[i], member))
            return true;
    return false;
}

/* Returns whether `to` took them all. */
static bool lend(const lf_group_candidate *from, lf_group_candidate *to)
{
    bool took_all = true;
    for (size_t i = 0; i < from->members.count; i++) {
        lf_group_member member = from->members.items[i];
        if (member.is_guest)
            continue;
        member.is_guest = true;
        if (has_values(to, &member))
            took_all = false;
        else
            LF_PUSH(to->members, member);
    }
    return took_all;
}

static bool lacks_layout(const lf_catalog *catalog, const bool *varies,
                         const lf_group_candidate *candidate)
{
    for (size_t k = 0; k < catalog->labels.count; k++)
        if (!varies[k] && lf_is_layout_key(catalog->labels.keys[k]) &&
            !*label_of(catalog, candidate, k))
            return true;
    return false;
}

/* Where each value was run in one layout of its own, there is only one way to pair them. */
static void join_lone_layouts(const lf_catalog *catalog, const bool *varies,
                              lf_group_candidates *candidates, lf_group_candidate *first)
{
    lf_group_candidate joined = {0};
    lf_group_candidate *end = candidates->items + candidates->count;
    LF_PUSH(joined.members, first->members.items[0]);
    bool are_lone = true;
    for (const lf_group_candidate *it = candidates->items; are_lone && it < end; it++)
        if (kinship_of(catalog, varies, first, it) != STRANGERS) {
            are_lone = it->members.count == 1 && !has_values(&joined, it->members.items);
            LF_PUSH(joined.members, it->members.items[0]);
        }
    if (!are_lone || joined.members.count == 1) {
        free(joined.members.items);
        return;
    }
    for (lf_group_candidate *it = candidates->items; it < end; it++)
        if (kinship_of(catalog, varies, first, it) != STRANGERS)
            it->members.count = 0;
    free(first->members.items);
    first->members = joined.members;
}

void lf_bridge_layouts(const lf_catalog *catalog, const lf_axes *axes,
                       lf_group_candidates *candidates)
{
    bool *varies = lf_alloc(catalog->labels.count, sizeof *varies), has_layout = false;
    for (size_t k = 0; k < catalog->labels.count; k++) {
        varies[k] = lf_varies_along(axes, catalog->labels.keys[k]);
        has_layout |= !varies[k] && lf_is_layout_key(catalog->labels.keys[k]);
    }
    lf_group_candidate *all = candidates->items;
    for (size_t i = 0; has_layout && i < candidates->count; i++) {
        bool lacks = lacks_layout(catalog, varies, &all[i]);
        for (size_t j = 0; lacks && j < candidates->count; j++)
            if (kinship_of(catalog, varies, &all[i], &all[j]) == IN_ANY_LAYOUT &&
                lend(&all[i], &all[j]))
                all[i].is_lent = true;
    }
    for (size_t i = 0; has_layout && i < candidates->count; i++)
        if (all[i].members.count == 1 && !all[i].is_lent)
            join_lone_layouts(catalog, varies, candidates, &all[i]);
    free(varies);
}
