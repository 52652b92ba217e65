#include "query/keys.h"

#include <math.h>

enum { NAME, APP, CONFIG, EXPORT, WORKERS };
static const char *const built_in[LF_BUILT_IN_KEYS] = {"name", "app", "config", "export",
                                                       "workers"};

static const char *built_in_value(const lf_catalog *stored, size_t key, size_t run, lf_arena *arena)
{
    const lf_runs *runs = &stored->runs;
    if (key == APP)
        return runs->app[run];
    if (key == CONFIG)
        return stored->configs.name[runs->config[run]];
    if (key == EXPORT)
        return stored->exports.path[runs->export[run]];
    return runs->workers[run] < 0 ? "" : lf_arena_format(arena, "%d", runs->workers[run]);
}

static const char *const *metric_column(const lf_catalog *stored, int metric, lf_arena *arena)
{
    const char **values = lf_arena_alloc(arena, stored->runs.rows, sizeof *values);
    for (int32_t run = 0; (size_t)run < stored->runs.rows; run++) {
        double value = lf_run_metric(stored, run, metric);
        values[run] = isnan(value) ? "" : lf_arena_format(arena, "%.7g", value);
    }
    return values;
}

static bool has_metric(const lf_catalog *stored, int metric)
{
    for (int32_t run = 0; (size_t)run < stored->runs.rows; run++)
        if (!isnan(lf_run_metric(stored, run, metric)))
            return true;
    return false;
}

const char *const *lf_key_column(const lf_catalog *stored, const char *key, lf_arena *arena,
                                 lf_error *error)
{
    /* For `workers`, use the built-in key and not the label, which is unset in runs whose count
     * came from elsewhere. */
    const char *const *column =
        lf_same(key, built_in[WORKERS]) ? NULL : lf_study_column(stored, key);
    if (column)
        return column;
    for (size_t i = APP; i < LF_COUNT(built_in); i++) {
        if (!lf_same(key, built_in[i]))
            continue;
        const char **values = lf_arena_alloc(arena, stored->runs.rows, sizeof *values);
        for (size_t run = 0; run < stored->runs.rows; run++)
            values[run] = built_in_value(stored, i, run, arena);
        return values;
    }
    int metric = lf_schema_find(&lf_metrics_schema, key);
    if (metric >= 0)
        return metric_column(stored, metric, arena);
    lf_texts keys = {0};
    for (size_t i = 0; i < stored->labels.count; i++)
        LF_PUSH(keys, stored->labels.keys[i]);
    for (size_t i = 0; i < stored->facts.count; i++)
        LF_PUSH(keys, stored->facts.keys[i]);
    for (size_t i = 0; i < LF_COUNT(built_in); i++)
        LF_PUSH(keys, built_in[i]);
    for (const char *const *derived = lf_derived_keys; *derived; derived++)
        LF_PUSH(keys, *derived);
    lf_keep_distinct(&keys);
    size_t others = keys.count;
    for (int i = 0; i < lf_metrics_schema.column_count; i++)
        if (has_metric(stored, i))
            LF_PUSH(keys, lf_metrics_schema.columns[i].name);
    lf_unknown(error, keys.count > others ? "label, fact or metric" : "label or fact", key,
               keys.items, keys.count);
    free(keys.items);
    return NULL;
}

bool lf_parse_keys(const lf_catalog *stored, const char *list, lf_arena *arena, lf_keys *keys,
                   lf_error *error)
{
    lf_texts parts = lf_split_commas(arena, list);
    *keys = (lf_keys){.keys = lf_arena_alloc(arena, parts.count, sizeof *keys->keys),
                      .columns = lf_arena_alloc(arena, parts.count, sizeof *keys->columns)};
    for (; keys->count < parts.count; keys->count++) {
        keys->keys[keys->count] = parts.items[keys->count];
        keys->columns[keys->count] = lf_key_column(stored, parts.items[keys->count], arena, error);
        if (!keys->columns[keys->count])
            break;
    }
    free(parts.items);
    return keys->count == parts.count;
}

const char *lf_config_values(const lf_catalog *catalog, const lf_keys *keys, int32_t config,
                             lf_arena *arena)
{
    const char *text = "";
    for (size_t i = 0; i < keys->count; i++)
        text = lf_arena_format(arena, "%s%s%s", text, i ? "," : "",
                               lf_config_value(catalog, keys->columns[i], config));
    return text;
}

lf_texts lf_distinct_values(const lf_catalog *catalog, const char *const *column,
                            const bool *chosen)
{
    lf_texts values = {0};
    for (size_t run = 0; run < catalog->runs.rows; run++)
        if ((!chosen || chosen[run]) &&
            (!values.count || !lf_same(values.items[values.count - 1], column[run])))
            LF_PUSH(values, column[run]);
    lf_keep_distinct(&values);
    return values;
}
