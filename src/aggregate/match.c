#include "aggregate/match.h"

#include "analyze/match/match.h"
#include "analyze/names.h"
#include "parallel/team.h"

typedef struct {
    lf_place place;
    int32_t app, number; /* the number is that of its arrival */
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

/* The app of each of the share's sites that a run uses, else -1: duplicates leave some unused. */
static int32_t *apps_of_sites(const lf_share *share, const lf_numbering *numbering)
{
    int32_t *apps = lf_alloc(share->sites.keys.count, sizeof *apps);
    lf_fill_missing(LF_INT, apps, share->sites.keys.count);
    lf_buffer room = {0};
    for (size_t i = 0; i < numbering->own_count; i++) {
        if (numbering->own_runs[i] < 0)
            continue;
        int32_t app = numbering->runs[numbering->own_runs[i]].app;
        lf_observations piece;
        lf_spool_view(share->site_numbers, i, 1, &room, &piece.table);
        for (size_t row = 0; row < piece.rows; row++)
            apps[piece.site[row]] = app;
    }
    lf_buffer_free(&room);
    return apps;
}

static void pack_site(const lf_share *share, size_t local, int32_t app, lf_buffer *message)
{
    int32_t app_and_place[2];
    memcpy(app_and_place, share->sites.keys.items[local].data, sizeof app_and_place);
    LF_PACK(message, app);
    lf_place_pack(message, &share->places.list.items[app_and_place[1]]);
}

static site unpack_site(lf_span *message)
{
    site it = {0};
    LF_UNPACK(message, it.app);
    it.place = lf_place_unpack(message);
    return it;
}

/* Fills matching->sites, in an order that depends on nothing but their contents. Returns the row of
 * each of `all`. */
static int32_t *tabulate_sites(const lf_interner *all, const char *const *apps,
                               lf_matching *matching)
{
    size_t count = all->keys.count;
    site *sorted = lf_alloc(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        lf_span packed = all->keys.items[i];
        packed.data = lf_arena_span(&matching->arena, packed);
        sorted[i] = unpack_site(&packed);
        sorted[i].number = (int32_t)i;
    }
    lf_sort(sorted, count, sizeof *sorted, by_place);

    lf_sites *sites = &matching->sites;
    int32_t *rows = lf_alloc(count, sizeof *rows);
    lf_table_reserve(&sites->table, count, LF_ALL_COLUMNS);
    sites->rows = count;
    for (size_t row = 0; row < count; row++) {
        const lf_place *place = &sorted[row].place;
        rows[sorted[row].number] = (int32_t)row;
        sites->app[row] = apps[sorted[row].app];
        sites->module[row] = place->module;
        sites->folder[row] = place->folder;
        sites->file[row] = place->file;
        sites->first_line[row] = place->first_line;
        sites->last_line[row] = place->last_line;
        sites->regions[row] = place->regions;
        sites->partial[row] = (int8_t)place->partial;
        sites->function[row] = lf_demangle(&matching->arena, place->symbol);
        sites->symbol[row] = place->symbol;
        sites->level[row] = (int8_t)place->level;
    }
    free(sorted);
    return rows;
}

static void number_sites(const lf_share *share, const lf_numbering *numbering,
                         lf_matching *matching)
{
    size_t count = share->sites.keys.count;
    int32_t *numbers = apps_of_sites(share, numbering);
    lf_interner mine = {0}, all = {0};
    lf_buffer packed = {0};
    for (size_t local = 0; local < count; local++) {
        if (numbers[local] < 0)
            continue;
        packed.size = 0;
        pack_site(share, local, numbers[local], &packed);
        numbers[local] = lf_intern(&mine, lf_buffer_span(&packed));
    }
    lf_team_unite(&mine, &all);
    int32_t *rows = tabulate_sites(&all, numbering->apps, matching);
    for (size_t local = 0; local < count; local++)
        if (numbers[local] >= 0)
            numbers[local] = rows[lf_intern_find(&all, mine.keys.items[numbers[local]])];
    matching->own_sites = numbers;
    free(rows);
    lf_buffer_free(&packed);
    lf_interner_free(&all);
    lf_interner_free(&mine);
}

typedef struct {
    const lf_share *share;
    const int32_t *own_runs, *own_sites;
    LF_VECTOR(size_t) first_runs; /* of each build, then the end */
    lf_buffer room;
} builds;

static void sites_of_build(void *context, size_t build, lf_numbers *sites)
{
    builds *all = context;
    for (size_t run = all->first_runs.items[build]; run < all->first_runs.items[build + 1]; run++) {
        if (all->own_runs[run] < 0)
            continue;
        lf_observations piece;
        lf_spool_view(all->share->site_numbers, run, 1, &all->room, &piece.table);
        int32_t *next = LF_RESERVE(*sites, sites->count + piece.rows);
        next += sites->count;
        for (size_t row = 0; row < piece.rows; row++)
            next[row] = all->own_sites[piece.site[row]];
        sites->count += piece.rows;
    }
}

static void find_loops(const lf_share *share, const lf_numbering *numbering, lf_matching *matching)
{
    builds all = {
        .share = share, .own_runs = numbering->own_runs, .own_sites = matching->own_sites};
    for (size_t run = 0; run <= numbering->own_count; run++)
        if (run == numbering->own_count || !share->same_build.items[run])
            LF_PUSH(all.first_runs, run);
    lf_loops *loops = &matching->loops;
    lf_match(
        &matching->sites, numbering->apps, numbering->app_count,
        &(lf_evidence){&all, all.first_runs.count - 1, sites_of_build, lf_team_or, lf_team_share},
        &matching->arena, loops);
    free(all.first_runs.items);
    lf_buffer_free(&all.room);
}

void lf_step_match(const lf_share *share, const lf_numbering *numbering, lf_matching *matching)
{
    *matching = (lf_matching){.sites = LF_EMPTY(sites), .loops = LF_EMPTY(loops)};
    number_sites(share, numbering, matching);
    find_loops(share, numbering, matching);
}

void lf_matching_free(lf_matching *matching)
{
    lf_table_free(&matching->sites.table);
    lf_table_free(&matching->loops.table);
    free(matching->own_sites);
    lf_arena_free(&matching->arena);
}
