#include "query/fetch/profiles.h"

#include "query/fetch/rows.h"

bool lf_fetch_reduced(const lf_query *query, int32_t config, lf_reducer *reducer,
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

bool lf_fetch_profile(const lf_query *query, int32_t config, lf_columns wanted, lf_profile *profile,
                      lf_error *error)
{
    const lf_configs *configs = &query->catalog.configs;
    if (configs->first_stat[config] < 0)
        return lf_read_sites(query->contents, 0, error) &&
               lf_fetch_reduced(query, config, lf_loop_reducer(query->contents),
                                query->contents->sites.loop, profile, error);
    lf_profile_release(profile);
    *profile = lf_profile_of(&query->catalog, config);
    if (!lf_store_read(query->contents->store, &profile->stats.table, wanted | LF_BIT(stats, loop),
                       (size_t)configs->first_stat[config], (size_t)configs->stat_count[config],
                       error))
        return false;
    return (profile->stats.rows && profile->stats.loop[0] == profile->application) ||
           lf_contradiction(query->contents, "stats", error);
}

void lf_profile_release(lf_profile *profile)
{
    lf_table_free(&profile->stats.table);
}
