#include "query/query.h"

#include "analyze/statistics/reduce.h"
#include "query/where.h"
#include "render/wording.h"

static bool agree(const char *const *const *columns, size_t count, int32_t a, int32_t b)
{
    for (size_t i = 0; i < count; i++)
        if (!lf_same(columns[i][a], columns[i][b]))
            return false;
    return true;
}

/* Adds a config for some runs of a stored one. */
static size_t add_config(lf_query *query, int32_t stored, const int32_t *runs, size_t count)
{
    lf_catalog *catalog = &query->catalog;
    size_t config = catalog->configs.rows, chosen = 0;
    for (size_t i = 0; i < count; i++)
        chosen += query->run_chosen[runs[i]];
    int32_t start = catalog->config_start[config], end = start;
    for (size_t i = 0; i < count; i++) {
        catalog->runs.config[runs[i]] = (int32_t)config;
        if (!chosen || query->run_chosen[runs[i]])
            catalog->config_runs[end++] = runs[i];
    }
    lf_table_append(&catalog->configs.table, &query->stored.configs.table, (size_t)stored, 1);
    catalog->config_start[config + 1] = end;
    catalog->config_application[config] = query->stored.config_application[stored];
    query->config_chosen[config] = chosen > 0;
    if (end - start != catalog->configs.run_count[config]) {
        catalog->configs.run_count[config] = end - start;
        catalog->configs.first_stat[config] = -1;
        query->regrouped = true;
    }
    return config;
}

static void split_config(lf_query *query, int32_t stored, const char *const *const *columns,
                         size_t count)
{
    size_t all = (size_t)query->stored.configs.run_count[stored], left = all;
    int32_t *runs = lf_alloc(2 * all, sizeof *runs), *part = runs + all;
    memcpy(runs, lf_config_runs(&query->stored, stored), all * sizeof *runs);
    while (left) {
        size_t taken = 0, kept = 0;
        int32_t first = runs[0];
        for (size_t i = 0; i < left; i++)
            if (agree(columns, count, first, runs[i]))
                part[taken++] = runs[i];
            else
                runs[kept++] = runs[i];
        left = kept;
        size_t config = add_config(query, stored, part, taken);
        const char **name = &query->catalog.configs.name[config];
        for (size_t i = 0; taken < all && i < count; i++)
            *name = lf_arena_format(&query->arena, "%s/%s", *name, columns[i][first]);
    }
    free(runs);
}

static void list_apps(lf_query *query)
{
    const lf_catalog *catalog = &query->catalog;
    const lf_loops *loops = &catalog->loops;
    size_t *counts = lf_zalloc(loops->rows, sizeof *counts), *app_of = counts;
    for (size_t config = 0; config < catalog->configs.rows; config++)
        counts[catalog->config_application[config]] += query->config_chosen[config];
    query->apps.count = 0;
    for (size_t loop = 0; loop < loops->rows; loop++) {
        if (!counts[loop])
            continue;
        size_t end = loop + 1;
        while (end < loops->rows && loops->kind[end] != LF_LOOP_APPLICATION)
            end++;
        LF_PUSH(query->apps,
                (lf_app){.name = loops->app[loop],
                         .application = (int32_t)loop,
                         .loop_end = (int32_t)end,
                         .configs = lf_arena_alloc(&query->arena, counts[loop], sizeof(int32_t))});
        app_of[loop] = query->apps.count - 1;
    }
    for (size_t config = 0; config < catalog->configs.rows; config++) {
        if (!query->config_chosen[config])
            continue;
        lf_app *app = &query->apps.items[app_of[catalog->config_application[config]]];
        app->configs[app->config_count++] = (int32_t)config;
        app->run_count += (size_t)catalog->configs.run_count[config];
    }
    free(counts);
}

void lf_query_split(lf_query *query, const char *const *const *columns, size_t count)
{
    query->catalog.configs.rows = 0;
    query->regrouped = false;
    for (size_t config = 0; config < query->stored.configs.rows; config++)
        split_config(query, (int32_t)config, columns, count);
    list_apps(query);
}

bool lf_query_open(lf_query *query, const char *path, lf_error *error)
{
    *query = (lf_query){.path = path,
                        .stored = lf_catalog_empty(),
                        .catalog = lf_catalog_empty(),
                        .sites = LF_EMPTY(sites)};
    query->store = lf_store_open(path, error);
    if (!query->store || !lf_store_read_catalog(query->store, &query->stored, error))
        return false;
    /* It borrows from `stored` all but the configs, and which runs make them. */
    lf_catalog *catalog = &query->catalog;
    lf_arena *arena = &query->arena;
    size_t runs = query->stored.runs.rows;
    *catalog = query->stored;
    catalog->arena = (lf_arena){0};
    catalog->configs = LF_EMPTY(configs);
    catalog->runs.config = lf_arena_alloc(arena, runs, sizeof(int32_t));
    catalog->config_runs = lf_arena_alloc(arena, runs, sizeof(int32_t));
    catalog->config_start = lf_arena_alloc(arena, runs + 1, sizeof(int32_t));
    catalog->config_application = lf_arena_alloc(arena, runs, sizeof(int32_t));
    query->run_chosen = lf_arena_alloc(arena, runs, sizeof(bool));
    query->config_chosen = lf_arena_alloc(arena, runs, sizeof(bool));
    return lf_query_choose(query, NULL, 0, error);
}

void lf_query_close(lf_query *query)
{
    if (query->reducer)
        lf_reducer_destroy(query->reducer);
    free(query->apps.items);
    lf_table_free(&query->sites.table);
    lf_table_free(&query->catalog.configs.table);
    lf_catalog_free(&query->stored);
    lf_arena_free(&query->arena);
    lf_store_close(query->store);
    *query = (lf_query){0};
}

bool lf_query_choose(lf_query *query, const char *const *conditions, size_t count, lf_error *error)
{
    for (size_t run = 0; run < query->stored.runs.rows; run++)
        query->run_chosen[run] = true;
    bool chosen = true;
    for (size_t i = 0; chosen && i < count; i++)
        chosen = lf_apply_condition(query, conditions[i], query->run_chosen, error);
    query->narrowed = false;
    for (size_t run = 0; run < query->stored.runs.rows; run++)
        query->narrowed |= !query->run_chosen[run];
    lf_query_split(query, NULL, 0);
    return chosen;
}

enum { NAME, APP, CONFIG, EXPORT, WORKERS };
static const char *const built_in[] = {"name", "app", "config", "export", "workers"};

static const char *built_in_value(lf_query *query, size_t key, size_t run)
{
    const lf_runs *runs = &query->stored.runs;
    if (key == APP)
        return runs->app[run];
    if (key == CONFIG)
        return query->stored.configs.name[runs->config[run]];
    if (key == EXPORT)
        return query->stored.exports.path[runs->export[run]];
    return runs->workers[run] < 0 ? "" : lf_arena_format(&query->arena, "%d", runs->workers[run]);
}

const char *const *lf_query_column(lf_query *query, const char *key, lf_error *error)
{
    const lf_catalog *stored = &query->stored;
    /* A `workers` label is unset in the runs whose count came from elsewhere. */
    const char *const *column =
        lf_same(key, built_in[WORKERS]) ? NULL : lf_catalog_column(stored, key);
    if (column)
        return column;
    for (size_t i = APP; i < LF_COUNT(built_in); i++) {
        if (!lf_same(key, built_in[i]))
            continue;
        const char **values = lf_arena_alloc(&query->arena, stored->runs.rows, sizeof *values);
        for (size_t run = 0; run < stored->runs.rows; run++)
            values[run] = built_in_value(query, i, run);
        return values;
    }
    lf_lines keys = {0};
    for (size_t i = 0; i < stored->labels.count; i++)
        LF_PUSH(keys, stored->labels.keys[i]);
    for (size_t i = 0; i < stored->facts.count; i++)
        LF_PUSH(keys, stored->facts.keys[i]);
    for (size_t i = 0; i < LF_COUNT(built_in); i++)
        LF_PUSH(keys, built_in[i]);
    lf_keep_distinct(&keys);
    lf_unknown(error, "label or fact", key, keys.items, keys.count);
    free(keys.items);
    return NULL;
}

bool lf_query_keys(lf_query *query, const char *list, lf_keys *keys, lf_error *error)
{
    lf_lines parts = lf_split_commas(&query->arena, list);
    *keys = (lf_keys){.keys = lf_arena_alloc(&query->arena, parts.count, sizeof *keys->keys),
                      .columns = lf_arena_alloc(&query->arena, parts.count, sizeof *keys->columns)};
    for (; keys->count < parts.count; keys->count++) {
        keys->keys[keys->count] = parts.items[keys->count];
        keys->columns[keys->count] = lf_query_column(query, parts.items[keys->count], error);
        if (!keys->columns[keys->count])
            break;
    }
    free(parts.items);
    return keys->count == parts.count;
}

const char *lf_query_value(const lf_query *query, const char *const *column, int32_t config)
{
    return column[*lf_config_runs(&query->catalog, config)];
}

const lf_app *lf_query_app(const lf_query *query, const char *name)
{
    for (size_t i = 0; i < query->apps.count; i++)
        if (lf_same(query->apps.items[i].name, name))
            return &query->apps.items[i];
    return NULL;
}
