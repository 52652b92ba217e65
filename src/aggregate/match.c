#include "aggregate/match.h"

#include "aggregate/outlines.h"
#include "analyze/names.h"
#include "parallel/team.h"

typedef struct {
    lf_place place;
    int32_t app, number; /* `number` is its index before sorting */
} site;

static int by_place(const void *a, const void *b)
{
    const site *x = a, *y = b;
    const lf_place *p = &x->place, *q = &y->place;
    int order = x->app != y->app ? LF_ORDER(x->app, y->app) : strcmp(p->file, q->file);
    const int32_t left[] = {p->first_line, p->last_line, p->partial, (int32_t)p->level};
    const int32_t right[] = {q->first_line, q->last_line, q->partial, (int32_t)q->level};
    for (size_t i = 0; !order && i < LF_COUNT(left); i++)
        order = LF_ORDER(left[i], right[i]);
    const char *const texts[][2] = {{p->regions, q->regions},
                                    {p->symbol, q->symbol},
                                    {p->module, q->module},
                                    {p->folder, q->folder}};
    for (size_t i = 0; !order && i < LF_COUNT(texts); i++)
        order = strcmp(texts[i][0], texts[i][1]);
    return order;
}

/* Returns the app of each of this rank's sites, or -1 for a site that only duplicate exports use.
 * Also ORs the heat of each observation into `heats`: see lf_heat_of. */
static int32_t *apps_of_sites(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                              uint8_t *heats)
{
    int32_t *apps = lf_alloc(rank_runs->sites.keys.count, sizeof *apps);
    lf_fill_missing(LF_INT, apps, rank_runs->sites.keys.count);
    lf_buffer room = {0};
    for (size_t i = 0; i < numbering->own_count; i++) {
        if (numbering->own_runs[i] < 0)
            continue;
        int32_t app = numbering->runs[numbering->own_runs[i]].app;
        const lf_observations block = {
            lf_spool_view(rank_runs->observations, i,
                          LF_BIT(observations, site) | LF_BIT(observations, coverage_pct), &room)};
        for (size_t row = 0; row < block.rows; row++)
            apps[block.site[row]] = app;
        for (size_t row = 0; block.coverage_pct && row < block.rows; row++)
            heats[block.site[row]] |= lf_heat_of(block.coverage_pct[row]);
    }
    lf_buffer_free(&room);
    return apps;
}

static void pack_site(const lf_rank_runs *rank_runs, size_t local, int32_t app, lf_buffer *message)
{
    LF_PACK(message, app);
    lf_place_pack(message, lf_place_of_site(rank_runs, (int32_t)local));
}

static site unpack_site(lf_span *message)
{
    site it = {0};
    LF_UNPACK(message, it.app);
    it.place = lf_place_unpack(message);
    return it;
}

/* Fills `sites` from the packed sites in `all`, in an order that depends only on their contents.
 * Returns the row that each key of `all` got. */
static int32_t *tabulate_sites(const lf_interner *all, const char *const *apps, lf_arena *arena,
                               lf_sites *sites)
{
    size_t count = all->keys.count;
    site *sorted = lf_alloc(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        lf_span packed = all->keys.items[i];
        packed.data = lf_arena_span(arena, packed);
        sorted[i] = unpack_site(&packed);
        sorted[i].number = (int32_t)i;
    }
    lf_sort(sorted, count, sizeof *sorted, by_place);

    int32_t *rows = lf_alloc(count, sizeof *rows);
    lf_table_reserve(&sites->table, count, LF_ALL_COLUMNS);
    sites->rows = count;
    for (size_t row = 0; row < count; row++) {
        const lf_place *place = &sorted[row].place;
        rows[sorted[row].number] = (int32_t)row;
        sites->loop[row] = sites->edition[row] = -1;
        sites->app[row] = apps[sorted[row].app];
        sites->module[row] = place->module;
        sites->folder[row] = place->folder;
        sites->file[row] = place->file;
        sites->first_line[row] = place->first_line;
        sites->last_line[row] = place->last_line;
        sites->regions[row] = place->regions;
        sites->partial[row] = (int8_t)place->partial;
        sites->function[row] = lf_demangle(arena, place->symbol);
        sites->symbol[row] = place->symbol;
        sites->level[row] = (int8_t)place->level;
    }
    free(sorted);
    return rows;
}

/* Fills `places` with the distinct sites of all ranks, and maps this rank's sites to its rows in
 * matching->own_sites. Returns the heat of each row. */
static uint8_t *number_sites(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                             lf_sites *places, lf_matching *matching)
{
    size_t count = rank_runs->sites.keys.count;
    uint8_t *own_heats = lf_zalloc(count, 1);
    int32_t *numbers = apps_of_sites(rank_runs, numbering, own_heats);
    lf_interner mine = {0}, all = {0};
    lf_buffer packed = {0};
    for (size_t local = 0; local < count; local++) {
        if (numbers[local] < 0)
            continue;
        packed.size = 0;
        pack_site(rank_runs, local, numbers[local], &packed);
        numbers[local] = lf_intern(&mine, lf_buffer_span(&packed));
    }
    lf_team_unite(&mine, &all);
    int32_t *rows = tabulate_sites(&all, numbering->apps, &matching->arena, places);
    uint8_t *heats = lf_zalloc(places->rows, 1);
    for (size_t local = 0; local < count; local++) {
        if (numbers[local] < 0)
            continue;
        numbers[local] = rows[lf_intern_find(&all, mine.keys.items[numbers[local]])];
        heats[numbers[local]] |= own_heats[local];
    }
    lf_team_or(heats, places->rows);
    matching->own_sites.usual = numbers;
    free(own_heats);
    free(rows);
    lf_buffer_free(&packed);
    lf_interner_free(&all);
    lf_interner_free(&mine);
    return heats;
}

void lf_stage_match(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                    lf_matching *matching)
{
    *matching = (lf_matching){.sites = LF_EMPTY(sites), .loops = LF_EMPTY(loops)};
    lf_sites places = LF_EMPTY(sites);
    uint8_t *heats = number_sites(rank_runs, numbering, &places, matching);
    lf_placements placements =
        lf_place_sites(rank_runs, numbering, &places, heats, &matching->own_sites);
    lf_table_reserve(&matching->sites.table, placements.count, LF_ALL_COLUMNS);
    for (size_t row = 0; row < placements.count; row++)
        lf_table_append(&matching->sites.table, &places.table, (size_t)placements.items[row].site,
                        1);
    lf_loops *loops = &matching->loops;
    lf_list_loops(&matching->sites, placements.items, numbering->apps, numbering->app_count,
                  &matching->arena, loops);
    free(placements.items);
    free(heats);
    lf_table_free(&places.table);
}

void lf_matching_free(lf_matching *matching)
{
    lf_table_free(&matching->sites.table);
    lf_table_free(&matching->loops.table);
    lf_renumbering_free(&matching->own_sites);
    lf_arena_free(&matching->arena);
}
