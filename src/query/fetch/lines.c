#include "query/fetch/lines.h"

#include "match/match.h"
#include "query/fetch/rows.h"

typedef struct {
    lf_loop_lines *items; /* of the loops that vary, in their order; NULL until they are read */
    size_t count;
} config_lines;

struct lf_line_cache {
    const lf_query *query;
    lf_arena *arena;
    lf_error *error;
    bool has_failed;
    const bool *varies; /* by loop: its sites are not all on the same lines; NULL until read */
    int32_t *places;    /* scratch, by loop: 1 + its index in the list being made, or 0 */
    config_lines *configs;
};

lf_line_cache *lf_line_cache_create(const lf_query *query, lf_arena *arena, lf_error *error)
{
    lf_line_cache *cache = lf_arena_alloc(arena, 1, sizeof *cache);
    *cache = (lf_line_cache){.query = query, .arena = arena, .error = error};
    return cache;
}

bool lf_line_cache_failed(const lf_line_cache *cache)
{
    return cache->has_failed;
}

static const bool *find_varying(lf_contents *contents)
{
    const lf_sites *sites = &contents->sites;
    const lf_loops *loops = &contents->catalog.loops;
    bool *varies = lf_arena_alloc(&contents->arena, loops->rows, sizeof *varies);
    for (size_t site = 0; site < sites->rows; site++) {
        int32_t loop = sites->loop[site];
        varies[loop] |= *loops->file[loop] && (sites->first_line[site] != loops->first_line[loop] ||
                                               sites->last_line[site] != loops->last_line[loop]);
    }
    return varies;
}

static bool read_sites(lf_line_cache *cache)
{
    lf_contents *contents = cache->query->contents;
    if (!lf_read_sites(
            contents, LF_BIT(sites, first_line) | LF_BIT(sites, last_line) | LF_BIT(sites, edition),
            cache->error))
        return false;
    if (!contents->lines_vary)
        contents->lines_vary = find_varying(contents);
    cache->varies = contents->lines_vary;
    return true;
}

typedef LF_VECTOR(lf_loop_lines) lines_list;

/* Widens a loop's lines in `found` to include a site. If the source was edited between a config's
 * repeats, only the edition of the first that has the loop counts. */
static void add_site(const lf_line_cache *cache, int32_t site, lines_list *found)
{
    const lf_sites *sites = &cache->query->contents->sites;
    const lf_loop_lines it = {sites->loop[site], sites->first_line[site], sites->last_line[site],
                              sites->edition[site]};
    if (!cache->varies[it.loop])
        return;
    if (!cache->places[it.loop]) {
        LF_PUSH(*found, it);
        cache->places[it.loop] = (int32_t)found->count;
    }
    lf_loop_lines *known = &found->items[cache->places[it.loop] - 1];
    if (known->edition != it.edition)
        return;
    known->first = LF_MIN(known->first, it.first);
    known->last = LF_MAX(known->last, it.last);
}

static int by_loop(const void *a, const void *b)
{
    return LF_ORDER(((const lf_loop_lines *)a)->loop, ((const lf_loop_lines *)b)->loop);
}

static bool read_config(const lf_line_cache *cache, int32_t config, config_lines *own)
{
    const lf_catalog *catalog = &cache->query->catalog;
    lf_observations rows = LF_EMPTY(observations);
    lines_list found = {0};
    bool read = true;
    for (int32_t i = 0; read && i < catalog->configs.run_count[config]; i++) {
        read = lf_fetch_observations(cache->query, lf_config_runs(catalog, config)[i],
                                     LF_BIT(observations, site), &rows, cache->error);
        for (size_t row = 0; read && row < rows.rows; row++)
            add_site(cache, rows.site[row], &found);
    }
    LF_SORT(found, by_loop);
    own->items = lf_arena_alloc(cache->arena, found.count + 1, sizeof *own->items);
    for (; own->count < found.count; own->count++) {
        own->items[own->count] = found.items[own->count];
        cache->places[found.items[own->count].loop] = 0;
    }
    free(found.items);
    lf_table_free(&rows.table);
    return read;
}

const lf_loop_lines *lf_find_lines(lf_line_cache *cache, int32_t config, int32_t loop)
{
    if (!cache->has_failed && !cache->varies)
        cache->has_failed = !read_sites(cache);
    if (cache->has_failed || !cache->varies[loop])
        return NULL;
    if (!cache->configs) {
        const lf_catalog *catalog = &cache->query->catalog;
        cache->places = lf_arena_alloc(cache->arena, catalog->loops.rows, sizeof(int32_t));
        cache->configs = lf_arena_alloc(cache->arena, catalog->configs.rows, sizeof(config_lines));
    }
    config_lines *own = &cache->configs[config];
    if (!own->items)
        cache->has_failed = !read_config(cache, config, own);
    return bsearch(&(lf_loop_lines){.loop = loop}, own->items, own->count, sizeof *own->items,
                   by_loop);
}

lf_loop_lines lf_lines_in(lf_line_cache *cache, int32_t config, int32_t loop)
{
    const lf_loops *loops = &cache->query->catalog.loops;
    const lf_loop_lines *own = lf_find_lines(cache, config, loop);
    return own ? *own : (lf_loop_lines){loop, loops->first_line[loop], loops->last_line[loop], 0};
}

bool lf_is_elsewhere(const lf_loops *loops, lf_loop_lines it)
{
    int32_t first = loops->first_line[it.loop];
    if (it.edition > 0)
        return it.first != first || it.last != loops->last_line[it.loop];
    return (int64_t)it.first - first > LF_LINE_DRIFT;
}

/* Stores of format 1 have no editions. So ranges that do not overlap count too, as only an edit can
 * cause that. */
bool lf_is_edit_between(lf_loop_lines a, lf_loop_lines b)
{
    if (a.first == b.first && a.last == b.last)
        return false;
    return a.edition != b.edition || a.last < b.first || b.last < a.first;
}

const char *lf_lines_text(lf_arena *arena, lf_loop_lines it)
{
    return it.first == it.last ? lf_arena_format(arena, "%d", it.first)
                               : lf_arena_format(arena, "%d-%d", it.first, it.last);
}

const char *lf_name_at(lf_arena *arena, const lf_loops *loops, lf_loop_lines it)
{
    const char *name = loops->name[it.loop], *colon = strrchr(name, ':');
    if (!colon || (it.first == loops->first_line[it.loop] &&
                   (it.last == loops->last_line[it.loop] || !strchr(colon, '-'))))
        return name;
    return lf_arena_format(arena, "%.*s:%s", (int)(colon - name), name, lf_lines_text(arena, it));
}
