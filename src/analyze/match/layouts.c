#include "analyze/match/layouts.h"

#include "base/hash.h"
#include "base/marks.h"

typedef struct {
    lf_interner distinct; /* arrays of members */
    int32_t *per_group;
} collection;

static lf_span bytes_of(const int32_t *members, size_t count)
{
    return (lf_span){(const char *)members, count * sizeof *members};
}

/* One layout past the limit is kept, to show that the group has too many. */
static void collect(collection *into, int32_t group, const int32_t *members, size_t count)
{
    size_t known = into->distinct.keys.count;
    if (into->per_group[group] <= LF_MAX_LAYOUTS &&
        (size_t)lf_intern(&into->distinct, bytes_of(members, count)) == known)
        into->per_group[group]++;
}

static void collect_builds(const lf_evidence *evidence, const lf_membership *membership,
                           collection *into)
{
    const int32_t *group_of = membership->group_of_member;
    int32_t *members = lf_alloc(membership->member_count, sizeof *members);
    lf_marks marks = lf_marks_create(membership->member_count);
    lf_numbers sites = {0};
    lf_interner builds = {0};
    for (size_t build = 0; build < evidence->build_count; build++) {
        sites.count = 0;
        evidence->sites_of(evidence->context, build, &sites);
        for (size_t i = 0; i < sites.count; i++)
            if (membership->member_of_site[sites.items[i]] >= 0)
                lf_mark(&marks, membership->member_of_site[sites.items[i]]);
        size_t count = lf_marks_drain(&marks, members), known = builds.keys.count;
        /* Most builds have the same members as an earlier one. */
        lf_hash128 hash = lf_hash128_of(bytes_of(members, count));
        if ((size_t)lf_intern(&builds, (lf_span){(const char *)&hash, sizeof hash}) < known)
            continue;
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && group_of[members[end]] == group_of[members[first]])
                end++;
            if (end - first >= membership->fewest)
                collect(into, group_of[members[first]], members + first, end - first);
        }
    }
    lf_interner_free(&builds);
    free(sites.items);
    free(marks.words);
    free(members);
}

static void collect_from_others(const lf_evidence *evidence, const lf_membership *membership,
                                collection *into)
{
    lf_buffer message = {0};
    for (size_t i = 0; i < into->distinct.keys.count; i++) {
        lf_span key = into->distinct.keys.items[i];
        LF_PACK(&message, key.size);
        lf_buffer_add(&message, key.data, key.size);
    }
    evidence->share(&message);
    int32_t *members = lf_alloc(membership->member_count, sizeof *members);
    for (lf_span rest = lf_buffer_span(&message); rest.size;) {
        size_t size;
        LF_UNPACK(&rest, size);
        lf_unpack(&rest, members, size);
        collect(into, membership->group_of_member[members[0]], members, size / sizeof *members);
    }
    free(members);
    lf_buffer_free(&message);
}

static int by_members(const void *a, const void *b)
{
    const lf_layout *x = a, *y = b;
    for (size_t i = 0; i < LF_MIN(x->count, y->count); i++)
        if (x->members[i] != y->members[i])
            return LF_ORDER(x->members[i], y->members[i]);
    return LF_ORDER(x->count, y->count);
}

void lf_find_layouts(const lf_evidence *evidence, const lf_membership *membership,
                     lf_layouts *layouts)
{
    layouts->presence =
        lf_arena_alloc(&layouts->arena, membership->member_count, sizeof *layouts->presence);
    if (!membership->member_count)
        return;
    collection all = {.per_group = lf_zalloc(membership->member_count, sizeof(int32_t))};
    collect_builds(evidence, membership, &all);
    collect_from_others(evidence, membership, &all);
    for (size_t i = 0; i < all.distinct.keys.count; i++) {
        lf_span key = all.distinct.keys.items[i];
        lf_layout layout = {.count = key.size / sizeof(int32_t),
                            .members = lf_arena_alloc(&layouts->arena, key.size, 1)};
        memcpy(layout.members, key.data, key.size);
        layout.group = membership->group_of_member[layout.members[0]];
        if (all.per_group[layout.group] <= LF_MAX_LAYOUTS)
            LF_PUSH(layouts->list, layout);
    }
    LF_SORT(layouts->list, by_members);
    for (size_t i = 0, bit = 0; i < layouts->list.count; i++) {
        lf_layout *layout = &layouts->list.items[i];
        bit = i && layout[-1].group == layout->group ? bit + 1 : 0;
        layout->bit.words[bit / 64] = (uint64_t)1 << bit % 64;
        for (size_t m = 0; m < layout->count; m++)
            lf_presence_add(&layouts->presence[layout->members[m]], &layout->bit);
    }
    free(all.per_group);
    lf_interner_free(&all.distinct);
}

void lf_layouts_free(lf_layouts *layouts)
{
    free(layouts->list.items);
    lf_arena_free(&layouts->arena);
}

bool lf_seen_together(const lf_presence *a, const lf_presence *b)
{
    uint64_t both = 0;
    for (size_t i = 0; i < LF_COUNT(a->words); i++)
        both |= a->words[i] & b->words[i];
    return both;
}

void lf_presence_add(lf_presence *into, const lf_presence *other)
{
    for (size_t i = 0; i < LF_COUNT(into->words); i++)
        into->words[i] |= other->words[i];
}
