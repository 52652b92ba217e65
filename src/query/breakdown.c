#include "query/breakdown.h"

#include "analyze/names.h"
#include "base/intern.h"
#include "match/parts.h"
#include "query/holders.h"

typedef struct {
    lf_contents *contents;
    lf_of of;
    lf_query_breakdown *breakdown;
    LF_VECTOR(const char *) apps;
    lf_interner app_numbers;
    LF_VECTOR(lf_sighting) sightings;
} gathering;

static int32_t sight(gathering *state, const char *app, lf_sighting it)
{
    it.app = lf_intern_find(&state->app_numbers, lf_span_of(app));
    if (it.app < 0)
        return -1;
    LF_PUSH(state->sightings, it);
    return (int32_t)state->sightings.count - 1;
}

static lf_sighting sum_named(lf_part_kind kind, const char *name)
{
    lf_sighting it = lf_named_sighting("", name, "");
    it.kind = kind;
    it.is_from_loops = true;
    return it;
}

static void sight_apps(gathering *state)
{
    const lf_loops *loops = &state->contents->catalog.loops;
    for (size_t loop = 0; loop < loops->rows; loop++) {
        if (loops->kind[loop] != LF_LOOP_APPLICATION ||
            (size_t)lf_intern(&state->app_numbers, lf_span_of(loops->app[loop])) <
                state->apps.count)
            continue;
        LF_PUSH(state->apps, loops->app[loop]);
        sight(state, loops->app[loop], sum_named(LF_PART_REST, "<outside loops>"));
    }
}

static int site_column(lf_of of)
{
    return lf_schema_find(&lf_sites_schema, lf_breakdowns[of].site_column);
}

static const char *sum_name(lf_contents *contents, lf_of of, size_t site)
{
    if (!lf_breakdowns[of].site_column)
        return "";
    if (of != LF_OF_FUNCTION)
        return ((const char *const *)contents->sites.table.column[site_column(of)])[site];
    const char *function = lf_function_of_site(contents, site);
    const char *family = lf_function_family(&contents->arena, function);
    return *family ? family : function;
}

/* Adds a sighting for the sum of loops that each site belongs to. Returns each site's sighting, or
 * -1. sight_stored does the same for each stored part. */
static int32_t *sight_sums(gathering *state)
{
    lf_contents *contents = state->contents;
    int32_t *found = lf_arena_alloc(&contents->arena, contents->sites.rows, sizeof *found);
    for (size_t site = 0; site < contents->sites.rows; site++) {
        const char *name = sum_name(contents, state->of, site);
        lf_sighting it = *name ? sum_named(LF_PART, name) : sum_named(LF_PART_UNKNOWN, "<unknown>");
        if (state->of == LF_OF_MODULE)
            it.module = name;
        found[site] = sight(state, contents->catalog.loops.app[contents->sites.loop[site]], it);
    }
    return found;
}

static int32_t *sight_stored(gathering *state, const lf_parts *stored)
{
    int32_t *found = lf_arena_alloc(&state->contents->arena, stored->rows, sizeof *found);
    for (size_t row = 0; row < stored->rows; row++) {
        lf_sighting it =
            lf_named_sighting(stored->module[row], stored->name[row], stored->category[row]);
        it.file = stored->file[row];
        it.first_line = stored->first_line[row];
        it.last_line = stored->last_line[row];
        found[row] = stored->kind[row] == LF_PART ? sight(state, stored->app[row], it) : -1;
    }
    return found;
}

static void to_parts(int32_t *sightings, size_t count, const int32_t *part_of)
{
    for (size_t i = 0; i < count; i++)
        sightings[i] = sightings[i] < 0 ? -1 : part_of[sightings[i]];
}

static bool tabulate(gathering *state, lf_error *error)
{
    lf_contents *contents = state->contents;
    lf_query_breakdown *breakdown = state->breakdown;
    sight_apps(state);
    int32_t *sums = sight_sums(state);
    int32_t *listed = sight_stored(state, &breakdown->stored.parts);
    for (size_t site = 0; site < contents->sites.rows; site++)
        if (sums[site] < 0)
            return lf_contradiction(contents, "loops", error);

    int32_t *part_of = lf_tabulate_parts(state->sightings.items, state->sightings.count,
                                         state->apps.items, &breakdown->parts);
    bool *is_from_loops = lf_arena_alloc(&contents->arena, breakdown->parts.rows, sizeof(bool));
    for (size_t i = 0; i < state->sightings.count; i++)
        is_from_loops[part_of[i]] = state->sightings.items[i].is_from_loops;
    to_parts(sums, contents->sites.rows, part_of);
    to_parts(listed, breakdown->stored.parts.rows, part_of);
    free(part_of);
    breakdown->is_from_loops = is_from_loops;
    breakdown->sum_of_site = sums;
    breakdown->part_of_row = listed;
    breakdown->holder_of_site = lf_find_holders(contents, state->of);
    breakdown->reducer = lf_reducer_create(breakdown->parts.rows);
    return true;
}

const lf_query_breakdown *lf_read_breakdown(lf_contents *contents, lf_of of, lf_error *error)
{
    lf_query_breakdown *breakdown = &contents->breakdowns[of];
    if (breakdown->reducer)
        return breakdown;
    breakdown->parts.table.schema = lf_breakdowns[LF_OF_FUNCTION].parts;
    gathering state = {.contents = contents, .of = of, .breakdown = breakdown};
    lf_columns needed = of == LF_OF_FUNCTION ? LF_HOLDER_NEEDS : LF_BIT(sites, module);
    if (lf_breakdowns[of].site_column)
        needed |= (lf_columns)1 << site_column(of);
    bool done = lf_read_sites(contents, needed, error) &&
                lf_open_breakdown(contents->store, of, &contents->catalog.runs, &breakdown->stored,
                                  error) &&
                tabulate(&state, error);
    lf_interner_free(&state.app_numbers);
    free(state.apps.items);
    free(state.sightings.items);
    return done ? breakdown : NULL;
}
