#include "match/follow.h"

#include "analyze/names.h"
#include "match/symbols.h"

static int by_sites(const void *a, const void *b)
{
    const lf_outline *x = a, *y = b;
    for (size_t i = 0; i < LF_MIN(x->count, y->count); i++)
        if (x->sites[i] != y->sites[i])
            return LF_ORDER(x->sites[i], y->sites[i]);
    return LF_ORDER(x->count, y->count);
}

static void number_families(const lf_matched_file *file)
{
    lf_interner families = {0};
    lf_arena scratch = {0};
    lf_intern_text(&families, "");
    for (size_t site = 0; site < file->sites->rows; site++) {
        lf_arena_reset(&scratch);
        const char *family = lf_function_family(
            &scratch, lf_parse_symbol(&scratch, file->sites->function[site]).function);
        file->family[site] = lf_intern(&families, lf_span_of(family));
    }
    lf_arena_free(&scratch);
    lf_interner_free(&families);
}

/* Placements as they are found, with the numbers that lf_follow_loops gave. */
typedef struct {
    lf_interner pairs; /* (site, loop) */
    lf_placements list;
    lf_numbers editions; /* union-find sets, since editions that share a site are one */
} findings;

static void note_build(const lf_build_loops *build, bool has_namesake, findings *found)
{
    const lf_outline *outline = build->outline;
    for (size_t i = 0; i < outline->count; i++) {
        if (build->of_site[i] < 0)
            continue;
        const lf_appearance *it = &build->appearances[build->of_site[i]];
        int32_t number = outline->placements[i] =
            lf_intern(&found->pairs, LF_TUPLE(outline->sites[i], it->loop));
        if ((size_t)number == found->list.count)
            LF_PUSH(found->list,
                    (lf_placement){outline->sites[i], it->loop, it->edition, has_namesake});
        lf_unite(found->editions.items, found->list.items[number].edition, it->edition);
    }
}

static void match_source(const lf_matched_file *file, const lf_nodes *nodes, int32_t source,
                         findings *found)
{
    lf_arena arena = {0};
    lf_build_loops *builds = lf_alloc(file->outline_count, sizeof *builds);
    size_t count = 0;
    for (size_t i = 0; i < file->outline_count; i++) {
        lf_find_appearances(file, nodes, &file->outlines[i], source, &arena, &builds[count]);
        count += builds[count].count > 0;
    }
    int32_t next = (int32_t)found->editions.count;
    if (count)
        lf_follow_loops(nodes, builds, count, &next);
    while (found->editions.count < (size_t)next)
        LF_PUSH(found->editions, (int32_t)found->editions.count);
    for (size_t i = 0; i < count; i++)
        note_build(&builds[i], file->source_count > 1, found);
    free(builds);
    lf_arena_free(&arena);
}

static int by_site(const void *a, const void *b)
{
    const lf_placement *x = a, *y = b;
    return x->site != y->site ? LF_ORDER(x->site, y->site) : LF_ORDER(x->loop, y->loop);
}

/* Sorts the placements by site. Numbers each loop by its first placement, and its editions from
 * 0. */
static void renumber(const lf_matched_file *file, findings *found)
{
    LF_SORT(found->list, by_site);
    int32_t *places = lf_zalloc(found->pairs.keys.count, sizeof *places);
    /* `first_place` and `edition` count from 1, so that 0 means not yet set. */
    struct {
        int32_t first_place, edition_count, edition;
    } *numbers = lf_zalloc(found->editions.count, sizeof *numbers);
    for (int32_t place = 0; (size_t)place < found->list.count; place++) {
        lf_placement *it = &found->list.items[place];
        if (it->loop < 0)
            continue;
        places[lf_intern_find(&found->pairs, LF_TUPLE(it->site, it->loop))] = place;
        int32_t edition = lf_root(found->editions.items, it->edition);
        if (!numbers[it->loop].first_place)
            numbers[it->loop].first_place = place + 1;
        if (!numbers[edition].edition)
            numbers[edition].edition = ++numbers[it->loop].edition_count;
        it->edition = numbers[edition].edition - 1;
        it->loop = numbers[it->loop].first_place - 1;
    }
    for (const lf_outline *it = file->outlines; it < file->outlines + file->outline_count; it++)
        for (size_t i = 0; i < it->count; i++)
            it->placements[i] = places[it->placements[i]];
    free(numbers);
    free(places);
}

lf_placements lf_match_file(const lf_sites *sites, lf_site_evidence evidence, lf_outline *outlines,
                            size_t outline_count)
{
    lf_sort(outlines, outline_count, sizeof *outlines, by_sites);
    lf_matched_file file = {.sites = sites,
                            .outlines = outlines,
                            .outline_count = outline_count,
                            .heat = evidence.heats,
                            .family = lf_alloc(sites->rows, sizeof(int32_t)),
                            .source = lf_alloc(sites->rows, sizeof(int32_t))};
    lf_arena arena = {0};
    file.text = lf_arena_alloc(&arena, sites->rows, sizeof *file.text);
    for (size_t site = 0; evidence.sources && site < sites->rows; site++)
        if (evidence.sources[site])
            file.text[site] = lf_loop_text_of(evidence.sources[site], sites->file[site], &arena);
    number_families(&file);
    lf_split_folders(&file);
    lf_nodes nodes = lf_nodes_of(&file);
    findings found = {0};
    for (int32_t source = 0; source < file.source_count; source++)
        match_source(&file, &nodes, source, &found);
    for (int32_t site = 0; (size_t)site < sites->rows; site++)
        if (file.source[site] < 0)
            LF_PUSH(found.list, (lf_placement){.site = site, .loop = -1});
    renumber(&file, &found);

    free(found.editions.items);
    lf_interner_free(&found.pairs);
    lf_nodes_free(&nodes);
    lf_arena_free(&arena);
    free(file.source);
    free(file.family);
    return found.list;
}
