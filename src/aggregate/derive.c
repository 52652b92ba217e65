/* Step 7: root computes the cross-run tables, a series or a pair of configs at a time, and adds
 * them and everything with text to the store. */
#include "aggregate/doubts.h"
#include "analyze/digests.h"

#include "analyze/scaling.h"
#include "analyze/verdicts.h"
#include "base/batch.h"

typedef struct {
    lf_pipeline *pipeline;
    lf_digester *digester;
    size_t written; /* rows of the table that is being written */
} deriving;

/* Afterwards root's spool has a piece for every config. */
static void collect_statistics(lf_pipeline *pipeline)
{
    lf_buffer message = {0}, room = {0};
    for (size_t next = 0, count = lf_spool_pieces(pipeline->stats); !lf_is_root();) {
        message.size = 0;
        for (; next < count && message.size < lf_batch_bytes(LF_MEBIBYTES(1)); next++) {
            lf_table stats;
            lf_spool_view(pipeline->stats, next, 1, &room, &stats);
            lf_piece_pack(&message, &stats, LF_COMPARE_NEEDS);
        }
        lf_team_send(0, lf_buffer_span(&message));
        if (!message.size)
            break;
    }
    for (int rank = 1; lf_is_root() && rank < lf_team_size(); rank += !message.size) {
        message.size = 0;
        lf_team_receive(rank, &message);
        for (lf_span rest = lf_buffer_span(&message); rest.size;) {
            lf_table stats = lf_piece_unpack(&rest, &lf_stats_schema);
            lf_spool_add(pipeline->stats, &stats, LF_ALL_COLUMNS);
        }
    }
    lf_buffer_free(&room);
    lf_buffer_free(&message);
}

static lf_stats stats_of(const deriving *state, int32_t config, lf_buffer *room)
{
    lf_stats stats;
    lf_spool_view(state->pipeline->stats, (size_t)config, 1, room, &stats.table);
    return stats;
}

static lf_profile profile_of(const deriving *state, int32_t config, lf_buffer *room)
{
    lf_profile profile = lf_profile_of(&state->pipeline->catalog, config);
    profile.stats = stats_of(state, config, room);
    return profile;
}

static void begin_rows(deriving *state, const lf_schema *schema, size_t total)
{
    state->written = 0;
    lf_writer_begin_table(state->pipeline->writer, schema, total, LF_ALL_COLUMNS);
}

/* Writes the rows out once there are enough, or at the end. */
static void flush_rows(deriving *state, lf_table *rows, bool is_end)
{
    if (!is_end && rows->rows * sizeof(double) < lf_batch_bytes(LF_MEBIBYTES(1) / 4))
        return;
    for (int c = 0; rows->rows && c < rows->schema->column_count; c++)
        lf_writer_put(state->pipeline->writer, c, state->written, rows->rows, rows->column[c]);
    state->written += rows->rows;
    rows->rows = 0;
    if (is_end) {
        lf_writer_end_table(state->pipeline->writer);
        lf_table_free(rows);
    }
}

static void write_and_free(const deriving *state, lf_table *table)
{
    lf_writer_add_table(state->pipeline->writer, table);
    lf_table_free(table);
}

static void derive_one_series(deriving *state, const lf_group *group, lf_series *series,
                              lf_scaling *rows, lf_fits *fits)
{
    lf_profile *profiles = lf_alloc(group->count, sizeof *profiles);
    lf_buffer *rooms = lf_zalloc(group->count, sizeof *rooms);
    for (size_t i = 0; i < group->count; i++)
        profiles[i] = profile_of(state, group->configs[i], &rooms[i]);
    size_t number = lf_table_add_row(&series->table), first = rows->rows;
    series->app[number] = group->app;
    series->name[number] = group->name;
    series->over[number] = group->key;
    series->mode[number] = group->weak ? "weak" : "strong";
    series->base_config[number] = group->configs[group->base];
    series->clock[number] = lf_clock_name(group->clock);
    series->fit_along[number] =
        lf_fit(&state->pipeline->catalog, group, (int32_t)number, profiles, fits);
    lf_scale(group, (int32_t)number, profiles, rows);
    lf_digest_series(state->digester, group, rows, first);
    for (size_t i = 0; i < group->count; i++)
        lf_buffer_free(&rooms[i]);
    free(rooms);
    free(profiles);
}

static void derive_scaling(deriving *state)
{
    const lf_groups *groups = &state->pipeline->series;
    size_t total = 0;
    for (size_t g = 0; g < groups->list.count; g++)
        for (size_t i = 0; i < groups->list.items[g].count; i++)
            total += (size_t)state->pipeline->stat_counts[groups->list.items[g].configs[i]];

    lf_series series = LF_EMPTY(series);
    lf_scaling rows = LF_EMPTY(scaling);
    lf_fits fits = LF_EMPTY(fits);
    begin_rows(state, &lf_scaling_schema, total);
    for (size_t g = 0; g < groups->list.count; g++) {
        derive_one_series(state, &groups->list.items[g], &series, &rows, &fits);
        flush_rows(state, &rows.table, false);
    }
    flush_rows(state, &rows.table, true);
    write_and_free(state, &series.table);
    write_and_free(state, &fits.table);
}

static size_t count_compare_rows(const deriving *state, lf_buffer rooms[2])
{
    const lf_groups *groups = &state->pipeline->comparisons;
    size_t total = 0;
    for (size_t g = 0; g < groups->list.count; g++) {
        const lf_group *group = &groups->list.items[g];
        lf_stats base = stats_of(state, group->configs[group->base], &rooms[0]);
        for (size_t i = 0; i < group->count; i++) {
            lf_stats test = stats_of(state, group->configs[i], &rooms[1]);
            if (i != group->base)
                total += lf_compare_row_count(state->pipeline->catalog.loops.kind, &base, &test);
        }
    }
    return total;
}

static void derive_compare(deriving *state)
{
    const lf_pipeline *pipeline = state->pipeline;
    lf_comparisons comparisons = LF_EMPTY(comparisons);
    lf_compare rows = LF_EMPTY(compare);
    lf_doubts doubts = {.catalog = &pipeline->catalog};
    lf_buffer rooms[2] = {0};
    begin_rows(state, &lf_compare_schema, count_compare_rows(state, rooms));
    for (size_t g = 0; g < pipeline->comparisons.list.count; g++) {
        const lf_group *group = &pipeline->comparisons.list.items[g];
        lf_judging judging = {(int32_t)g, group->clock, pipeline->job.threshold_pct,
                              pipeline->catalog.loops.kind};
        lf_profile base = profile_of(state, group->configs[group->base], &rooms[0]);
        lf_table_add_row(&comparisons.table);
        comparisons.app[g] = group->app;
        comparisons.name[g] = group->name;
        comparisons.by[g] = group->key;
        comparisons.base_config[g] = base.config;
        comparisons.clock[g] = lf_clock_name(group->clock);
        for (size_t i = 0; i < group->count; i++) {
            if (i == group->base)
                continue;
            lf_profile test = profile_of(state, group->configs[i], &rooms[1]);
            size_t first = rows.rows;
            lf_compare_pair(&judging, &base, &test, &rows);
            lf_digest_pair(state->digester, base.config, &rows, first);
            if (rows.rows - first > base.stats.rows)
                lf_doubt_pair(&doubts, &base, &test);
            flush_rows(state, &rows.table, false);
        }
    }
    flush_rows(state, &rows.table, true);
    write_and_free(state, &comparisons.table);
    free(doubts.families);
    lf_buffer_free(&rooms[0]);
    lf_buffer_free(&rooms[1]);
}

static void set_ranges(int64_t *firsts, int32_t *counts, const int32_t *given, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        firsts[row] = row ? firsts[row - 1] + given[row - 1] : 0;
        counts[row] = given[row];
    }
}

static void write_catalog(lf_pipeline *pipeline)
{
    lf_catalog *catalog = &pipeline->catalog;
    set_ranges(catalog->runs.first_sample, catalog->runs.sample_count, pipeline->sample_counts,
               catalog->runs.rows);
    set_ranges(catalog->configs.first_stat, catalog->configs.stat_count, pipeline->stat_counts,
               catalog->configs.rows);
    const lf_table *tables[] = {&catalog->exports.table, &catalog->runs.table,
                                &catalog->configs.table, &catalog->loops.table,
                                &pipeline->sites.table,  &pipeline->categories.table,
                                &pipeline->modules.table};
    for (size_t i = 0; i < LF_COUNT(tables); i++)
        lf_writer_add_table(pipeline->writer, tables[i]);
    lf_writer_add_keyed(pipeline->writer, "labels", &catalog->labels, catalog->runs.rows);
    lf_writer_add_keyed(pipeline->writer, "facts", &catalog->facts, catalog->runs.rows);
}

static void write_digest(void *writer, const lf_table *digest)
{
    lf_writer_add_digest(writer, digest);
}

static void derive(lf_pipeline *pipeline)
{
    deriving state = {pipeline, lf_digester_create(&pipeline->catalog), 0};
    lf_doubt_groups(pipeline);
    lf_writer_resume(pipeline->writer);
    derive_scaling(&state);
    derive_compare(&state);
    lf_buffer room = {0};
    for (int32_t config = 0; (size_t)config < pipeline->config_count; config++)
        lf_digest_stats(state.digester,
                        &(lf_profile){.config = config, .stats = stats_of(&state, config, &room)});
    lf_buffer_free(&room);
    lf_digester_finish(state.digester, write_digest, pipeline->writer);
    write_catalog(pipeline);
    lf_writer_finish(pipeline->writer, pipeline->job.text);
}

bool lf_step_derive(lf_pipeline *pipeline, lf_error *error)
{
    collect_statistics(pipeline);
    if (lf_is_root())
        derive(pipeline);
    /* Meanwhile the others wait for the disk. */
    return lf_team_agree(lf_is_root() || lf_staging_sync(&pipeline->output, error), error);
}
