#include "query/fetch/detail.h"

#include "query/breakdown.h"
#include "query/fetch/rows.h"

struct lf_detail_cache {
    const lf_query *query;
    lf_arena *arena;
    lf_error *error;
    const lf_config_detail **of_config;
    bool has_failed;
};

typedef struct {
    const lf_detail_cache *cache;
    const lf_query_breakdown *functions;
    lf_observations loops; /* of the run whose rows are being added */
    LF_VECTOR(lf_spot_detail) spots;
} fetching;

lf_detail_cache *lf_detail_cache_create(const lf_query *query, lf_arena *arena, lf_error *error)
{
    lf_detail_cache *cache = lf_arena_alloc(arena, 1, sizeof *cache);
    *cache = (lf_detail_cache){.query = query, .arena = arena, .error = error};
    query->contents->detail.store = query->contents->store;
    return cache;
}

bool lf_detail_cache_failed(const lf_detail_cache *cache)
{
    return cache->has_failed;
}

static bool are_of_one_spot(const lf_detail_row *a, const lf_detail_row *b)
{
    return a->asm_id == b->asm_id && a->module == b->module && a->function == b->function;
}

/* Finds what the rows of `spot` are about, as `run` has it. False if the run lacks it. */
static bool identify(const fetching *state, int32_t run, lf_spot_detail *spot)
{
    const lf_contents *contents = state->cache->query->contents;
    const lf_detail_row *it = spot->rows.items;
    if (it->asm_id == LF_NO_LOOP) {
        const lf_place place = {.module = it->module, .file = "", .symbol = it->function};
        spot->function = lf_find_listed_function(state->functions->directory,
                                                 contents->catalog.runs.app[run], &place);
        return spot->function >= 0;
    }
    for (size_t row = 0; row < state->loops.rows; row++) {
        const int32_t site = state->loops.site[row];
        if (state->loops.asm_id[row] != it->asm_id ||
            !lf_same(contents->sites.module[site], it->module))
            continue;
        spot->loop = contents->sites.loop[site];
        spot->function = state->functions->holder_of_site[site];
        spot->coverage_pct = state->loops.coverage_pct[row];
        return true;
    }
    return false;
}

/* Adds the rows of one kind that `holder` has, as far as they are about loops or functions of
 * `run`.
 */
static bool add_spots(fetching *state, lf_detail_kind kind, int32_t holder, int32_t run)
{
    const lf_detail_cache *cache = state->cache;
    lf_detail_rows rows;
    if (!lf_read_detail_of_run(&cache->query->contents->detail, kind, holder, cache->arena, &rows,
                               cache->error))
        return false;
    for (size_t first = 0, end = 0; first < rows.count; first = end) {
        while (end < rows.count && are_of_one_spot(&rows.items[first], &rows.items[end]))
            end++;
        lf_spot_detail spot = {kind, run, -1, -1, 0, {rows.items + first, end - first}};
        if (identify(state, run, &spot))
            LF_PUSH(state->spots, spot);
    }
    return true;
}

static int32_t first_run_of_export(const lf_runs *runs, int32_t run)
{
    return (int32_t)lf_rows_with(runs->export, runs->rows, runs->export[run]).first;
}

static bool read_config(fetching *state, int32_t config, lf_config_detail *detail)
{
    const lf_detail_cache *cache = state->cache;
    const lf_query *query = cache->query;
    const lf_columns needed = LF_BIT(observations, site) | LF_BIT(observations, asm_id) |
                              LF_BIT(observations, coverage_pct);
    bool read = true, has_build = false;
    for (int32_t i = 0; read && i < query->catalog.configs.run_count[config]; i++) {
        const int32_t run = lf_config_runs(&query->catalog, config)[i];
        const int32_t first = first_run_of_export(&query->stored->runs, run);
        const size_t before = state->spots.count;
        read = lf_fetch_observations(query, run, needed, &state->loops, cache->error) &&
               (has_build || (add_spots(state, LF_SOURCE, first, run) &&
                              add_spots(state, LF_ADVICE, first, run))) &&
               (detail->flags.count ||
                lf_read_detail_of_run(&query->contents->detail, LF_FLAGS, first, cache->arena,
                                      &detail->flags, cache->error));
        has_build |= state->spots.count > before;
        read = read && add_spots(state, LF_CHAINS, run, run);
    }
    return read;
}

const lf_config_detail *lf_fetch_detail(lf_detail_cache *cache, int32_t config)
{
    static const lf_config_detail none;
    const lf_query *query = cache->query;
    if (cache->has_failed || !lf_store_rows(query->contents->store, &lf_shared_texts_schema))
        return &none;
    if (!cache->of_config)
        cache->of_config =
            lf_arena_alloc(cache->arena, query->catalog.configs.rows, sizeof(void *));
    if (cache->of_config[config])
        return cache->of_config[config];
    lf_config_detail *detail = lf_arena_alloc(cache->arena, 1, sizeof *detail);
    fetching state = {.cache = cache,
                      .functions = lf_read_breakdown(query->contents, LF_OF_FUNCTION, cache->error),
                      .loops = LF_EMPTY(observations)};
    cache->has_failed = !state.functions || !read_config(&state, config, detail);
    detail->spots = lf_arena_alloc(cache->arena, state.spots.count, sizeof *detail->spots);
    for (; detail->count < state.spots.count; detail->count++)
        detail->spots[detail->count] = state.spots.items[detail->count];
    free(state.spots.items);
    lf_table_free(&state.loops.table);
    return cache->of_config[config] = detail;
}
