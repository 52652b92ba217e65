#include "aggregate/spool_parts.h"

#include "analyze/statistics/reduce.h"
#include "match/functions.h"
#include "match/symbols.h"

static int32_t number_sighting(lf_rank_runs *rank_runs, lf_of of, const char *app, lf_sighting it)
{
    lf_buffer *key = &rank_runs->key;
    const char *const texts[] = {app, it.module, it.name, it.category, it.executable, it.file};
    key->size = 0;
    LF_PACK(key, it.in_executable);
    LF_PACK(key, it.has_namesake);
    LF_PACK(key, it.is_path);
    LF_PACK(key, it.first_line);
    LF_PACK(key, it.last_line);
    for (size_t i = 0; i < LF_COUNT(texts); i++)
        lf_pack_text(key, texts[i]);
    return lf_intern(&rank_runs->listed[of].sightings, lf_buffer_span(key));
}

lf_sighting lf_unpack_sighting(lf_span key, const char **app)
{
    lf_sighting it = {0};
    const char **texts[] = {app, &it.module, &it.name, &it.category, &it.executable, &it.file};
    LF_UNPACK(&key, it.in_executable);
    LF_UNPACK(&key, it.has_namesake);
    LF_UNPACK(&key, it.is_path);
    LF_UNPACK(&key, it.first_line);
    LF_UNPACK(&key, it.last_line);
    for (size_t i = 0; i < LF_COUNT(texts); i++)
        *texts[i] = lf_unpack_text(&key);
    return it;
}

/* Allocates `columns` of the table in the arena, so the table must not be freed. */
static void lay_out(lf_table *table, size_t rows, lf_columns columns, lf_arena *arena)
{
    table->rows = rows;
    for (int c = 0; rows && c < table->schema->column_count; c++)
        if (columns >> c & 1)
            table->column[c] =
                lf_arena_alloc(arena, rows, lf_type_size(table->schema->columns[c].type));
}

static void spool_parts(lf_rank_runs *rank_runs, lf_of of, const char *app, lf_run *run)
{
    const lf_listed_parts *parts = lf_parts_listed_in(run, of);
    lf_observations rows = LF_EMPTY(observations);
    lay_out(&rows.table, parts->count, LF_PART_OBSERVATIONS, &rank_runs->scratch);
    for (size_t i = 0; i < rows.rows; i++) {
        const lf_listed_part it = parts->items[i];
        lf_sighting sighting = lf_sight(of, run->app, it.module, it.name, it.category);
        sighting.file = it.file;
        sighting.is_path = run->has_regions;
        sighting.has_namesake = lf_has_namesake(parts, i);
        /* Only regions are matched by lines. For the others, every edit would make new sightings.
         */
        if (*it.file && lf_may_be_region(it.name)) {
            sighting.first_line = it.first_line;
            sighting.last_line = it.last_line;
        }
        rows.site[i] = number_sighting(rank_runs, of, app, sighting);
        rows.max_time_s[i] = it.max_time_s;
        rows.time_s[i] = it.time_s;
        rows.coverage_pct[i] = it.coverage_pct;
    }
    lf_spool_add(rank_runs->listed[of].rows, &rows.table, LF_ALL_COLUMNS);
}

static void spool_threads(lf_rank_runs *rank_runs, const lf_thread_times *threads)
{
    lf_threads rows = LF_EMPTY(threads);
    lay_out(&rows.table, threads->count, ~LF_BIT(threads, run), &rank_runs->scratch);
    for (size_t i = 0; i < rows.rows; i++) {
        const lf_thread *it = &threads->items[i];
        rows.node[i] = lf_intern(&rank_runs->hosts, lf_span_of(it->node));
        rows.process[i] = it->process;
        rows.thread[i] = it->thread;
        rows.rank[i] = it->rank;
        rows.helper[i] = (int8_t)it->helper;
        rows.time_s[i] = it->time_s;
        rows.useful_s[i] = it->useful_s;
    }
    lf_spool_add(rank_runs->threads, &rows.table, LF_ALL_COLUMNS);
}

void lf_spool_parts(lf_rank_runs *rank_runs, const char *app, lf_run *run)
{
    for (lf_of of = LF_OF_FUNCTION; of < LF_STORED_BREAKDOWNS; of++)
        spool_parts(rank_runs, of, app, run);
    spool_threads(rank_runs, &run->thread_times);
}
