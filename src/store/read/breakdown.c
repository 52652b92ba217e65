#include "store/read/breakdown.h"

#include "base/intern.h"
#include "match/parts.h"

static size_t *find_starts(const int32_t *run_of_row, size_t rows, size_t runs)
{
    size_t *starts = lf_zalloc(runs + 1, sizeof *starts);
    for (size_t row = 0; row < rows; row++)
        starts[run_of_row[row] + 1]++;
    for (size_t run = 0; run < runs; run++)
        starts[run + 1] += starts[run];
    return starts;
}

static void convert_rows(const lf_modules *old, const lf_runs *runs, lf_stored_breakdown *breakdown)
{
    lf_interner numbers = {0};
    const char **apps = lf_alloc(old->rows, sizeof *apps);
    lf_sighting *sightings = lf_alloc(old->rows, sizeof *sightings);
    for (size_t row = 0; row < old->rows; row++) {
        int32_t run = old->run[row];
        sightings[row] = lf_sight(breakdown->of, runs->stated_app[run], "", old->name[row], "");
        sightings[row].app = lf_intern(&numbers, lf_span_of(runs->app[run]));
        apps[sightings[row].app] = runs->app[run];
    }
    lf_join_executables(breakdown->of, sightings, old->rows, numbers.keys.count);
    int32_t *parts = lf_tabulate_parts(sightings, old->rows, apps, &breakdown->parts);
    lf_samples *samples = &breakdown->converted;
    for (size_t row = 0; row < old->rows; row++) {
        lf_table_add_row(&samples->table);
        samples->run[row] = old->run[row];
        samples->part[row] = parts[row];
        samples->time_s[row] = old->time_s[row];
        samples->coverage_pct[row] = old->coverage_pct[row];
    }
    breakdown->starts = find_starts(old->run, old->rows, runs->rows);
    free(parts);
    free(sightings);
    free((void *)apps);
    lf_interner_free(&numbers);
}

static bool convert(const lf_runs *runs, lf_stored_breakdown *breakdown, lf_error *error)
{
    lf_modules old = {.table.schema = lf_breakdowns[breakdown->of].in_format_1};
    if (!old.schema)
        return true;
    bool read = lf_store_read_all(breakdown->store, &old.table, error);
    if (read)
        convert_rows(&old, runs, breakdown);
    lf_table_free(&old.table);
    return read;
}

/* Finds where the samples of each run start. Those of functions are far too many to scan, so their
 * counts are taken from /runs. */
static bool read_starts(const lf_runs *runs, lf_stored_breakdown *breakdown, lf_error *error)
{
    lf_samples samples = {.table.schema = breakdown->converted.schema};
    size_t rows = lf_store_rows(breakdown->store, samples.schema);
    if (breakdown->of == LF_OF_FUNCTION) {
        breakdown->starts = lf_zalloc(runs->rows + 1, sizeof(size_t));
        for (size_t run = 0; run < runs->rows; run++)
            breakdown->starts[run + 1] = breakdown->starts[run] + (size_t)runs->function_count[run];
        return true;
    }
    bool read =
        lf_store_read(breakdown->store, &samples.table, LF_BIT(samples, run), 0, rows, error);
    if (read)
        breakdown->starts = find_starts(samples.run, rows, runs->rows);
    lf_table_free(&samples.table);
    return read;
}

bool lf_open_breakdown(lf_store *store, lf_of of, const lf_runs *runs, lf_stored_breakdown *opened,
                       lf_error *error)
{
    const lf_breakdown *breakdown = &lf_breakdowns[of];
    *opened = (lf_stored_breakdown){.store = store,
                                    .of = of,
                                    .parts.table.schema = breakdown->parts,
                                    .converted.table.schema = breakdown->samples};
    if (!breakdown->parts)
        return true;
    if (!lf_is_in_format(breakdown->parts, lf_store_format(store)))
        return convert(runs, opened, error);
    return !lf_store_rows(store, breakdown->parts) ||
           (lf_store_read_all(store, &opened->parts.table, error) &&
            read_starts(runs, opened, error));
}

void lf_close_breakdown(lf_stored_breakdown *breakdown)
{
    lf_table_free(&breakdown->parts.table);
    lf_table_free(&breakdown->converted.table);
    free(breakdown->starts);
    breakdown->starts = NULL;
}

bool lf_read_samples_of_run(const lf_stored_breakdown *breakdown, int32_t run, lf_samples *samples,
                            lf_error *error)
{
    samples->table.schema = breakdown->converted.schema;
    samples->rows = 0;
    if (!lf_run_lists_parts(breakdown, run))
        return true;
    size_t first = breakdown->starts[run], count = breakdown->starts[run + 1] - first;
    if (!breakdown->converted.rows)
        return lf_store_read(breakdown->store, &samples->table,
                             LF_BIT(samples, part) | LF_BIT(samples, time_s) |
                                 LF_BIT(samples, coverage_pct) | LF_BIT(samples, max_time_s),
                             first, count, error);
    lf_table_append(&samples->table, &breakdown->converted.table, first, count);
    return true;
}
