#include "query/fetch/profiles.h"

#include "query/fetch/rows.h"
#include "query/partition.h"

static lf_row_range listed_rows(const lf_query *query, int32_t run)
{
    const lf_runs *runs = &query->catalog.runs;
    const lf_modules *portions = &query->partition->portions;
    if (query->catalog.of != LF_OF_FUNCTION)
        return lf_rows_with(portions->run, portions->rows, run);
    if (runs->function_count[run] <= 0)
        return (lf_row_range){0};
    size_t first = (size_t)runs->first_function[run];
    return (lf_row_range){first, first + (size_t)runs->function_count[run]};
}

static lf_source source_of_sums(const lf_query *query, int32_t config)
{
    if (query->catalog.of == LF_OF_CATEGORY)
        return LF_FROM_NOTHING;
    return lf_config_lists_only_innermost(&query->catalog, config) ? LF_FROM_INNERMOST
                                                                   : LF_FROM_LOOPS;
}

lf_source lf_source_of(const lf_query *query, int32_t config)
{
    if (!query->partition)
        return LF_FROM_TABLE;
    for (int32_t i = 0; i < query->catalog.configs.run_count[config]; i++) {
        lf_row_range rows = listed_rows(query, lf_config_runs(&query->catalog, config)[i]);
        if (rows.first < rows.end)
            return LF_FROM_TABLE;
    }
    return source_of_sums(query, config);
}

lf_source lf_common_source(const lf_query *query, int32_t base, const int32_t *configs,
                           size_t count)
{
    if (!query->partition)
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
    const lf_columns needed =
        LF_PART_OBSERVATIONS | LF_BIT(observations, gflops) | LF_BIT(observations, vec_ratio_pct) |
        LF_BIT(observations, vec_length_pct) | LF_BIT(observations, speedup_balanced);
    *is_listed = true;
    return lf_fetch_observations(query, run, needed, rows, error);
}

static void add_listed(const lf_partition *partition, size_t stored, float time_s,
                       float coverage_pct, lf_observations *rows)
{
    if (partition->part_of_row[stored] < 0)
        return;
    rows->site[rows->rows] = (int32_t)stored;
    rows->time_s[rows->rows] = time_s;
    rows->coverage_pct[rows->rows++] = coverage_pct;
}

static bool read_listed(const lf_query *query, int32_t run, lf_observations *rows, bool *is_listed,
                        lf_error *error)
{
    const lf_partition *partition = query->partition;
    lf_row_range range = listed_rows(query, run);
    size_t count = range.end - range.first;
    *is_listed = count > 0;
    rows->rows = 0;
    lf_table_reserve(&rows->table, count, LF_PART_OBSERVATIONS);
    if (query->catalog.of != LF_OF_FUNCTION) {
        for (size_t row = range.first; row < range.end; row++)
            add_listed(partition, row, partition->portions.time_s[row],
                       partition->portions.coverage_pct[row], rows);
        return true;
    }
    lf_samples samples = {.table.schema = lf_breakdowns[LF_OF_FUNCTION].samples};
    bool read = !count || lf_store_read(query->contents->store, &samples.table,
                                        LF_BIT(samples, part) | LF_BIT(samples, time_s) |
                                            LF_BIT(samples, coverage_pct),
                                        range.first, count, error);
    for (size_t row = 0; read && row < samples.rows; row++)
        add_listed(partition, (size_t)samples.part[row], samples.time_s[row],
                   samples.coverage_pct[row], rows);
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
    if (configs->first_stat[config] < 0)
        return lf_read_sites(query->contents, 0, error) &&
               lf_fetch_joined(query, config,
                               &(lf_joining){lf_loop_reducer(query->contents),
                                             query->contents->sites.loop, application,
                                             application + LF_REST_AFTER_APPLICATION},
                               profile, error);

    lf_profile_release(profile);
    *profile = lf_profile_of(&query->catalog, config);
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
    const lf_partition *partition = query->partition;
    if (!partition)
        return fetch_loops(query, config, wanted, profile, error);
    int32_t application = query->catalog.config_application[config];
    if (source == LF_FROM_LOOPS || source == LF_FROM_INNERMOST)
        return lf_fetch_joined(query, config,
                               &(lf_joining){partition->reducer, partition->sum_of_site,
                                             application,
                                             application + LF_OUTSIDE_AFTER_APPLICATION},
                               profile, error);
    return reduce(query, config,
                  &(lf_joining){partition->reducer, partition->part_of_row, application,
                                application + LF_REST_AFTER_APPLICATION},
                  source == LF_FROM_TABLE ? read_listed : NULL, profile, error);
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
