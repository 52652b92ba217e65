#include "query/query.h"

#include "model/precision.h"
#include "query/breakdown.h"
#include "query/where.h"
#include "study/copies.h"
#include "study/names.h"
#include "study/order.h"

/* Made when first needed, for a query and for all that share its configs. */
struct lf_common {
    const lf_query *owner;
    const char *const *short_names[LF_NAME_SCOPES];
    lf_catalog catalogs[LF_BREAKDOWNS];
};

typedef struct {
    lf_query *query;
    const lf_keys *keys; /* that split configs */
    bool *config_chosen;
    lf_arena *arena;
} building;

static bool agree(const lf_keys *keys, int32_t a, int32_t b)
{
    for (size_t i = 0; i < keys->count; i++)
        if (!lf_same(keys->columns[i][a], keys->columns[i][b]))
            return false;
    return true;
}

/* A catalog that shares the tables of `stored`, but has room for its own configs and no configs
 * yet. */
static lf_catalog catalog_without_configs(const lf_catalog *stored, lf_arena *arena)
{
    size_t runs = stored->runs.rows;
    lf_catalog catalog = *stored;
    catalog.arena = (lf_arena){0};
    catalog.configs = LF_EMPTY(configs);
    for (int c = 0; c < lf_configs_schema.column_count; c++)
        catalog.configs.table.column[c] =
            lf_arena_alloc(arena, runs, lf_type_size(lf_configs_schema.columns[c].type));
    catalog.runs.config = lf_arena_alloc(arena, runs, sizeof(int32_t));
    catalog.config_runs = lf_arena_alloc(arena, runs, sizeof(int32_t));
    catalog.config_start = lf_arena_alloc(arena, runs + 1, sizeof(int32_t));
    catalog.config_application = lf_arena_alloc(arena, runs, sizeof(int32_t));
    return catalog;
}

static size_t copy_row(lf_table *table, const lf_table *from, size_t row)
{
    for (int c = 0; c < table->schema->column_count; c++) {
        size_t size = lf_type_size(table->schema->columns[c].type);
        char *cell = (char *)table->column[c] + table->rows * size;
        if (from->column[c])
            memcpy(cell, (const char *)from->column[c] + row * size, size);
        else
            lf_fill_missing(table->schema->columns[c].type, cell, 1);
    }
    return table->rows++;
}

/* Adds a config for some runs of a stored one. */
static size_t add_config(const building *state, int32_t stored, const int32_t *runs, size_t count)
{
    lf_query *query = state->query;
    lf_catalog *catalog = &query->catalog;
    size_t config =
        copy_row(&catalog->configs.table, &query->stored->configs.table, (size_t)stored);
    bool chosen = false;
    for (size_t i = 0; i < count; i++)
        chosen |= query->run_chosen[runs[i]];
    int32_t start = catalog->config_start[config], end = start;
    for (size_t i = 0; i < count; i++) {
        catalog->runs.config[runs[i]] = (int32_t)config;
        if (!chosen || query->run_chosen[runs[i]])
            catalog->config_runs[end++] = runs[i];
    }
    catalog->config_start[config + 1] = end;
    catalog->config_application[config] = query->stored->config_application[stored];
    state->config_chosen[config] = chosen;
    if (end - start != catalog->configs.run_count[config]) {
        catalog->configs.run_count[config] = end - start;
        catalog->configs.first_stat[config] = -1;
        query->regrouped = true;
    }
    return config;
}

static void split_config(const building *state, int32_t stored)
{
    const lf_keys *keys = state->keys;
    size_t all = (size_t)state->query->stored->configs.run_count[stored], left = all;
    int32_t *runs = lf_alloc(2 * all, sizeof *runs), *part = runs + all;
    memcpy(runs, lf_config_runs(state->query->stored, stored), all * sizeof *runs);
    while (left) {
        size_t taken = 0, kept = 0;
        int32_t first = runs[0];
        for (size_t i = 0; i < left; i++)
            if (agree(keys, first, runs[i]))
                part[taken++] = runs[i];
            else
                runs[kept++] = runs[i];
        left = kept;
        size_t config = add_config(state, stored, part, taken);
        const char **name = &state->query->catalog.configs.name[config];
        for (size_t i = 0; taken < all && i < keys->count; i++)
            *name = lf_arena_format(state->arena, "%s/%s", *name, keys->columns[i][first]);
    }
    free(runs);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const lf_app *const *)a)->name, (*(const lf_app *const *)b)->name);
}

static void set_apps(lf_query *query, const lf_app *apps, lf_arena *arena)
{
    const lf_app **sorted =
        (const lf_app **)lf_arena_alloc(arena, query->app_count, sizeof(lf_app *));
    for (size_t i = 0; i < query->app_count; i++)
        sorted[i] = &apps[i];
    lf_sort((void *)sorted, query->app_count, sizeof(lf_app *), by_name);
    query->apps = apps;
    query->apps_by_name = sorted;
}

static int32_t end_of_app(const lf_parts *parts, int32_t application)
{
    int32_t end = application + 1;
    while ((size_t)end < parts->rows && parts->kind[end] != LF_PART_APPLICATION)
        end++;
    return end;
}

static void list_apps(lf_query *query, lf_arena *arena)
{
    const lf_catalog *catalog = &query->catalog;
    const lf_parts *parts = &catalog->parts;
    /* By <application> part: first its count of chosen configs, then its place in `apps`. */
    size_t *counts = lf_zalloc(parts->rows, sizeof *counts), *app_of = counts, app_count = 0;
    for (size_t config = 0; config < catalog->configs.rows; config++)
        if (query->config_chosen[config])
            app_count += !counts[catalog->config_application[config]]++;
    lf_app *apps = lf_arena_alloc(arena, app_count, sizeof *apps);
    for (size_t part = 0; part < parts->rows; part++) {
        if (!counts[part])
            continue;
        apps[query->app_count] =
            (lf_app){.name = parts->app[part],
                     .application = (int32_t)part,
                     .part_end = end_of_app(parts, (int32_t)part),
                     .configs = lf_arena_alloc(arena, counts[part], sizeof(int32_t))};
        app_of[part] = query->app_count++;
    }
    for (size_t i = 0; i < catalog->runs.rows; i++) {
        int32_t run = query->contents->run_order[i], config = catalog->runs.config[run];
        if (!query->config_chosen[config] || run != *lf_config_runs(catalog, config))
            continue;
        lf_app *app = &apps[app_of[catalog->config_application[config]]];
        app->configs[app->config_count++] = config;
        app->run_count += (size_t)catalog->configs.run_count[config];
    }
    set_apps(query, apps, arena);
    free(counts);
}

static const lf_query *twin_of(const lf_query *query, lf_of of)
{
    if (query->by_breakdown[of])
        return query->by_breakdown[of];
    struct lf_common *common = query->common;
    const lf_query_breakdown *breakdown = &query->contents->breakdowns[of];
    if (!common->catalogs[of].config_application)
        common->catalogs[of] =
            lf_catalog_of(&query->catalog, of, &breakdown->parts, common->owner->arena);
    lf_query *twin = lf_arena_alloc(query->arena, 1, sizeof *twin);
    *twin = *query;
    twin->breakdown = breakdown;
    twin->catalog = common->catalogs[of];
    lf_app *apps = lf_arena_alloc(query->arena, query->app_count, sizeof *apps);
    for (size_t i = 0; i < query->app_count; i++) {
        apps[i] = query->apps[i];
        apps[i].application = twin->catalog.config_application[apps[i].configs[0]];
        apps[i].part_end = end_of_app(&breakdown->parts, apps[i].application);
    }
    set_apps(twin, apps, query->arena);
    return query->by_breakdown[of] = twin;
}

const lf_query *lf_query_of(const lf_query *query, lf_of of, lf_error *error)
{
    return of == LF_OF_LOOP || lf_read_breakdown(query->contents, of, error) ? twin_of(query, of)
                                                                             : NULL;
}

static void describe_chosen_runs(lf_query *query)
{
    const lf_runs *runs = &query->stored->runs;
    query->time_step_s = LF_PAGE_STEP;
    query->has_only_regions = runs->rows > 0;
    for (size_t run = 0; run < runs->rows; run++) {
        query->narrowed |= !query->run_chosen[run];
        if (!query->run_chosen[run])
            continue;
        query->time_step_s = LF_MIN(query->time_step_s, lf_step_s(runs->time_step_s[run]));
        query->has_only_regions &= runs->has_regions[run] != 0;
    }
}

static const lf_query *build(lf_contents *contents, lf_texts conditions, const bool *run_chosen,
                             const lf_keys *keys, lf_arena *arena)
{
    const lf_catalog *stored = &contents->catalog;
    const building state = {.query = lf_arena_alloc(arena, 1, sizeof(lf_query)),
                            .keys = keys,
                            .config_chosen = lf_arena_alloc(arena, stored->runs.rows, sizeof(bool)),
                            .arena = arena};
    *state.query = (lf_query){
        .contents = contents,
        .stored = stored,
        .catalog = catalog_without_configs(stored, arena),
        .conditions = conditions,
        .run_chosen = run_chosen,
        .config_chosen = state.config_chosen,
        .by_breakdown = (const lf_query **)lf_arena_alloc(arena, LF_BREAKDOWNS, sizeof(lf_query *)),
        .arena = arena};
    state.query->by_breakdown[LF_OF_LOOP] = state.query;
    state.query->common = lf_arena_alloc(arena, 1, sizeof(struct lf_common));
    state.query->common->owner = state.query;
    describe_chosen_runs(state.query);
    for (size_t config = 0; config < stored->configs.rows; config++)
        split_config(&state, (int32_t)config);
    if (state.query->regrouped)
        lf_start_study(&state.query->catalog, lf_study_across(stored), arena);
    list_apps(state.query, arena);
    return state.query;
}

static bool choose_runs_that_count(const lf_catalog *stored, bool *chosen, lf_error *error)
{
    bool any = false;
    for (size_t run = 0; run < stored->runs.rows; run++) {
        chosen[run] = chosen[run] && !lf_is_excluded(stored, stored->runs.config[run]);
        any |= chosen[run];
    }
    return any || !stored->runs.rows ||
           LF_FAIL(error, "the chosen runs are superseded, or copies of other repeats, and do not "
                          "count; 'loopfold runs' lists them");
}

const lf_query *lf_query_where(lf_contents *contents, const char *const *conditions, size_t count,
                               lf_eligible_runs eligible, lf_error *error)
{
    size_t runs = contents->catalog.runs.rows;
    if (!contents->run_order)
        contents->run_order = lf_list_runs(&contents->catalog, &contents->arena);
    bool *chosen = lf_arena_alloc(&contents->arena, runs, sizeof *chosen);
    for (size_t run = 0; run < runs; run++)
        chosen[run] = true;
    const lf_texts kept = {.items = lf_arena_alloc(&contents->arena, count, sizeof *conditions),
                           .count = count};
    for (size_t i = 0; i < count; i++) {
        if (!lf_apply_condition(&contents->catalog, conditions[i], chosen, error))
            return NULL;
        kept.items[i] = lf_arena_text(&contents->arena, conditions[i]);
    }
    if (eligible == LF_RUNS_THAT_COUNT &&
        !choose_runs_that_count(&contents->catalog, chosen, error))
        return NULL;
    return build(contents, kept, chosen, &(lf_keys){0}, &contents->arena);
}

const lf_query *lf_query_of_runs(const lf_query *query, const bool *chosen, lf_arena *arena)
{
    return twin_of(build(query->contents, query->conditions, chosen, &(lf_keys){0}, arena),
                   query->catalog.of);
}

const lf_query *lf_query_without_copies(const lf_query *query, lf_arena *arena)
{
    if (!query->catalog.has_copies)
        return query;
    const lf_runs *runs = &query->catalog.runs;
    bool *chosen = lf_arena_alloc(arena, runs->rows, sizeof *chosen);
    for (size_t run = 0; run < runs->rows; run++)
        chosen[run] =
            query->run_chosen[run] &&
            !lf_is_copy_of_chosen(&query->catalog, query->config_chosen, runs->config[run]);
    return lf_query_of_runs(query, chosen, arena);
}

/* The new query shares the catalog, since making one for each of many apps would take quadratic
 * time. */
const lf_query *lf_query_of_app(const lf_query *query, const lf_app *app, lf_arena *arena)
{
    const lf_catalog *catalog = &query->catalog;
    bool *runs = lf_arena_alloc(arena, catalog->runs.rows, sizeof *runs);
    bool *configs = lf_arena_alloc(arena, catalog->configs.rows, sizeof *configs);
    lf_query *own = lf_arena_alloc(arena, 1, sizeof *own);
    *own = *query;
    own->narrowed |= query->app_count > 1;
    own->regrouped = false;
    for (size_t i = 0; i < app->config_count; i++) {
        int32_t config = app->configs[i];
        configs[config] = true;
        own->regrouped |= catalog->configs.first_stat[config] < 0;
        for (int32_t r = 0; r < catalog->configs.run_count[config]; r++)
            runs[lf_config_runs(catalog, config)[r]] = true;
    }
    own->run_chosen = runs;
    own->config_chosen = configs;
    own->app_count = 1;
    describe_chosen_runs(own);
    set_apps(own, app, arena);
    own->by_breakdown = (const lf_query **)lf_arena_alloc(arena, LF_BREAKDOWNS, sizeof(lf_query *));
    own->by_breakdown[LF_OF_LOOP] = own;
    own->arena = arena;
    return own;
}

const lf_query *lf_query_split(const lf_query *query, const lf_keys *keys, lf_arena *arena)
{
    return twin_of(build(query->contents, query->conditions, query->run_chosen, keys, arena),
                   query->catalog.of);
}

bool lf_has_only_functions(const lf_query *query)
{
    const lf_runs *runs = &query->catalog.runs;
    bool has_functions = false;
    for (size_t run = 0; run < runs->rows; run++) {
        if (query->run_chosen[run] && runs->observation_count[run] > 0)
            return false;
        has_functions |=
            query->run_chosen[run] && (runs->function_count[run] > 0 || runs->has_regions[run]);
    }
    return has_functions;
}

bool lf_check_parts_exist(const lf_query *query, lf_of of, lf_error *error)
{
    return !query->has_only_regions || of == LF_OF_FUNCTION || of == LF_OF_CATEGORY ||
           LF_FAIL(error, "these runs have regions and no %s; ask --of function or --of category",
                   lf_breakdowns[of].plural);
}

const lf_app *lf_find_app(const lf_query *query, const char *name)
{
    const lf_app *wanted = &(lf_app){.name = name};
    const lf_app *const *found =
        (const lf_app *const *)bsearch((const void *)&wanted, (const void *)query->apps_by_name,
                                       query->app_count, sizeof(lf_app *), by_name);
    return found ? *found : NULL;
}

const char *const *lf_short_names_of(const lf_query *query, lf_name_scope scope)
{
    struct lf_common *common = query->common;
    const lf_query *owner = common->owner;
    if (!common->short_names[scope])
        common->short_names[scope] =
            lf_short_config_names(&owner->catalog, owner->config_chosen, scope, owner->arena);
    return common->short_names[scope];
}
