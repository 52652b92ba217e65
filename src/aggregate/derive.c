#include "aggregate/derive.h"

#include "analyze/findings/changes.h"
#include "analyze/scaling.h"
#include "base/batch.h"
#include "base/log.h"
#include "render/digests.h"
#include "render/run_digests.h"
#include "study/copies.h"
#include "study/programs.h"

/* A breakdown as root has it. */
typedef struct {
    lf_catalog catalog;
    const lf_reduction *reduction;
} source;

typedef struct {
    const lf_job_requests *requests;
    const lf_grouping *grouping;
    source sources[LF_STORED_BREAKDOWNS];
    lf_scribe *scribe;
    size_t written; /* rows of the table that is being written */
    lf_fits fits;
    lf_digester *digester; /* this and `fits` are of the current breakdown */
    /* The members below are filled only from the breakdown by loop. */
    lf_series series;
    lf_run_digester *run_digester;
    const char *warned_app;
} deriving;

static lf_stats stats_of(const source *from, int32_t config, lf_columns columns, lf_buffer *room)
{
    return (lf_stats){lf_spool_view(from->reduction->stats, (size_t)config, columns, room)};
}

static lf_profile profile_of(const source *from, int32_t config, lf_buffer *room)
{
    lf_profile profile = lf_profile_of(&from->catalog, config);
    profile.stats = stats_of(from, config, LF_COMPARE_NEEDS, room);
    if (from->catalog.of == LF_OF_LOOP)
        return profile;
    int32_t listing_runs = 0;
    for (int32_t i = 0; i < profile.run_count; i++)
        listing_runs +=
            from->reduction->sample_counts[lf_config_runs(&from->catalog, config)[i]] > 0;
    lf_profile_lists_parts(&profile, listing_runs);
    return profile;
}

static bool is_listed(const source *from, int32_t config)
{
    return from->reduction->stat_counts[config] > 0;
}

static void begin_rows(deriving *state, const lf_schema *schema, size_t total)
{
    state->written = 0;
    lf_scribe_begin_table(state->scribe, schema, total);
}

/* Writes the rows out once there are enough, or at the end. */
static void flush_rows(deriving *state, lf_table *rows, bool is_end)
{
    if (!is_end && rows->rows * sizeof(double) < lf_batch_bytes(LF_MEBIBYTES(1) / 4))
        return;
    lf_scribe_put(state->scribe, rows, state->written);
    state->written += rows->rows;
    rows->rows = 0;
    if (is_end) {
        lf_scribe_end_table(state->scribe);
        lf_table_free(rows);
    }
}

static void write_and_free(const deriving *state, lf_table *table)
{
    lf_scribe_add_table(state->scribe, table);
    lf_table_free(table);
}

static void describe_series(deriving *state, const lf_group *group, const char *fit_along,
                            const lf_scaling *rows, size_t first)
{
    lf_series *series = &state->series;
    size_t number = lf_table_add_row(&series->table);
    series->app[number] = group->app;
    series->name[number] = group->name;
    series->over[number] = group->key;
    series->mode[number] = group->weak ? "weak" : "strong";
    series->base_config[number] = group->configs[group->base];
    series->cohort[number] = state->grouping->catalog.configs.cohort[group->configs[group->base]];
    series->clock[number] = lf_clock_name(group->clock);
    series->fit_along[number] = fit_along;
    lf_offer_series(state->run_digester, group, rows, first);
}

static void derive_one_series(deriving *state, const source *from, size_t number, lf_scaling *rows)
{
    const lf_group *group = &state->grouping->series.list.items[number];
    lf_profile *profiles = lf_alloc(group->count, sizeof *profiles);
    lf_buffer *rooms = lf_zalloc(group->count, sizeof *rooms);
    for (size_t i = 0; i < group->count; i++)
        profiles[i] = profile_of(from, group->configs[i], &rooms[i]);
    size_t first = rows->rows;
    lf_scale(group, (int32_t)number, profiles, rows);
    const char *fit_along = lf_fit(&from->catalog, group, (int32_t)number, profiles, &state->fits);
    lf_digest_series(state->digester, group, rows, first);
    if (from->catalog.of == LF_OF_LOOP)
        describe_series(state, group, fit_along, rows, first);
    for (size_t i = 0; i < group->count; i++)
        lf_buffer_free(&rooms[i]);
    free(rooms);
    free(profiles);
}

/* The rows that a series adds to the scaling table: none unless every point lists parts of this
 * breakdown. */
static size_t count_scaling_rows(const source *from, const lf_group *series)
{
    size_t count = 0;
    for (size_t i = 0; i < series->count; i++) {
        if (!is_listed(from, series->configs[i]))
            return 0;
        count += (size_t)from->reduction->stat_counts[series->configs[i]];
    }
    return count;
}

static void derive_scaling(deriving *state, const source *from)
{
    const lf_groups *groups = &state->grouping->series;
    size_t total = 0;
    for (size_t g = 0; g < groups->list.count; g++)
        total += count_scaling_rows(from, &groups->list.items[g]);
    lf_scaling rows = {.table.schema = lf_breakdowns[from->catalog.of].scaling};
    begin_rows(state, rows.schema, total);
    for (size_t g = 0; g < groups->list.count; g++) {
        if (count_scaling_rows(from, &groups->list.items[g]))
            derive_one_series(state, from, g, &rows);
        flush_rows(state, &rows.table, false);
    }
    flush_rows(state, &rows.table, true);
}

static bool is_judged(const source *from, const lf_group *comparison, size_t index)
{
    return index != comparison->base && is_listed(from, comparison->configs[index]) &&
           is_listed(from, comparison->configs[comparison->base]);
}

static size_t count_compare_rows(const lf_groups *groups, const source *from, lf_buffer rooms[2])
{
    size_t total = 0;
    for (const lf_group *group = groups->list.items;
         group < groups->list.items + groups->list.count; group++)
        for (size_t i = 0; i < group->count; i++) {
            if (!is_judged(from, group, i))
                continue;
            lf_stats base =
                stats_of(from, group->configs[group->base], LF_BIT(stats, part), &rooms[0]);
            lf_stats test = stats_of(from, group->configs[i], LF_BIT(stats, part), &rooms[1]);
            total += lf_compare_row_count(from->catalog.parts.kind, &base, &test);
        }
    return total;
}

static void add_to_programs(const lf_catalog *catalog, const lf_profile *profile,
                            lf_programs *programs)
{
    const lf_stats *stats = &profile->stats;
    lf_code *codes = lf_alloc(stats->rows, sizeof *codes);
    size_t count = 0;
    for (size_t row = 0; row < stats->rows; row++) {
        int32_t loop = stats->part[row];
        if (catalog->loops.kind[loop] == LF_LOOP)
            codes[count++] = (lf_code){"", catalog->loops.function[loop], catalog->loops.file[loop],
                                       -1, stats->median_s[row]};
    }
    int32_t run = *lf_config_runs(catalog, profile->config);
    lf_programs_add(programs, catalog->runs.stated_app[run],
                    lf_label_or_fact(catalog, "command", run), codes, count);
    free(codes);
}

/* Whether both configs have loops, and hardly any of the loop time of `test` is in loops that
 * `base` has too. This quick test comes before the far slower one of whether they are one
 * program. */
static bool share_no_loop(const lf_loops *loops, const lf_stats *base, const lf_stats *test)
{
    const double hardly_any = 0.05;
    double shared_s = 0, all_s = 0;
    bool base_has_loops = false;
    for (size_t i = 0, j = 0; i < base->rows || j < test->rows;) {
        size_t base_row = i, row = j;
        if (loops->kind[lf_next_part(base, test, &i, &j)] != LF_LOOP)
            continue;
        base_has_loops |= i > base_row;
        all_s += j > row ? test->median_s[row] : 0;
        shared_s += j > row && i > base_row ? test->median_s[row] : 0;
    }
    return base_has_loops && shared_s < hardly_any * all_s;
}

static void warn_of_different_programs(deriving *state, const lf_profile *base,
                                       const lf_profile *test)
{
    const lf_catalog *catalog = &state->grouping->catalog;
    const lf_configs *configs = &catalog->configs;
    const char *app = configs->app[base->config];
    if (!share_no_loop(&catalog->loops, &base->stats, &test->stats))
        return;
    lf_programs *programs = lf_programs_create();
    add_to_programs(catalog, base, programs);
    add_to_programs(catalog, test, programs);
    size_t count = lf_programs_settle(programs);
    lf_programs_destroy(programs);
    if (count == 1)
        return;
    state->warned_app = app;
    lf_log_warning(
        "%s and %s of app '%s' share almost no functions; if they are different programs, "
        "give each its own app label",
        configs->name[base->config], configs->name[test->config], app);
}

static void derive_one_comparison(deriving *state, const source *from, size_t number,
                                  lf_compare *rows, lf_buffer rooms[2])
{
    const lf_group *group = &state->grouping->comparisons.list.items[number];
    if (!is_listed(from, group->configs[group->base]))
        return;
    lf_profile base = profile_of(from, group->configs[group->base], &rooms[0]);
    for (size_t i = 0; i < group->count; i++) {
        if (!is_judged(from, group, i))
            continue;
        lf_profile test = profile_of(from, group->configs[i], &rooms[1]);
        size_t first = rows->rows;
        (void)lf_judge_pair(&from->catalog, group, (int32_t)number, state->requests->threshold_pct,
                            &base, &test, rows);
        lf_digest_pair(state->digester, base.config, rows, first);
        if (from->catalog.of == LF_OF_LOOP) {
            lf_offer_pair(state->run_digester, group, rows, first);
            if (rows->rows - first > base.stats.rows &&
                (!state->warned_app || !lf_same(state->warned_app, group->app)))
                warn_of_different_programs(state, &base, &test);
        }
        flush_rows(state, &rows->table, false);
    }
}

static void derive_compare(deriving *state, const source *from)
{
    const lf_groups *groups = &state->grouping->comparisons;
    lf_compare rows = {.table.schema = lf_breakdowns[from->catalog.of].compare};
    lf_buffer rooms[2] = {0};
    begin_rows(state, rows.schema, count_compare_rows(groups, from, rooms));
    for (size_t g = 0; g < groups->list.count; g++)
        derive_one_comparison(state, from, g, &rows, rooms);
    flush_rows(state, &rows.table, true);
    lf_buffer_free(&rooms[0]);
    lf_buffer_free(&rooms[1]);
}

static void write_groups(deriving *state)
{
    const lf_groups *groups = &state->grouping->comparisons;
    lf_comparisons comparisons = LF_EMPTY(comparisons);
    for (size_t g = 0; g < groups->list.count; g++) {
        const lf_group *group = &groups->list.items[g];
        lf_table_add_row(&comparisons.table);
        comparisons.app[g] = group->app;
        comparisons.name[g] = group->name;
        comparisons.by[g] = group->key;
        comparisons.base_config[g] = group->configs[group->base];
        comparisons.cohort[g] =
            state->grouping->catalog.configs.cohort[group->configs[group->base]];
        comparisons.clock[g] = lf_clock_name(group->clock);
    }
    write_and_free(state, &comparisons.table);
    write_and_free(state, &state->series.table);
}

static void write_digest(void *scribe, const lf_table *digest)
{
    lf_scribe_add_digest(scribe, digest);
}

static bool draw_ledger(const void *context, const lf_ledger_subject *subject, lf_ledger *ledger,
                        lf_error *error)
{
    (void)error;
    const deriving *state = context;
    const source *from = &state->sources[LF_OF_FUNCTION];
    bool has_base = subject->base_config >= 0;
    if (!is_listed(from, subject->config) || (has_base && !is_listed(from, subject->base_config)))
        from = &state->sources[LF_OF_LOOP];
    lf_buffer rooms[2] = {0};
    lf_profile test = profile_of(from, subject->config, &rooms[0]);
    lf_profile base = has_base ? profile_of(from, subject->base_config, &rooms[1]) : test;
    lf_draw_ledger(&from->catalog, subject, has_base ? &base : NULL, &test, ledger);
    lf_buffer_free(&rooms[0]);
    lf_buffer_free(&rooms[1]);
    return true;
}

static void derive_breakdown(deriving *state, const source *from)
{
    state->fits = (lf_fits){.table.schema = lf_breakdowns[from->catalog.of].fits};
    state->digester = lf_digester_create(&from->catalog);
    derive_scaling(state, from);
    write_and_free(state, &state->fits.table);
    derive_compare(state, from);
    lf_buffer room = {0};
    for (int32_t config = 0; (size_t)config < from->catalog.configs.rows; config++)
        if (is_listed(from, config) && lf_original_config(&from->catalog, config) == config)
            lf_digest_stats(
                state->digester,
                &(lf_profile){.config = config,
                              .stats = stats_of(from, config, LF_COMPARE_NEEDS, &room)});
    lf_buffer_free(&room);
    lf_digester_finish(state->digester, write_digest, state->scribe);
}

static void write_run_digests(deriving *state)
{
    lf_digest_configs configs = LF_EMPTY(digest_configs);
    lf_digest_explain explain = LF_EMPTY(digest_explain);
    lf_digest_effects effects = LF_EMPTY(digest_effects);
    lf_arena arena = {0};
    lf_digest_the_effects(state->run_digester, &state->requests->compare,
                          state->requests->threshold_pct, &effects, &arena);
    lf_run_digester_finish(state->run_digester, state->requests->compare.baseline != NULL,
                           state->requests->threshold_pct,
                           (lf_ledger_source){draw_ledger, state, NULL}, &configs, &explain);
    lf_scribe_add_digest(state->scribe, &configs.table);
    lf_scribe_add_digest(state->scribe, &explain.table);
    lf_scribe_add_digest(state->scribe, &effects.table);
    lf_table_free(&effects.table);
    lf_arena_free(&arena);
    lf_table_free(&configs.table);
    lf_table_free(&explain.table);
}

void lf_stage_derive(const lf_job_requests *requests, const lf_grouping *grouping,
                     const lf_numbered_breakdowns *breakdowns,
                     const lf_reduction reductions[LF_STORED_BREAKDOWNS], lf_scribe *scribe)
{
    const lf_catalog *catalog = &grouping->catalog;
    lf_arena arena = {0};
    deriving state = {.requests = requests,
                      .grouping = grouping,
                      .scribe = scribe,
                      .series = LF_EMPTY(series),
                      .run_digester = lf_run_digester_create(catalog)};
    for (lf_of of = 0; of < LF_STORED_BREAKDOWNS; of++) {
        source *from = &state.sources[of];
        *from = (source){lf_catalog_of(catalog, of, &breakdowns->of[of].parts, &arena),
                         &reductions[of]};
        derive_breakdown(&state, from);
    }
    write_groups(&state);
    write_run_digests(&state);
    lf_arena_free(&arena);
}
