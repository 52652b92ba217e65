#include "query/fetch/profiles.h"

#include "query/breakdown.h"
#include "query/fetch/rows.h"
#include "query/measure.h"

static lf_source source_of_sums(const lf_query *query, int32_t config)
{
    if (!lf_breakdowns[query->catalog.of].site_column)
        return LF_FROM_NOTHING;
    return lf_config_lists_only_innermost(&query->catalog, config) ? LF_FROM_INNERMOST
                                                                   : LF_FROM_LOOPS;
}

lf_source lf_source_of(const lf_query *query, int32_t config)
{
    if (!query->breakdown)
        return LF_FROM_TABLE;
    for (int32_t i = 0; i < query->catalog.configs.run_count[config]; i++)
        if (lf_run_lists_parts(&query->breakdown->stored,
                               lf_config_runs(&query->catalog, config)[i]))
            return LF_FROM_TABLE;
    return source_of_sums(query, config);
}

lf_source lf_common_source(const lf_query *query, int32_t base, const int32_t *configs,
                           size_t count)
{
    if (!query->breakdown)
        return LF_FROM_TABLE;
    bool has_table = false, has_loops = source_of_sums(query, base) == LF_FROM_LOOPS;
    for (size_t i = 0; i < count; i++) {
        has_table =
            has_table || (configs[i] != base && lf_source_of(query, configs[i]) == LF_FROM_TABLE);
        has_loops = has_loops && source_of_sums(query, configs[i]) == LF_FROM_LOOPS;
    }
    if (has_table && lf_source_of(query, base) == LF_FROM_TABLE)
        return LF_FROM_TABLE;
    return has_loops ? LF_FROM_LOOPS : LF_FROM_NOTHING;
}

/* Gives the rows of a run; or none, with *is_listed false, if the run lacks that table. */
typedef bool row_source(const lf_query *query, int32_t run, lf_observations *rows, bool *is_listed,
                        lf_error *error);

static bool read_loops(const lf_query *query, int32_t run, lf_observations *rows, bool *is_listed,
                       lf_error *error)
{
    *is_listed = true;
    return lf_fetch_observations(query, run, LF_REDUCED_OBSERVATIONS, rows, error);
}

static bool read_listed(const lf_query *query, int32_t run, lf_observations *rows, bool *is_listed,
                        lf_error *error)
{
    const lf_query_breakdown *breakdown = query->breakdown;
    lf_samples samples = {0};
    bool read = lf_read_samples_of_run(&breakdown->stored, run, &samples, error);
    *is_listed = samples.rows > 0;
    rows->rows = 0;
    lf_table_reserve(&rows->table, samples.rows, LF_PART_OBSERVATIONS);
    for (size_t i = 0; read && i < samples.rows; i++)
        if (breakdown->part_of_row[samples.part[i]] >= 0) {
            rows->site[rows->rows] = samples.part[i];
            rows->max_time_s[rows->rows] = samples.max_time_s[i];
            rows->time_s[rows->rows] = samples.time_s[i];
            rows->coverage_pct[rows->rows++] = samples.coverage_pct[i];
        }
    lf_table_free(&samples.table);
    return read;
}

/* With no `source`, or no run that has it, the profile has only <application>. */
static bool reduce(const lf_query *query, int32_t config, const lf_joining *joining,
                   row_source *source, lf_profile *profile, lf_error *error)
{
    const lf_catalog *catalog = &query->catalog;
    lf_profile_release(profile);
    *profile = lf_profile_of(catalog, config);
    size_t count = (size_t)profile->run_count, made = 0;
    lf_run_totals *totals = lf_alloc(count, sizeof *totals);
    lf_full_samples *samples = lf_zalloc(count, sizeof *samples);
    lf_observations rows = LF_EMPTY(observations);
    bool read = true;
    for (size_t i = 0; read && i < count; i++) {
        int32_t run = lf_config_runs(catalog, config)[i];
        bool is_listed = false;
        totals[made] =
            (lf_run_totals){run, joining->application, joining->rest,
                            catalog->runs.total_time_s[run], catalog->runs.profiled_time_s[run]};
        samples[made] = LF_EMPTY(full_samples);
        read = !source || source(query, run, &rows, &is_listed, error);
        if (read && is_listed) {
            lf_reduce_run(joining->reducer, &totals[made], &rows, joining->part_of_site,
                          &samples[made]);
            made++;
        }
    }
    if (read)
        lf_reduce_config(joining->reducer, config, totals, samples, LF_MAX(made, 1),
                         &profile->stats);
    if (source != read_loops)
        lf_profile_lists_parts(profile, (int32_t)made);
    for (size_t i = 0; i < made; i++)
        lf_table_free(&samples[i].table);
    lf_table_free(&rows.table);
    free(samples);
    free(totals);
    return read;
}

bool lf_fetch_joined(const lf_query *query, int32_t config, const lf_joining *joining,
                     lf_profile *profile, lf_error *error)
{
    return reduce(query, config, joining, read_loops, profile, error);
}

static bool fetch_loops(const lf_query *query, int32_t config, lf_columns wanted,
                        lf_profile *profile, lf_error *error)
{
    const lf_configs *configs = &query->catalog.configs;
    int32_t application = query->catalog.config_application[config];
    lf_profile_release(profile);
    *profile = lf_profile_of(&query->catalog, config);
    /* Stores of formats 1 and 2 count a repeat that lists no loops as time outside the loops. So
     * for a config that has such repeats beside others, the stats are computed again. */
    if (configs->first_stat[config] < 0 || profile->runs_with_parts < profile->run_count)
        return lf_read_sites(query->contents, 0, error) &&
               lf_fetch_joined(query, config,
                               &(lf_joining){lf_loop_reducer(query->contents),
                                             query->contents->sites.loop, application,
                                             application + LF_REST_AFTER_APPLICATION},
                               profile, error);

    if (!lf_store_read(query->contents->store, &profile->stats.table, wanted | LF_BIT(stats, part),
                       (size_t)configs->first_stat[config], (size_t)configs->stat_count[config],
                       error))
        return false;
    return (profile->stats.rows && profile->stats.part[0] == application) ||
           lf_contradiction(query->contents, "stats", error);
}

bool lf_fetch_parts(const lf_query *query, lf_source source, int32_t config, lf_columns wanted,
                    lf_profile *profile, lf_error *error)
{
    const lf_query_breakdown *breakdown = query->breakdown;
    int32_t application = query->catalog.config_application[config];
    if (lf_is_by_metric(query))
        return reduce(query, config,
                      &(lf_joining){lf_loop_reducer(query->contents), .application = application},
                      NULL, profile, error);
    if (!breakdown)
        return fetch_loops(query, config, wanted, profile, error);
    if (source == LF_FROM_LOOPS || source == LF_FROM_INNERMOST)
        return lf_fetch_joined(query, config,
                               &(lf_joining){breakdown->reducer, breakdown->sum_of_site,
                                             application,
                                             application + LF_OUTSIDE_AFTER_APPLICATION},
                               profile, error);
    return reduce(query, config,
                  &(lf_joining){breakdown->reducer, breakdown->part_of_row, application,
                                application + LF_REST_AFTER_APPLICATION},
                  source == LF_FROM_TABLE ? read_listed : NULL, profile, error);
}

bool lf_fetch_loops_by_part(const lf_query *query, int32_t config, lf_profile *profile,
                            lf_error *error)
{
    int32_t application = query->catalog.config_application[config];
    return lf_fetch_joined(query, config,
                           &(lf_joining){query->breakdown->reducer,
                                         query->breakdown->holder_of_site, application,
                                         application + LF_OUTSIDE_AFTER_APPLICATION},
                           profile, error);
}

bool lf_fetch_samples(const lf_query *query, int32_t run, lf_samples *samples, lf_error *error)
{
    const lf_runs *runs = &query->catalog.runs;
    const lf_query_breakdown *breakdown = query->breakdown;
    if (!breakdown)
        return lf_store_read(query->contents->store, &samples->table,
                             LF_BIT(samples, part) | LF_BIT(samples, time_s),
                             (size_t)runs->first_sample[run], (size_t)runs->sample_count[run],
                             error);
    bool read = lf_read_samples_of_run(&breakdown->stored, run, samples, error);
    for (size_t i = 0; read && i < samples->rows; i++) {
        int32_t part = breakdown->part_of_row[samples->part[i]];
        samples->part[i] = part >= 0 ? part
                                     : query->catalog.config_application[runs->config[run]] +
                                           LF_REST_AFTER_APPLICATION;
    }
    return read;
}

bool lf_fetch_profile(const lf_query *query, int32_t config, lf_columns wanted, lf_profile *profile,
                      lf_error *error)
{
    return lf_fetch_parts(query, lf_source_of(query, config), config, wanted, profile, error);
}

void lf_profile_release(lf_profile *profile)
{
    lf_table_free(&profile->stats.table);
}
