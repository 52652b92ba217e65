#include "analyze/names.h"
#include "base/intern.h"
#include "query/answer/hints.h"
#include "query/answer/outside.h"
#include "query/answer/statistics.h"
#include "query/answer/titles.h"
#include "query/fetch/profiles.h"
#include "query/questions/questions.h"

#include <math.h>

enum { CUMULATIVE = LF_STAT_FIELDS, SHARE, WEIGHT, FIELD_COUNT };
enum { MOST_IN_DETAIL = 3, ROWS_SHOWN = 15, ROWS_SHOWN_OF_SEVERAL = 5 };

typedef enum { BY_LOOP, BY_FUNCTION, BY_FILE, BY_MODULE } unit;
static const char *const units[] = {"loop", "function", "file", "module"};
static const int unit_fields[] = {LF_FIELD_LOOP, LF_FIELD_FUNCTION, LF_FIELD_FILE, LF_STAT_MODULE};

/* A roll-up numbers its functions, files or modules after the store's loops, and reduces the
 * observations to those: its medians are then of true sums, not sums of medians. */
typedef struct {
    lf_answer answer;
    unit by;
    lf_interner names;
    int32_t *item_of_site;
    lf_reducer *reducer;
    lf_profile profile;
    size_t screenful;
} ranking;

static const char *item_name(const ranking *state, size_t site)
{
    const lf_sites *sites = &state->answer.query->contents->sites;
    if (state->by != BY_FUNCTION)
        return state->by == BY_FILE ? sites->file[site] : sites->module[site];
    const char *function = sites->function[site];
    if (!*function)
        function = state->answer.catalog->loops.function[sites->loop[site]];
    const char *family = lf_function_family(state->answer.arena, function);
    return *family ? family : function;
}

static bool prepare_roll_up(ranking *state)
{
    static const lf_columns needs[] = {0, LF_BIT(sites, function), LF_BIT(sites, file),
                                       LF_BIT(sites, module)};
    const lf_query *query = state->answer.query;
    if (!lf_read_sites(query->contents, needs[state->by], state->answer.error))
        return false;
    size_t loops = query->catalog.loops.rows;
    state->item_of_site =
        lf_arena_alloc(state->answer.arena, query->contents->sites.rows, sizeof(int32_t));
    for (size_t site = 0; site < query->contents->sites.rows; site++) {
        const char *name = item_name(state, site);
        state->item_of_site[site] =
            (int32_t)loops + lf_intern(&state->names, lf_span_of(*name ? name : "<unknown>"));
    }
    if (state->names.keys.count == 1 && lf_span_is(state->names.keys.items[0], "<unknown>"))
        return LF_UNANSWERED(
            &state->answer,
            "these reports name no %s; try --by loop, or aggregate the experiments' "
            "directories",
            units[state->by]);
    state->reducer = lf_reducer_create(loops + state->names.keys.count);
    return true;
}

static bool fetch(ranking *state, int32_t config, lf_columns wanted)
{
    const lf_answer *answer = &state->answer;
    if (state->by == BY_LOOP)
        return lf_fetch_profile(answer->query, config, wanted, &state->profile, answer->error);
    return lf_fetch_reduced(answer->query, config, state->reducer, state->item_of_site,
                            &state->profile, answer->error);
}

/* <application> and <outside loops> are told in the title and the notes. */
static bool is_ranked(const lf_app *app, int32_t item)
{
    return item > app->application + LF_OUTSIDE_AFTER_APPLICATION;
}

static lf_cell *add_item(const ranking *state, int32_t config, int32_t item)
{
    if (state->by == BY_LOOP)
        return lf_add_loop_row(&state->answer, config, item);
    lf_cell *row = lf_add_config_row(&state->answer, config);
    size_t number = (size_t)item - state->answer.catalog->loops.rows;
    row[LF_FIELD_KIND].text = units[state->by];
    row[unit_fields[state->by]].text =
        lf_arena_span(state->answer.arena, state->names.keys.items[number]);
    return row;
}

static void show_fields(const ranking *state, const int *figures)
{
    lf_result *result = state->answer.result;
    lf_section_show(result, unit_fields[state->by]);
    if (state->by == BY_LOOP)
        lf_section_show(result, LF_FIELD_FUNCTION);
    for (; *figures != LF_NO_FIELD; figures++)
        lf_section_show(result, *figures);
}

static void end_ranking(const ranking *state)
{
    lf_result *result = state->answer.result;
    lf_section_end(result, WEIGHT, state->screenful);
    const lf_section *section = lf_section_latest(result);
    double sum = 0;
    for (size_t i = 0; i < section->count; i++) {
        lf_cell *row = lf_result_row(result, section->first + i);
        sum += isnan(row[SHARE].number) ? 0 : row[SHARE].number;
        row[CUMULATIVE].number = sum;
    }
    if (!section->count)
        lf_section_note(result, "The profiler listed no loops.");
}

static bool add_config(ranking *state, const lf_app *app, int32_t config)
{
    static const int figures[] = {LF_STAT_MEDIAN,   LF_STAT_SPREAD, LF_STAT_RUNS,
                                  LF_STAT_COVERAGE, CUMULATIVE,     LF_STAT_VEC_RATIO,
                                  LF_STAT_GFLOPS,   LF_NO_FIELD};
    const lf_answer *answer = &state->answer;
    const lf_stats *stats = &state->profile.stats;
    if (!fetch(state, config, LF_ALL_COLUMNS & ~LF_BIT(stats, config)))
        return false;
    lf_section_begin(answer->result, (const int[]){LF_NO_FIELD}, "%s: %s",
                     lf_config_title(answer, config), lf_whole_run(answer, config));
    show_fields(state, figures);
    for (size_t from = 0; from < stats->rows; from++) {
        if (!is_ranked(app, stats->loop[from]))
            continue;
        lf_cell *row = add_item(state, config, stats->loop[from]);
        lf_put_statistics(answer, row, &state->profile, from);
        /* A loop counts for nothing in the repeats that lack it. */
        row[SHARE].number =
            row[LF_STAT_COVERAGE].number * stats->n[from] / state->profile.run_count;
        /* Time settles ties, which two decimals of coverage leave many of. */
        row[WEIGHT].number = row[SHARE].number + 1e-9 * fmax(stats->median_s[from], 0);
    }
    end_ranking(state);
    ptrdiff_t outside =
        lf_find_loop_row(stats->loop, stats->rows, app->application + LF_OUTSIDE_AFTER_APPLICATION);
    if (!answer->result->view.for_people || outside < 0 || !(stats->median_s[outside] >= 0.005))
        return true;
    lf_section_note(answer->result, "<outside loops>: %.2f s, %.1f%% of Profiled Time.",
                    stats->median_s[outside], (double)stats->coverage_pct[outside]);
    return !(stats->coverage_pct[outside] >= 1) || lf_note_shares(answer, config);
}

typedef struct {
    double share_pct, min_s, max_s;
    size_t runs;
} pool;

static void add_to_pools(pool *pools, const lf_profile *profile, const lf_app *app)
{
    const lf_stats *stats = &profile->stats;
    for (size_t row = 0; row < stats->rows; row++) {
        pool *item = &pools[stats->loop[row]];
        item->share_pct += (double)stats->coverage_pct[row] * stats->n[row] / profile->run_count /
                           (double)app->config_count;
        item->min_s = item->runs ? fmin(item->min_s, stats->min_s[row]) : stats->min_s[row];
        item->max_s = item->runs ? fmax(item->max_s, stats->max_s[row]) : stats->max_s[row];
        item->runs += (size_t)stats->n[row];
    }
}

/* All the chosen configs of an app in one table. */
static bool add_pooled(ranking *state, const lf_app *app)
{
    static const int figures[] = {LF_STAT_COVERAGE, CUMULATIVE,   LF_STAT_MIN,
                                  LF_STAT_MAX,      LF_STAT_RUNS, LF_NO_FIELD};
    const lf_columns needs = LF_BIT(stats, n) | LF_BIT(stats, coverage_pct) | LF_BIT(stats, min_s) |
                             LF_BIT(stats, max_s);
    const lf_answer *answer = &state->answer;
    size_t items = answer->catalog->loops.rows + state->names.keys.count;
    pool *pools = lf_zalloc(items, sizeof *pools);
    bool read = true;
    for (size_t i = 0; read && i < app->config_count; i++) {
        read = fetch(state, app->configs[i], needs);
        if (read)
            add_to_pools(pools, &state->profile, app);
    }
    lf_section_begin(answer->result, (const int[]){LF_NO_FIELD}, "%s: mean coverage over %s",
                     app->name, lf_counted(answer->arena, app->config_count, "config"));
    show_fields(state, figures);
    for (size_t item = 0; item < items; item++) {
        if (!pools[item].runs || !is_ranked(app, (int32_t)item))
            continue;
        lf_cell *row = add_item(state, app->configs[0], (int32_t)item);
        lf_forget_config(answer, row);
        row[LF_STAT_COVERAGE].number = row[SHARE].number = row[WEIGHT].number =
            pools[item].share_pct;
        row[LF_STAT_MIN].number = pools[item].min_s;
        row[LF_STAT_MAX].number = pools[item].max_s;
        row[LF_STAT_N].number = (double)pools[item].runs;
        row[LF_STAT_RUNS].text = lf_runs_cell(answer, pools[item].runs, app->run_count);
    }
    end_ranking(state);
    const pool *outside = &pools[app->application + LF_OUTSIDE_AFTER_APPLICATION];
    if (outside->share_pct > 0)
        lf_section_note(answer->result, "<outside loops>: %.1f%% of Profiled Time.",
                        outside->share_pct);
    if (!answer->result->notes.count)
        lf_result_note(answer->result, "For the times of one config, add conditions such as %s.",
                       lf_where_hint(answer, app->configs[app->config_count - 1], NULL));
    free(pools);
    return read;
}

static bool add_fields(ranking *state)
{
    lf_field fields[FIELD_COUNT] = {
        [CUMULATIVE] = {"cumulative_pct", "cum. (%)", LF_STYLE_TENTHS, .single = true},
        [SHARE] = {.style = LF_STYLE_TENTHS},
        [WEIGHT] = {.style = LF_STYLE_TENTHS}};
    lf_describe_statistics(fields);
    if (state->by != BY_MODULE)
        fields[LF_STAT_MODULE].name = NULL;
    if (!lf_answer_add_fields(&state->answer, LF_LOOP_FIELDS, fields, FIELD_COUNT))
        return false;
    lf_field *added = state->answer.result->fields.items;
    for (int i = LF_CONFIG_FIELDS; state->by != BY_LOOP && i < LF_LOOP_FIELDS; i++)
        if (i != unit_fields[state->by] && i != LF_FIELD_KIND)
            added[i].name = NULL;

    return true;
}

lf_answer_status lf_ask_top(const lf_query *query, const char *by, lf_result *result,
                            lf_error *error)
{
    int choice = by ? lf_choice(error, "roll-up", by, units, LF_COUNT(units)) : BY_LOOP;
    if (choice < 0)
        return LF_QUESTION_FAILED;
    ranking state = {.answer = lf_answer_start(query, result, error), .by = (unit)choice};
    bool done = add_fields(&state) && (state.by == BY_LOOP || prepare_roll_up(&state));
    for (size_t a = 0; done && a < query->app_count; a++) {
        const lf_app *app = &query->apps[a];
        bool pooled = lf_result_is_summary(result) && app->config_count > MOST_IN_DETAIL;
        state.screenful = query->app_count == 1 && (pooled || app->config_count == 1)
                              ? ROWS_SHOWN
                              : ROWS_SHOWN_OF_SEVERAL;
        if (pooled)
            done = add_pooled(&state, app);
        for (size_t i = 0; done && !pooled && i < app->config_count; i++)
            done = add_config(&state, app, app->configs[i]);
    }
    if (state.reducer)
        lf_reducer_destroy(state.reducer);
    lf_profile_release(&state.profile);
    lf_interner_free(&state.names);
    return lf_answer_finish(&state.answer, done);
}
