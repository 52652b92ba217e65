#include "read/stores/whole_profile.h"

struct lf_profile_tables {
    lf_store *store;
    const lf_runs *runs;
    lf_metrics metrics;
    lf_parts functions;
    lf_hosts hosts;
    lf_modules modules, categories; /* they have the same columns */
    /* Room for one run's. */
    lf_samples samples;
    lf_threads threads;
};

void lf_profile_tables_destroy(lf_profile_tables *tables)
{
    if (!tables)
        return;
    lf_table *all[] = {&tables->metrics.table, &tables->functions.table,  &tables->hosts.table,
                       &tables->modules.table, &tables->categories.table, &tables->samples.table,
                       &tables->threads.table};
    for (size_t i = 0; i < LF_COUNT(all); i++)
        lf_table_free(all[i]);
    free(tables);
}

lf_profile_tables *lf_profile_tables_read(lf_store *store, const lf_runs *runs, lf_error *error)
{
    lf_profile_tables *tables = lf_alloc(1, sizeof *tables);
    *tables = (lf_profile_tables){.store = store,
                                  .runs = runs,
                                  .metrics = LF_EMPTY(metrics),
                                  .functions.table.schema = lf_breakdowns[LF_OF_FUNCTION].parts,
                                  .hosts = LF_EMPTY(hosts),
                                  .modules = LF_EMPTY(modules),
                                  .categories.table.schema = &lf_categories_schema,
                                  .samples.table.schema = lf_breakdowns[LF_OF_FUNCTION].samples,
                                  .threads = LF_EMPTY(threads)};
    lf_table *whole[] = {&tables->metrics.table, &tables->functions.table, &tables->hosts.table,
                         &tables->modules.table, &tables->categories.table};
    for (size_t i = 0; i < LF_COUNT(whole); i++)
        if (lf_store_rows(store, whole[i]->schema) && !lf_store_read_all(store, whole[i], error)) {
            lf_profile_tables_destroy(tables);
            return NULL;
        }
    return tables;
}

static lf_portions restore_portions(const lf_modules *table, size_t run, lf_arena *arena)
{
    lf_row_range rows = lf_rows_with(table->run, table->rows, (int32_t)run);
    lf_portions portions = {lf_arena_alloc(arena, rows.end - rows.first, sizeof(lf_portion)), 0};
    for (size_t row = rows.first; row < rows.end; row++)
        portions.items[portions.count++] =
            (lf_portion){table->name[row], table->time_s[row], table->coverage_pct[row]};
    return portions;
}

static bool restore_functions(lf_profile_tables *tables, size_t row, lf_arena *arena, lf_run *run,
                              lf_error *error)
{
    const lf_samples *samples = &tables->samples;
    const lf_parts *parts = &tables->functions;
    run->has_functions = tables->runs->function_count[row] > 0;
    if (!run->has_functions)
        return true;
    if (!lf_store_read(tables->store, &tables->samples.table, LF_ALL_COLUMNS,
                       (size_t)tables->runs->first_function[row],
                       (size_t)tables->runs->function_count[row], error))
        return false;
    run->functions.items = lf_arena_alloc(arena, samples->rows, sizeof(lf_function));
    for (size_t i = 0; i < samples->rows; i++) {
        int32_t part = samples->part[i];
        if (parts->kind[part] == LF_PART)
            run->functions.items[run->functions.count++] =
                (lf_function){parts->module[part], parts->name[part], parts->category[part],
                              samples->time_s[i], samples->coverage_pct[i]};
    }
    return true;
}

static bool restore_threads(lf_profile_tables *tables, size_t row, lf_arena *arena, lf_run *run,
                            lf_error *error)
{
    const lf_threads *rows = &tables->threads;
    if (tables->runs->thread_count[row] <= 0)
        return true;
    if (!lf_store_read(tables->store, &tables->threads.table, LF_ALL_COLUMNS,
                       (size_t)tables->runs->first_thread[row],
                       (size_t)tables->runs->thread_count[row], error))
        return false;
    run->thread_times =
        (lf_thread_times){lf_arena_alloc(arena, rows->rows, sizeof(lf_thread)), rows->rows};
    run->observed_workers = 0;
    for (size_t i = 0; i < rows->rows; i++) {
        run->thread_times.items[i] = (lf_thread){tables->hosts.name[rows->node[i]],
                                                 rows->process[i],
                                                 rows->thread[i],
                                                 rows->rank[i],
                                                 rows->helper[i] == 1,
                                                 rows->time_s[i],
                                                 rows->useful_s[i]};
        run->observed_workers += rows->helper[i] != 1;
    }
    return true;
}

bool lf_restore_profile(lf_profile_tables *tables, size_t row, lf_arena *arena, lf_run *run,
                        lf_error *error)
{
    run->sample_period_s = tables->runs->sample_period_s[row];
    for (int c = 0; row < tables->metrics.rows && c < LF_METRIC_COUNT; c++)
        run->metrics[c] = ((const float *)tables->metrics.table.column[c])[row];
    run->modules = restore_portions(&tables->modules, row, arena);
    run->categories = restore_portions(&tables->categories, row, arena);
    return restore_functions(tables, row, arena, run, error) &&
           restore_threads(tables, row, arena, run, error);
}
