/* Reading whole tables, and the catalog. */
#include "store/read/reading.h"

#include "update/compared_runs.h"

bool lf_store_read(lf_store *store, lf_table *table, lf_columns wanted, size_t first, size_t count,
                   lf_error *error)
{
    if (count > lf_store_rows(store, table->schema))
        return lf_damaged(store, error, "another table points past the end of /%s",
                          table->schema->name);
    lf_table_reserve(table, count, wanted);
    table->rows = count;
    for (int c = 0; c < table->schema->column_count; c++)
        if ((wanted >> c & 1) &&
            !lf_store_read_column(store, table->schema, c, first, count, table->column[c], error))
            return false;
    return true;
}

bool lf_store_read_all(lf_store *store, lf_table *table, lf_error *error)
{
    return lf_store_read(store, table, LF_ALL_COLUMNS, 0, lf_store_rows(store, table->schema),
                         error);
}

/* Whether the ranges follow each other and cover a table. */
static bool tile(const int64_t *firsts, const int32_t *counts, size_t ranges, size_t rows)
{
    int64_t next = 0;
    for (size_t i = 0; i < ranges; i++) {
        if (firsts[i] != next || counts[i] < 0)
            return false;
        next += counts[i];
    }
    return (size_t)next == rows;
}

static bool runs_follow_exports(const lf_catalog *catalog)
{
    size_t run = 0;
    for (int32_t export = 0; (size_t) export < catalog->exports.rows; export ++)
        for (int32_t i = 0; i < catalog->exports.run_count[export]; i++)
            if (run == catalog->runs.rows || catalog->runs.export[run++] != export)
                return false;
    return run == catalog->runs.rows;
}

static bool has_whole_profiles(const lf_store *store, const lf_catalog *catalog)
{
    const lf_runs *runs = &catalog->runs;
    return tile(runs->first_function, runs->function_count, runs->rows,
                lf_store_rows(store, lf_breakdowns[LF_OF_FUNCTION].samples)) &&
           tile(runs->first_thread, runs->thread_count, runs->rows,
                lf_store_rows(store, &lf_threads_schema)) &&
           catalog->metrics.rows == runs->rows;
}

static bool is_consistent(const lf_store *store, lf_catalog *catalog)
{
    const lf_runs *runs = &catalog->runs;
    /* An older format does not mark copies, but those in compare reports can still be told. */
    if (lf_runs_schema.columns[LF_INDEX(runs, copy_of)].since > store->format)
        lf_mark_compared_runs(catalog);
    return tile(runs->first_observation, runs->observation_count, runs->rows,
                lf_store_rows(store, &lf_observations_schema)) &&
           tile(runs->first_sample, runs->sample_count, runs->rows,
                lf_store_rows(store, &lf_samples_schema)) &&
           tile(catalog->configs.first_stat, catalog->configs.stat_count, catalog->configs.rows,
                lf_store_rows(store, &lf_stats_schema)) &&
           (lf_metrics_schema.since > store->format || has_whole_profiles(store, catalog)) &&
           runs_follow_exports(catalog) && lf_catalog_index(catalog);
}

bool lf_store_read_catalog(lf_store *store, lf_catalog *catalog, lf_error *error)
{
    return lf_store_read_all(store, &catalog->exports.table, error) &&
           lf_store_read_all(store, &catalog->runs.table, error) &&
           lf_store_read_all(store, &catalog->metrics.table, error) &&
           lf_store_read_all(store, &catalog->configs.table, error) &&
           lf_store_read_all(store, &catalog->loops.table, error) &&
           lf_store_read_keyed(store, "labels", &catalog->labels, error) &&
           lf_store_read_keyed(store, "facts", &catalog->facts, error) &&
           (is_consistent(store, catalog) ||
            lf_damaged(store, error, "its exports, runs and configs contradict each other"));
}
