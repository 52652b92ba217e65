#include "analyze/findings/caveats.h"

const char *const lf_condition_names[LF_CONDITIONS] = {"command", "dataset", "cpu", "workers"};

const char *lf_name_conditions(lf_arena *arena, lf_conditions conditions)
{
    const char *text = "";
    for (int c = 0; c < LF_CONDITIONS; c++)
        if (conditions & 1U << c)
            text = lf_arena_format(arena, "%s%s%s", text, *text ? "," : "", lf_condition_names[c]);
    return text;
}

lf_conditions lf_varied_along(const char *keys)
{
    lf_conditions varied = 0;
    for (lf_span key = {keys, 0}; *key.data; key.data += key.size + (key.data[key.size] == ',')) {
        key.size = strcspn(key.data, ",");
        for (int c = 0; c < LF_CONDITIONS; c++)
            varied |= lf_span_is(key, lf_condition_names[c]) ? 1U << c : 0;
        if (lf_span_is(key, "processes") || lf_span_is(key, "threads"))
            varied |= 1U << LF_WORKERS;
    }
    return varied;
}

lf_conditions lf_varied_in_series(const lf_group *series)
{
    const lf_conditions work = 1U << LF_COMMAND | 1U << LF_DATASET;
    return lf_varied_along(series->key) | 1U << LF_WORKERS | (series->weak ? work : 0);
}

lf_conditions lf_varied_in_ranking(const lf_catalog *catalog, int32_t fastest, int32_t config)
{
    int32_t a = *lf_config_runs(catalog, fastest), b = *lf_config_runs(catalog, config);
    const int32_t *exports = catalog->runs.export;
    bool is_swept = catalog->exports.kind[exports[a]] == LF_SCALABILITY ||
                    catalog->exports.kind[exports[b]] == LF_SCALABILITY;
    for (size_t k = 0; k < catalog->labels.count; k++)
        is_swept |= lf_is_layout_key(catalog->labels.keys[k]) &&
                    !lf_same(catalog->labels.values[k][a], catalog->labels.values[k][b]);
    return is_swept ? 1U << LF_WORKERS : 0;
}

/* The first value among a config's runs that is neither unset nor `other`; or "". */
static const char *first_value(const lf_catalog *catalog, const char *const *column, int32_t config,
                               const char *other)
{
    for (int32_t i = 0; i < catalog->configs.run_count[config]; i++) {
        const char *value = column[lf_config_runs(catalog, config)[i]];
        if (*value && !lf_same(value, other))
            return value;
    }
    return "";
}

static bool has_value(const lf_catalog *catalog, const char *const *column, int32_t config,
                      const char *value)
{
    for (int32_t i = 0; i < catalog->configs.run_count[config]; i++)
        if (lf_same(column[lf_config_runs(catalog, config)[i]], value))
            return true;
    return false;
}

/* A value of one config that the other lacks, or NULL. */
static const char *own_value(const lf_catalog *catalog, const char *const *column, int32_t owner,
                             int32_t lacking)
{
    for (int32_t i = 0; i < catalog->configs.run_count[owner]; i++) {
        const char *value = column[lf_config_runs(catalog, owner)[i]];
        if (*value && !has_value(catalog, column, lacking, value))
            return value;
    }
    return NULL;
}

bool lf_values_differ(const lf_catalog *catalog, const char *const *column, int32_t base_config,
                      int32_t config, const char **before, const char **after)
{
    const char *gone = own_value(catalog, column, base_config, config);
    const char *come = own_value(catalog, column, config, base_config);
    *before = gone ? gone : first_value(catalog, column, base_config, "");
    *after = come ? come : first_value(catalog, column, config, "");
    return gone || come;
}

lf_caveat lf_find_caveat(const lf_catalog *catalog, int32_t base_config, int32_t config,
                         lf_conditions varied)
{
    lf_caveat it = {.base_workers = catalog->configs.workers[base_config],
                    .workers = catalog->configs.workers[config]};
    for (int c = 0; c < LF_WORKERS; c++) {
        const char *const *column = lf_catalog_column(catalog, lf_condition_names[c]);
        if (column &&
            lf_values_differ(catalog, column, base_config, config, &it.before[c], &it.after[c]) &&
            *it.before[c] && *it.after[c])
            it.differs |= 1U << c;
    }
    if (it.base_workers > 0 && it.workers > 0 && it.base_workers != it.workers)
        it.differs |= 1U << LF_WORKERS;
    it.differs &= ~varied;
    return it;
}

lf_caveat lf_find_unlike_repeats(const lf_catalog *catalog, int32_t config)
{
    lf_caveat it = {0};
    for (int c = 0; c < LF_WORKERS; c++) {
        const char *const *column = lf_catalog_column(catalog, lf_condition_names[c]);
        if (!column)
            continue;
        it.before[c] = first_value(catalog, column, config, "");
        it.after[c] = first_value(catalog, column, config, it.before[c]);
        it.differs |= *it.after[c] ? 1U << c : 0;
    }
    return it;
}
