#include "study/caveats.h"

lf_conditions lf_varied_in_series(const lf_group *series)
{
    return lf_varied_along(series->key) | 1U << LF_WORKERS | (series->weak ? LF_WORK : 0);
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
    const lf_cohorts *cohorts = lf_cohorts_across(catalog, varied);
    const lf_cohort *base = lf_cohort_in(cohorts, base_config),
                    *own = lf_cohort_in(cohorts, config);
    lf_caveat it = {.base_workers = catalog->configs.workers[base_config],
                    .workers = catalog->configs.workers[config]};
    for (lf_condition c = 0; c < LF_WORKERS; c++) {
        it.before[c] = base->values[c];
        it.after[c] = own->values[c];
        if (!lf_same(it.before[c], it.after[c]))
            it.differs |= 1U << c;
        else if ((c == LF_COMMAND || c == LF_CPU) && (!*lf_condition_of(catalog, base_config, c) ||
                                                      !*lf_condition_of(catalog, config, c)))
            it.unchecked |= 1U << c;
    }
    if (it.base_workers > 0 && it.workers > 0 && it.base_workers != it.workers)
        it.differs |= 1U << LF_WORKERS;
    varied |= lf_study_across(catalog);
    it.differs &= ~varied;
    it.unchecked &= ~varied;
    return it;
}

lf_caveat lf_find_unlike_repeats(const lf_catalog *catalog, int32_t config)
{
    lf_caveat it = {0};
    for (lf_condition c = 0; catalog->configs.run_count[config] > 1 && c < LF_WORKERS; c++)
        if (lf_repeats_differ(catalog, config, c, &it.before[c], &it.after[c]))
            it.differs |= 1U << c;
    it.differs &= ~lf_study_across(catalog);
    return it;
}
