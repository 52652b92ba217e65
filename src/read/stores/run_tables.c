#include "read/stores/run_tables.h"

#include "match/functions.h"
#include "store/read/breakdown.h"
#include "store/read/detail.h"

struct lf_run_tables {
    lf_store *store;
    const lf_runs *runs;
    lf_metrics metrics;
    lf_hosts hosts;
    lf_detail_reader detail;
    lf_stored_breakdown breakdowns[LF_STORED_BREAKDOWNS]; /* that of the loops is unused */
    /* Buffers for the rows of one run. */
    lf_samples samples;
    lf_threads threads;
};

void lf_run_tables_destroy(lf_run_tables *tables)
{
    if (!tables)
        return;
    lf_table *all[] = {&tables->metrics.table, &tables->hosts.table, &tables->samples.table,
                       &tables->threads.table};
    for (size_t i = 0; i < LF_COUNT(all); i++)
        lf_table_free(all[i]);
    for (lf_of of = 0; of < LF_STORED_BREAKDOWNS; of++)
        lf_close_breakdown(&tables->breakdowns[of]);
    lf_detail_reader_free(&tables->detail);
    free(tables);
}

lf_run_tables *lf_run_tables_read(lf_store *store, const lf_runs *runs, lf_error *error)
{
    lf_run_tables *tables = lf_alloc(1, sizeof *tables);
    *tables = (lf_run_tables){.store = store,
                              .runs = runs,
                              .detail.store = store,
                              .metrics = LF_EMPTY(metrics),
                              .hosts = LF_EMPTY(hosts),
                              .threads = LF_EMPTY(threads)};
    lf_table *whole[] = {&tables->metrics.table, &tables->hosts.table};
    bool read = true;
    for (size_t i = 0; read && i < LF_COUNT(whole); i++)
        read = !lf_store_rows(store, whole[i]->schema) || lf_store_read_all(store, whole[i], error);
    for (lf_of of = LF_OF_FUNCTION; read && of < LF_STORED_BREAKDOWNS; of++)
        read = lf_open_breakdown(store, of, runs, &tables->breakdowns[of], error);
    if (!read)
        lf_run_tables_destroy(tables);
    return read ? tables : NULL;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const lf_listed_part *)a)->name, ((const lf_listed_part *)b)->name);
}

static bool restore_parts(lf_run_tables *tables, lf_of of, size_t row, lf_arena *arena, lf_run *run,
                          lf_error *error)
{
    const lf_samples *samples = &tables->samples;
    const lf_parts *parts = &tables->breakdowns[of].parts;
    if (!lf_read_samples_of_run(&tables->breakdowns[of], (int32_t)row, &tables->samples, error))
        return false;
    run->has_functions |= of == LF_OF_FUNCTION && samples->rows;
    lf_listed_parts *listed = lf_parts_listed_in(run, of);
    listed->items = lf_arena_alloc(arena, samples->rows, sizeof *listed->items);
    for (size_t i = 0; i < samples->rows; i++) {
        int32_t part = samples->part[i];
        if (parts->kind[part] == LF_PART)
            listed->items[listed->count++] = (lf_listed_part){
                lf_name_without_file(arena, lf_module_in_run(parts->name[part], run->app),
                                     parts->file[part]),
                samples->time_s[i],
                samples->coverage_pct[i],
                parts->module[part],
                parts->category[part],
                samples->max_time_s[i],
                parts->file[part],
                parts->first_line[part],
                parts->last_line[part]};
    }
    if (lf_breakdowns[of].identity == LF_BY_NAME)
        lf_sort(listed->items, listed->count, sizeof *listed->items, by_name);
    return true;
}

static bool restore_threads(lf_run_tables *tables, size_t row, lf_arena *arena, lf_run *run,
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

bool lf_restore_from_tables(lf_run_tables *tables, size_t row, lf_arena *arena, lf_run *run,
                            lf_error *error)
{
    for (int c = 0; row < tables->metrics.rows && c < LF_METRIC_COUNT; c++)
        run->metrics[c] = ((const float *)tables->metrics.table.column[c])[row];
    bool read = restore_threads(tables, row, arena, run, error);
    for (lf_of of = LF_OF_FUNCTION; read && of < LF_STORED_BREAKDOWNS; of++)
        read = restore_parts(tables, of, row, arena, run, error);
    for (lf_detail_kind kind = 0; read && kind < LF_DETAIL_KINDS; kind++)
        read = lf_read_detail_of_run(&tables->detail, kind, (int32_t)row, arena, &run->detail[kind],
                                     error);
    return read;
}
