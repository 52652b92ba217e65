#include "aggregate/breakdowns.h"

#include "aggregate/spool_parts.h"
#include "analyze/statistics/reduce.h"
#include "match/functions.h"
#include "parallel/team.h"

enum { UNUSED = -1 };

static void take_loops(const lf_rank_runs *rank_runs, const lf_matching *matching,
                       lf_numbered_parts *loops)
{
    loops->parts = lf_loops_as_parts(&matching->loops);
    loops->observations = rank_runs->observations;
    loops->site_rows = &matching->own_sites;
    loops->own_parts = lf_alloc(matching->sites.rows, sizeof(int32_t));
    for (size_t row = 0; row < matching->sites.rows; row++)
        loops->own_parts[row] = matching->sites.loop[row];
}

/* Returns the largest coverage that each sighting has on any rank. It is UNUSED for a sighting that
 * only a duplicate export has. */
static float *weigh_sightings(const lf_numbering *numbering, const lf_numbered_parts *breakdown,
                              const int32_t *numbers)
{
    size_t count = breakdown->sightings.keys.count;
    float *coverage_pct = lf_alloc(count, sizeof *coverage_pct);
    for (size_t i = 0; i < count; i++)
        coverage_pct[i] = UNUSED;
    lf_buffer room = {0};
    for (size_t i = 0; count && i < numbering->own_count; i++) {
        const lf_observations rows = {
            lf_spool_view(breakdown->observations, i, LF_PART_OBSERVATIONS, &room)};
        for (size_t row = 0; numbering->own_runs[i] >= 0 && row < rows.rows; row++) {
            float *most = &coverage_pct[numbers[rows.site[row]]];
            *most = fmaxf(*most, fmaxf(rows.coverage_pct[row], 0));
        }
    }
    lf_buffer_free(&room);
    lf_team_largest(coverage_pct, count);
    return coverage_pct;
}

static void number_parts(const lf_spooled_parts *listed, const lf_numbering *numbering,
                         const lf_interner *apps, lf_numbered_parts *breakdown)
{
    const lf_interner *mine = &listed->sightings, *all = &breakdown->sightings;
    breakdown->observations = listed->rows;
    lf_team_unite(mine, &breakdown->sightings);
    int32_t *numbers = breakdown->own_parts = lf_alloc(mine->keys.count, sizeof *numbers);
    for (size_t i = 0; i < mine->keys.count; i++)
        numbers[i] = lf_intern_find(all, mine->keys.items[i]);

    float *coverage_pct = weigh_sightings(numbering, breakdown, numbers);
    int32_t *places = lf_alloc(all->keys.count, sizeof *places);
    LF_VECTOR(lf_sighting) used = {0};
    for (size_t i = 0; i < all->keys.count; i++) {
        const char *app;
        lf_sighting it = lf_unpack_sighting(all->keys.items[i], &app);
        it.app = lf_intern_find(apps, lf_span_of(app));
        it.coverage_pct = coverage_pct[i];
        places[i] = it.coverage_pct < 0 ? UNUSED : (int32_t)used.count;
        if (places[i] != UNUSED)
            LF_PUSH(used, it);
    }
    breakdown->parts.schema = lf_breakdowns[breakdown->of].parts;
    lf_join_executables(breakdown->of, used.items, used.count, numbering->app_count);
    lf_join_libraries(breakdown->of, used.items, used.count, &breakdown->arena);
    if (breakdown->of == LF_OF_FUNCTION)
        lf_match_functions(used.items, used.count, &breakdown->arena);
    int32_t *parts = lf_tabulate_parts(used.items, used.count, numbering->apps, &breakdown->parts);
    for (size_t i = 0; i < mine->keys.count; i++)
        numbers[i] = places[numbers[i]] == UNUSED ? UNUSED : parts[places[numbers[i]]];
    free(parts);
    free(used.items);
    free(places);
    free(coverage_pct);
}

static void find_applications(const lf_interner *apps, lf_numbered_parts *breakdown)
{
    const lf_parts *parts = &breakdown->parts;
    breakdown->applications = lf_zalloc(apps->keys.count, sizeof(int32_t));
    for (size_t part = 0; part < parts->rows; part++)
        if (parts->kind[part] == LF_PART_APPLICATION)
            breakdown->applications[lf_intern_find(apps, lf_span_of(parts->app[part]))] =
                (int32_t)part;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void number_hosts(const lf_interner *mine, lf_numbered_breakdowns *breakdowns)
{
    lf_hosts *hosts = &breakdowns->hosts;
    const lf_interner *all = &breakdowns->host_names;
    lf_team_unite(mine, &breakdowns->host_names);
    *hosts = LF_EMPTY(hosts);
    lf_table_reserve(&hosts->table, all->keys.count, LF_ALL_COLUMNS);
    for (; hosts->rows < all->keys.count; hosts->rows++)
        hosts->name[hosts->rows] = all->keys.items[hosts->rows].data;
    lf_sort(hosts->name, hosts->rows, sizeof *hosts->name, by_name);
    breakdowns->own_hosts = lf_alloc(mine->keys.count, sizeof(int32_t));
    for (size_t row = 0; row < hosts->rows; row++) {
        int32_t own = lf_intern_find(mine, lf_span_of(hosts->name[row]));
        if (own >= 0)
            breakdowns->own_hosts[own] = (int32_t)row;
    }
}

void lf_stage_break_down(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                         const lf_matching *matching, lf_numbered_breakdowns *breakdowns)
{
    lf_interner apps = {0};
    for (size_t app = 0; app < numbering->app_count; app++)
        lf_intern_text(&apps, numbering->apps[app]);
    for (lf_of of = 0; of < LF_STORED_BREAKDOWNS; of++) {
        lf_numbered_parts *breakdown = &breakdowns->of[of];
        breakdown->of = of;
        if (of == LF_OF_LOOP)
            take_loops(rank_runs, matching, breakdown);
        else
            number_parts(&rank_runs->listed[of], numbering, &apps, breakdown);
        find_applications(&apps, breakdown);
    }
    number_hosts(&rank_runs->hosts, breakdowns);
    lf_number_detail(rank_runs, numbering, &breakdowns->detail);
    lf_interner_free(&apps);
}

void lf_numbered_breakdowns_free(lf_numbered_breakdowns *breakdowns)
{
    for (lf_numbered_parts *it = breakdowns->of; it < breakdowns->of + LF_STORED_BREAKDOWNS; it++) {
        if (it->parts.capacity)
            lf_table_free(&it->parts.table);
        free(it->applications);
        free(it->own_parts);
        lf_interner_free(&it->sightings);
        lf_arena_free(&it->arena);
    }
    lf_table_free(&breakdowns->hosts.table);
    free(breakdowns->own_hosts);
    lf_numbered_detail_free(&breakdowns->detail);
    lf_interner_free(&breakdowns->host_names);
}
