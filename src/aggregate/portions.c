#include "aggregate/portions.h"

#include "analyze/parts.h"
#include "analyze/statistics/reduce.h"

static int by_name(const void *a, const void *b)
{
    return strcmp(((const lf_portion *)a)->name, ((const lf_portion *)b)->name);
}

lf_table lf_tabulate_portions(const lf_runs *runs, const lf_breakdown *breakdown, lf_spool *samples)
{
    const lf_parts *parts = &breakdown->parts;
    lf_modules table = {.table.schema = lf_portions_schema(breakdown->of)};
    LF_VECTOR(lf_portion) portions = {0};
    lf_buffer room = {0};
    for (size_t piece = 0; piece < lf_spool_pieces(samples); piece++) {
        const lf_full_samples rows = {lf_spool_view(samples, piece, LF_ALL_COLUMNS, &room)};
        portions.count = 0;
        for (size_t i = 0; i < rows.rows; i++)
            if (parts->kind[rows.part[i]] == LF_PART)
                LF_PUSH(portions, (lf_portion){lf_module_in_run(parts->name[rows.part[i]],
                                                                runs->stated_app[rows.run[i]]),
                                               rows.time_s[i], rows.coverage_pct[i]});
        LF_SORT(portions, by_name);
        lf_table_reserve(&table.table, table.rows + portions.count, LF_ALL_COLUMNS);
        for (size_t i = 0; i < portions.count; i++, table.rows++) {
            table.run[table.rows] = rows.run[0];
            table.name[table.rows] = portions.items[i].name;
            table.time_s[table.rows] = portions.items[i].time_s;
            table.coverage_pct[table.rows] = portions.items[i].coverage_pct;
        }
    }
    lf_buffer_free(&room);
    free(portions.items);
    return table.table;
}
