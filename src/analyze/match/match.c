#include "analyze/match/steps.h"

#include "analyze/names.h"
#include "base/unique.h"

/* Sets `family`, and `block` and `cluster` as far as they follow from names alone. */
static void group_by_name(lf_joining *matching, lf_interner *families)
{
    const lf_sites *sites = matching->sites;
    lf_interner unlocated = {0};
    int32_t *first_unlocated = lf_zalloc(sites->rows, sizeof *first_unlocated);
    lf_arena scratch = {0};
    lf_intern_text(families, "");
    for (int32_t site = 0, app = 0, file = 0; (size_t)site < sites->rows; site++) {
        if (!lf_same(sites->app[site], sites->app[app]))
            app = file = site;
        if (!lf_same(sites->file[site], sites->file[file]))
            file = site;
        lf_arena_reset(&scratch);
        int32_t family =
            lf_intern(families, lf_span_of(lf_function_family(&scratch, sites->function[site])));
        matching->family[site] = family;
        bool located = *sites->file[site] && sites->last_line[site] != 0;
        matching->block[site] = located ? file : -1;
        matching->merged[site] = site;
        if (located)
            continue;
        size_t known = unlocated.keys.count;
        size_t number = (size_t)lf_intern(&unlocated, LF_TUPLE(app, family));
        if (number == known)
            first_unlocated[number] = site;
        matching->cluster[site] = first_unlocated[number];
    }
    lf_arena_free(&scratch);
    free(first_unlocated);
    lf_interner_free(&unlocated);
}

typedef struct {
    const lf_joining *matching;
    const lf_interner *families;
    lf_loops *loops;
    lf_numbers first_sites; /* by loop; -1 for none */
} listing;

static int32_t add_loop(listing *state, const char *app, lf_loop_kind kind, int32_t site)
{
    lf_loops *loops = state->loops;
    size_t loop = lf_table_add_row(&loops->table);
    loops->app[loop] = app;
    loops->kind[loop] = (int8_t)kind;
    loops->run_count[loop] = 0;
    LF_PUSH(state->first_sites, site);
    return (int32_t)loop;
}

static void place_site(listing *state, lf_sites *sites, int32_t site)
{
    const lf_joining *matching = state->matching;
    lf_loops *loops = state->loops;
    int32_t first = lf_root(matching->merged, site), loop;
    if (first == site) {
        bool known = matching->block[site] >= 0 || matching->family[site];
        loop = add_loop(state, sites->app[site], known ? LF_LOOP : LF_LOOP_UNKNOWN, site);
        if (matching->block[site] >= 0) {
            loops->file[loop] = sites->file[site];
            loops->first_line[loop] = sites->first_line[site];
        }
    } else {
        loop = sites->loop[first];
    }
    sites->loop[site] = loop;
    /* Of an edited loop, give the lines of one version rather than a range across both. */
    if (matching->cluster[site] == first && matching->block[site] >= 0)
        loops->last_line[loop] = LF_MAX(loops->last_line[loop], sites->last_line[site]);
    if (!*loops->function[loop] && loops->kind[loop] == LF_LOOP)
        loops->function[loop] = sites->function[site];
}

static const char *name_loop(const void *context, lf_arena *arena, size_t loop, int detail)
{
    static const char *const special[] = {[LF_LOOP_UNKNOWN] = "<unknown>",
                                          [LF_LOOP_OUTSIDE] = "<outside loops>",
                                          [LF_LOOP_APPLICATION] = "<application>"};
    const listing *state = context;
    const lf_loops *loops = state->loops;
    if (loops->kind[loop] != LF_LOOP)
        return special[loops->kind[loop]];
    int32_t site = state->first_sites.items[loop];
    if (!*loops->file[loop])
        return lf_arena_span(arena, state->families->keys.items[state->matching->family[site]]);
    const char *folder =
        state->matching->has_namesake[site] ? state->matching->sites->folder[site] : "";
    const char *name = lf_arena_format(arena, "%s%s%s:%d", folder, *folder ? "/" : "",
                                       loops->file[loop], loops->first_line[loop]);
    bool has_range = detail && loops->last_line[loop] != loops->first_line[loop];
    return has_range ? lf_arena_format(arena, "%s-%d", name, loops->last_line[loop]) : name;
}

void lf_match(lf_sites *sites, const char *const *apps, size_t app_count,
              const lf_evidence *evidence, lf_arena *arena, lf_loops *loops)
{
    lf_arena scratch = {0};
    lf_interner families = {0};
    lf_joining matching = {.sites = sites,
                           .evidence = evidence,
                           .family = lf_arena_alloc(&scratch, sites->rows, sizeof(int32_t)),
                           .block = lf_arena_alloc(&scratch, sites->rows, sizeof(int32_t)),
                           .has_namesake = lf_arena_alloc(&scratch, sites->rows, sizeof(bool)),
                           .cluster = lf_arena_alloc(&scratch, sites->rows, sizeof(int32_t)),
                           .merged = lf_arena_alloc(&scratch, sites->rows, sizeof(int32_t))};
    group_by_name(&matching, &families);
    lf_split_folders(&matching);
    lf_cluster_lines(&matching);
    lf_pair_edits(&matching);

    listing state = {.matching = &matching, .families = &families, .loops = loops};
    int32_t site = 0;
    for (size_t app = 0; app < app_count; app++) {
        add_loop(&state, apps[app], LF_LOOP_APPLICATION, -1);
        add_loop(&state, apps[app], LF_LOOP_OUTSIDE, -1);
        for (; (size_t)site < sites->rows && lf_same(sites->app[site], apps[app]); site++)
            place_site(&state, sites, site);
    }
    lf_unique_names(name_loop, &state, 1, loops->app, loops->rows, arena, loops->name);

    free(matching.shifts);
    free(state.first_sites.items);
    lf_interner_free(&families);
    lf_arena_free(&scratch);
}
