#include "aggregate/derive.h"

#include "analyze/digests.h"
#include "analyze/programs.h"
#include "analyze/scaling.h"
#include "analyze/verdicts.h"
#include "base/batch.h"
#include "base/log.h"
#include "parallel/team.h"

typedef struct {
    const lf_job_requests *requests;
    const lf_grouping *grouping;
    const lf_reduction *reduction;
    lf_writer *writer;
    lf_digester *digester;
    size_t written; /* rows of the table that is being written */
    lf_families families;
    const char *warned_app;
} deriving;

/* Afterwards root's spool has a piece for every config. */
static void collect_statistics(lf_spool *spool)
{
    lf_buffer message = {0}, room = {0};
    for (size_t next = 0, count = lf_spool_pieces(spool); !lf_is_root();) {
        message.size = 0;
        for (; next < count && message.size < lf_batch_bytes(LF_MEBIBYTES(1)); next++) {
            lf_table stats;
            lf_spool_view(spool, next, 1, &room, &stats);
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
            lf_spool_add(spool, &stats, LF_ALL_COLUMNS);
        }
    }
    lf_buffer_free(&room);
    lf_buffer_free(&message);
}

static lf_stats stats_of(const deriving *state, int32_t config, lf_buffer *room)
{
    lf_stats stats;
    lf_spool_view(state->reduction->stats, (size_t)config, 1, room, &stats.table);
    return stats;
}

static lf_profile profile_of(const deriving *state, int32_t config, lf_buffer *room)
{
    lf_profile profile = lf_profile_of(&state->grouping->catalog, config);
    profile.stats = stats_of(state, config, room);
    return profile;
}

static void begin_rows(deriving *state, const lf_schema *schema, size_t total)
{
    state->written = 0;
    lf_writer_begin_table(state->writer, schema, total, LF_ALL_COLUMNS);
}

/* Writes the rows out once there are enough, or at the end. */
static void flush_rows(deriving *state, lf_table *rows, bool is_end)
{
    if (!is_end && rows->rows * sizeof(double) < lf_batch_bytes(LF_MEBIBYTES(1) / 4))
        return;
    for (int c = 0; rows->rows && c < rows->schema->column_count; c++)
        lf_writer_put(state->writer, c, state->written, rows->rows, rows->column[c]);
    state->written += rows->rows;
    rows->rows = 0;
    if (is_end) {
        lf_writer_end_table(state->writer);
        lf_table_free(rows);
    }
}

static void write_and_free(const deriving *state, lf_table *table)
{
    lf_writer_add_table(state->writer, table);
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
        lf_fit(&state->grouping->catalog, group, (int32_t)number, profiles, fits);
    lf_scale(group, (int32_t)number, profiles, rows);
    lf_digest_series(state->digester, group, rows, first);
    for (size_t i = 0; i < group->count; i++)
        lf_buffer_free(&rooms[i]);
    free(rooms);
    free(profiles);
}

static void derive_scaling(deriving *state)
{
    const lf_groups *groups = &state->grouping->series;
    size_t total = 0;
    for (size_t g = 0; g < groups->list.count; g++)
        for (size_t i = 0; i < groups->list.items[g].count; i++)
            total += (size_t)state->reduction->stat_counts[groups->list.items[g].configs[i]];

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
    const lf_groups *groups = &state->grouping->comparisons;
    size_t total = 0;
    for (size_t g = 0; g < groups->list.count; g++) {
        const lf_group *group = &groups->list.items[g];
        lf_stats base = stats_of(state, group->configs[group->base], &rooms[0]);
        for (size_t i = 0; i < group->count; i++) {
            lf_stats test = stats_of(state, group->configs[i], &rooms[1]);
            if (i != group->base)
                total += lf_compare_row_count(state->grouping->catalog.loops.kind, &base, &test);
        }
    }
    return total;
}

static void warn_of_different_programs(deriving *state, const lf_profile *base,
                                       const lf_profile *test)
{
    const lf_configs *configs = &state->grouping->catalog.configs;
    const char *app = configs->app[base->config];
    if ((state->warned_app && lf_same(state->warned_app, app)) ||
        !lf_are_different_programs(&state->families, &base->stats, &test->stats))
        return;
    state->warned_app = app;
    lf_log_warning(
        "%s and %s of app '%s' share almost no functions; if they are different programs, "
        "give each its own app label",
        configs->name[base->config], configs->name[test->config], app);
}

static void derive_compare(deriving *state)
{
    lf_comparisons comparisons = LF_EMPTY(comparisons);
    lf_compare rows = LF_EMPTY(compare);
    lf_buffer rooms[2] = {0};
    begin_rows(state, &lf_compare_schema, count_compare_rows(state, rooms));
    for (size_t g = 0; g < state->grouping->comparisons.list.count; g++) {
        const lf_group *group = &state->grouping->comparisons.list.items[g];
        lf_judging judging = {(int32_t)g, group->clock, state->requests->threshold_pct,
                              state->grouping->catalog.loops.kind};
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
                warn_of_different_programs(state, &base, &test);
            flush_rows(state, &rows.table, false);
        }
    }
    flush_rows(state, &rows.table, true);
    write_and_free(state, &comparisons.table);
    lf_buffer_free(&rooms[0]);
    lf_buffer_free(&rooms[1]);
}

static void write_digest(void *writer, const lf_table *digest)
{
    lf_writer_add_digest(writer, digest);
}

void lf_step_derive(const lf_job_requests *requests, const lf_grouping *grouping,
                    const lf_reduction *reduction, lf_writer *writer)
{
    collect_statistics(reduction->stats);
    if (!grouping)
        return;
    const lf_catalog *catalog = &grouping->catalog;
    deriving state = {.requests = requests,
                      .grouping = grouping,
                      .reduction = reduction,
                      .writer = writer,
                      .digester = lf_digester_create(catalog),
                      .families.loops = &catalog->loops};
    derive_scaling(&state);
    derive_compare(&state);
    lf_buffer room = {0};
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++)
        lf_digest_stats(state.digester,
                        &(lf_profile){.config = config, .stats = stats_of(&state, config, &room)});
    lf_buffer_free(&room);
    lf_digester_finish(state.digester, write_digest, writer);
    free(state.families.of_loop);
}
