/* The table of loops, and their names. */
#include "match/match.h"

#include "analyze/names.h"
#include "base/intern.h"
#include "base/unique.h"
#include "match/symbols.h"

typedef struct {
    lf_sites *sites;
    const lf_placement *placements;
    lf_loops *loops;
    lf_numbers first_sites; /* by loop: its first site, or -1 */
    lf_interner unlocated;  /* the keys of the app's sites with no location */
    /* Of those sites: each family with a compiler, the same with a region, and the families in
     * which one compiler has several regions. */
    lf_interner compilers, regions, with_several_regions;
    bool *is_one_region;        /* by site */
    lf_numbers unlocated_sites; /* the first site of each of those families */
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

static size_t number_of(lf_interner *texts, const char *text)
{
    return (size_t)lf_intern(texts, lf_span_of(text));
}

static void note_region(listing *state, const char *function, lf_arena *scratch)
{
    const lf_symbol symbol = lf_parse_symbol(scratch, function);
    const char *family = lf_function_family(scratch, symbol.function);
    if (!*family || !*symbol.region)
        return;
    size_t regions = state->regions.keys.count, compilers = state->compilers.keys.count;
    if (number_of(&state->regions, LF_JOIN(scratch, family, "\n", symbol.region)) == regions &&
        number_of(&state->compilers, lf_arena_format(scratch, "%s\n%c", family, *symbol.region)) <
            compilers)
        (void)lf_intern_text(&state->with_several_regions, family);
}

/* With no location, the loops of one function are one loop. Its OpenMP regions stay apart if it has
 * several; a single one is left with the function, so that it matches across compilers. */
static void place_unlocated(listing *state, int32_t site, lf_arena *scratch)
{
    lf_sites *sites = state->sites;
    const lf_symbol symbol = lf_parse_symbol(scratch, sites->function[site]);
    const char *family = lf_function_family(scratch, symbol.function);
    state->is_one_region[site] =
        *symbol.region && lf_intern_find(&state->with_several_regions, lf_span_of(family)) >= 0;
    size_t number = number_of(&state->unlocated, state->is_one_region[site]
                                                     ? LF_JOIN(scratch, family, "\n", symbol.region)
                                                     : family);
    if (number == state->unlocated_sites.count) {
        LF_PUSH(state->unlocated_sites, site);
        sites->loop[site] =
            add_loop(state, sites->app[site], *family ? LF_LOOP : LF_LOOP_UNKNOWN, site);
    }
    sites->loop[site] = sites->loop[state->unlocated_sites.items[number]];
}

static void place_located(listing *state, int32_t site)
{
    lf_sites *sites = state->sites;
    lf_loops *loops = state->loops;
    int32_t first = state->placements[site].loop;
    int32_t loop = sites->loop[site] =
        first == site ? add_loop(state, sites->app[site], LF_LOOP, site) : sites->loop[first];
    loops->file[loop] = sites->file[first];
    loops->first_line[loop] = sites->first_line[first];
    /* Of an edited loop, give the lines of one edition rather than a range across all. */
    if (sites->edition[site] == sites->edition[first])
        loops->last_line[loop] = LF_MAX(loops->last_line[loop], sites->last_line[site]);
}

/* The family, and for one of several regions what follows it in the name, as "step._omp_fn.1". */
static const char *name_unlocated(lf_arena *arena, const char *function, bool is_one_region)
{
    const char *family = lf_function_family(arena, function);
    const char *region = is_one_region ? lf_parse_symbol(arena, function).region + 1 : "";
    return *region == '.' ? LF_JOIN(arena, family, region) : family;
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
        return name_unlocated(arena, state->sites->function[site], state->is_one_region[site]);
    const char *folder = state->placements[site].has_namesake ? state->sites->folder[site] : "";
    const char *name = lf_arena_format(arena, "%s%s%s:%d", folder, *folder ? "/" : "",
                                       loops->file[loop], loops->first_line[loop]);
    bool has_range = detail && loops->last_line[loop] != loops->first_line[loop];
    return has_range ? lf_arena_format(arena, "%s-%d", name, loops->last_line[loop]) : name;
}

void lf_list_loops(lf_sites *sites, const lf_placement *placements, const char *const *apps,
                   size_t app_count, lf_arena *arena, lf_loops *loops)
{
    listing state = {.sites = sites,
                     .placements = placements,
                     .loops = loops,
                     .is_one_region = lf_zalloc(sites->rows, sizeof(bool))};
    lf_arena scratch = {0};
    int32_t site = 0;
    for (size_t app = 0; app < app_count; app++) {
        add_loop(&state, apps[app], LF_LOOP_APPLICATION, -1);
        add_loop(&state, apps[app], LF_LOOP_OUTSIDE, -1);
        for (size_t next = (size_t)site; next < sites->rows && lf_same(sites->app[next], apps[app]);
             next++) {
            lf_arena_reset(&scratch);
            if (placements[next].loop < 0)
                note_region(&state, sites->function[next], &scratch);
        }
        for (; (size_t)site < sites->rows && lf_same(sites->app[site], apps[app]); site++) {
            lf_arena_reset(&scratch);
            sites->edition[site] = placements[site].edition;
            if (placements[site].loop < 0)
                place_unlocated(&state, site, &scratch);
            else
                place_located(&state, site);
            int32_t loop = sites->loop[site];
            if (!*loops->function[loop] && loops->kind[loop] == LF_LOOP)
                loops->function[loop] = sites->function[site];
        }
        lf_interner *of_app[] = {&state.unlocated, &state.compilers, &state.regions,
                                 &state.with_several_regions};
        for (size_t i = 0; i < LF_COUNT(of_app); i++) {
            lf_interner_free(of_app[i]);
            *of_app[i] = (lf_interner){0};
        }
        state.unlocated_sites.count = 0;
    }
    lf_unique_names(name_loop, &state, 1, loops->app, loops->rows, arena, loops->name);
    free(state.unlocated_sites.items);
    free(state.is_one_region);
    free(state.first_sites.items);
    lf_arena_free(&scratch);
}
