#include "query/fetch/rows.h"

bool lf_contradiction(const lf_query *query, const char *table, lf_error *error)
{
    return LF_FAIL(error, "%s is damaged: /%s contradicts the other tables", query->path, table);
}

bool lf_fetch_observations(lf_query *query, int32_t run, lf_columns wanted,
                           lf_observations *observations, lf_error *error)
{
    const lf_runs *runs = &query->stored.runs;
    return lf_store_read(query->store, &observations->table, wanted,
                         (size_t)runs->first_observation[run], (size_t)runs->observation_count[run],
                         error);
}

bool lf_fetch_sites(lf_query *query, lf_columns wanted, lf_error *error)
{
    lf_table *sites = &query->sites.table;
    lf_columns present = lf_table_present(sites);
    wanted |= present | LF_BIT(sites, loop);
    return wanted == present || lf_store_read(query->store, sites, wanted, 0,
                                              lf_store_rows(query->store, sites->schema), error);
}

bool lf_fetch_reduced(lf_query *query, int32_t config, lf_reducer *reducer,
                      const int32_t *loop_of_site, lf_profile *profile, lf_error *error)
{
    const lf_columns needed = LF_BIT(observations, site) | LF_BIT(observations, time_s) |
                              LF_BIT(observations, coverage_pct) | LF_BIT(observations, gflops) |
                              LF_BIT(observations, vec_ratio_pct) |
                              LF_BIT(observations, vec_length_pct) |
                              LF_BIT(observations, speedup_balanced);
    const lf_catalog *catalog = &query->catalog;
    lf_profile_release(profile);
    *profile = lf_profile_of(catalog, config);
    size_t count = (size_t)profile->run_count, made = 0;
    lf_run_totals *totals = lf_alloc(count, sizeof *totals);
    lf_full_samples *samples = lf_alloc(count, sizeof *samples);
    lf_observations observations = LF_EMPTY(observations);
    bool read = true;
    for (; read && made < count; made++) {
        int32_t run = lf_config_runs(catalog, config)[made];
        totals[made] = (lf_run_totals){run, profile->application, catalog->runs.total_time_s[run],
                                       catalog->runs.profiled_time_s[run]};
        samples[made] = LF_EMPTY(full_samples);
        read = lf_fetch_observations(query, run, needed, &observations, error);
        if (read)
            lf_reduce_run(reducer, &totals[made], &observations, loop_of_site, &samples[made]);
    }
    if (read)
        lf_reduce_config(reducer, config, totals, samples, count, &profile->stats);
    for (size_t i = 0; i < made; i++)
        lf_table_free(&samples[i].table);
    lf_table_free(&observations.table);
    free(samples);
    free(totals);
    return read;
}

bool lf_fetch_profile(lf_query *query, int32_t config, lf_columns wanted, lf_profile *profile,
                      lf_error *error)
{
    const lf_configs *configs = &query->catalog.configs;
    if (configs->first_stat[config] < 0) {
        if (!query->reducer)
            query->reducer = lf_reducer_create(query->catalog.loops.rows);
        return lf_fetch_sites(query, 0, error) &&
               lf_fetch_reduced(query, config, query->reducer, query->sites.loop, profile, error);
    }
    lf_profile_release(profile);
    *profile = lf_profile_of(&query->catalog, config);
    if (!lf_store_read(query->store, &profile->stats.table, wanted | LF_BIT(stats, loop),
                       (size_t)configs->first_stat[config], (size_t)configs->stat_count[config],
                       error))
        return false;
    return (profile->stats.rows && profile->stats.loop[0] == profile->application) ||
           lf_contradiction(query, "stats", error);
}

void lf_profile_release(lf_profile *profile)
{
    lf_table_free(&profile->stats.table);
}

ptrdiff_t lf_find_loop_row(const int32_t *loops, size_t rows, int32_t loop)
{
    size_t low = 0, high = rows;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (loops[middle] < loop)
            low = middle + 1;
        else
            high = middle;
    }
    return low < rows && loops[low] == loop ? (ptrdiff_t)low : -1;
}

/* The first row, from *row on, whose first column is above `value`. Gallops, so that rows near the
 * start are found in the blocks that are already cached. */
static bool first_above(lf_store *store, const lf_schema *schema, int32_t value, size_t *row,
                        bool near, lf_error *error)
{
    size_t high = lf_store_rows(store, schema), step = near ? 1024 : high;
    while (*row < high) {
        size_t middle = *row + LF_MIN(step, (high - *row) / 2);
        int32_t found;
        if (!lf_store_read_column(store, schema, 0, middle, 1, &found, error))
            return false;
        if (found <= value)
            *row = middle + 1;
        else
            high = middle;
        step = LF_MIN(2 * step, high);
    }
    return true;
}

bool lf_fetch_matching(lf_query *query, lf_table *table, lf_columns wanted, int32_t value,
                       lf_error *error)
{
    size_t first = 0;
    if (!first_above(query->store, table->schema, value - 1, &first, false, error))
        return false;
    size_t end = first;
    return first_above(query->store, table->schema, value, &end, true, error) &&
           lf_store_read(query->store, table, wanted, first, end - first, error);
}
