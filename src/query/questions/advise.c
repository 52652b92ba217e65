#include "analyze/advice.h"
#include "query/answer/titles.h"
#include "query/fetch/curves.h"
#include "query/fetch/profiles.h"
#include "query/fetch/rows.h"

#include <math.h>

enum {
    LEVER = LF_LOOP_FIELDS,
    COVERAGE,
    LOOP_SPEEDUP,
    SAVING,
    GAIN,
    TOTAL_GAIN,
    ALL_VERSIONS,
    EVIDENCE,
    WEIGHT,
    FIELD_COUNT
};

static const lf_field fields[FIELD_COUNT] = {
    [LEVER] = {.name = "lever"},
    [COVERAGE] = {"coverage_pct", "coverage (%)", LF_STYLE_TENTHS, .spare = 1, .single = true},
    [LOOP_SPEEDUP] = {"loop_speedup", "loop (x)", LF_STYLE_HUNDREDTHS, .spare = 1},
    [SAVING] = {.name = "saving_pct", .heading = "saves (%)", .style = LF_STYLE_TENTHS},
    [GAIN] = {.name = "gain_bound", .heading = "gain (x)", .style = LF_STYLE_HUNDREDTHS},
    [TOTAL_GAIN] = {.name = "total_gain_bound", .style = LF_STYLE_HUNDREDTHS},
    [ALL_VERSIONS] = {.heading = "all (x)", .style = LF_STYLE_HUNDREDTHS},
    [EVIDENCE] = {.heading = "now", .spare = 3},
    [WEIGHT] = {.style = LF_STYLE_TENTHS}};

enum { MOST_IN_DETAIL = 3, ROWS_SHOWN = 10, ROWS_SHOWN_OF_SEVERAL = 5 };
#define LEAST_SAVING_PCT 0.1

enum { VECTORISE, SCALAR_INTEGER, BALANCE, MODELLED_LEVERS, SCALE = MODELLED_LEVERS, LEVERS };
static const char *const levers[LEVERS] = {"vectorise", "scalar_integer", "balance", "scale"};
static const int speedup_columns[MODELLED_LEVERS] = {LF_INDEX(observations, speedup_full_vec),
                                                     LF_INDEX(observations, speedup_no_scalar_int),
                                                     LF_INDEX(observations, speedup_balanced)};

typedef struct {
    double coverage_pct, saving_pct;
} effect;

/* A lever on a loop, as the mean over the runs of a config. ONE View models each assembly version,
 * and the others are often remainders that would not gain, so the one with most to gain is kept
 * apart from the total. */
typedef struct {
    effect main, in_this_run;
    double total_saving_pct;
    float vec_ratio_pct, vec_length_pct; /* of the main version */
} prospect;

typedef struct {
    lf_answer answer;
    lf_selection series;
    lf_curves curves;
    lf_profile profile;
    lf_observations observations;
    prospect (*prospects)[LEVERS]; /* by loop */
    size_t screenful;
} advising;

static void add_lever_of_run(advising *state, int lever, int32_t runs)
{
    const lf_observations *rows = &state->observations;
    const int32_t *loop_of_site = state->answer.query->contents->sites.loop;
    for (size_t row = 0; row < rows->rows; row++) {
        prospect *it = &state->prospects[loop_of_site[rows->site[row]]][lever];
        double coverage_pct = lf_printed(rows->coverage_pct[row]) / runs;
        double saving_pct =
            lf_saving_pct(coverage_pct, lf_table_number(&rows->table, speedup_columns[lever], row));
        it->total_saving_pct += saving_pct;
        if (saving_pct > it->in_this_run.saving_pct) {
            it->in_this_run = (effect){coverage_pct, saving_pct};
            it->vec_ratio_pct = rows->vec_ratio_pct[row];
            it->vec_length_pct = rows->vec_length_pct[row];
        }
    }
    for (size_t row = 0; row < rows->rows; row++) {
        prospect *it = &state->prospects[loop_of_site[rows->site[row]]][lever];
        it->main.coverage_pct += it->in_this_run.coverage_pct;
        it->main.saving_pct += it->in_this_run.saving_pct;
        it->in_this_run = (effect){0};
    }
}

static bool add_modelled(advising *state, int32_t config)
{
    const lf_query *query = state->answer.query;
    lf_columns wanted = LF_BIT(observations, site) | LF_BIT(observations, coverage_pct) |
                        LF_BIT(observations, vec_ratio_pct) | LF_BIT(observations, vec_length_pct);
    for (int lever = 0; lever < MODELLED_LEVERS; lever++)
        wanted |= (lf_columns)1 << speedup_columns[lever];
    int32_t runs = query->catalog.configs.run_count[config];
    for (int32_t i = 0; i < runs; i++) {
        if (!lf_fetch_observations(query, lf_config_runs(&query->catalog, config)[i], wanted,
                                   &state->observations, state->answer.error))
            return false;
        for (int lever = 0; lever < MODELLED_LEVERS; lever++)
            add_lever_of_run(state, lever, runs);
    }
    return true;
}

static void add_point(advising *state, lf_row_range point)
{
    const lf_scaling *rows = &state->curves.rows;
    const lf_stats *stats = &state->profile.stats;
    for (size_t row = point.first; row < point.end; row++) {
        ptrdiff_t stat = lf_find_loop_row(stats->loop, stats->rows, rows->loop[row]);
        if (stat <= 0)
            continue;
        /* Coverage and potential are over the repeats that have the loop. */
        double presence = (double)stats->n[stat] / state->profile.run_count;
        prospect *it = &state->prospects[rows->loop[row]][SCALE];
        it->main = (effect){presence * lf_printed(stats->coverage_pct[stat]),
                            presence * rows->potential_pct[row]};
        it->total_saving_pct = it->main.saving_pct;
    }
}

/* From the first stored series that has the config. *base is its base, or -1. */
static bool add_scaling(advising *state, int32_t config, int32_t *base)
{
    const lf_groups *groups = &state->series.groups;
    *base = -1;
    for (size_t s = 0; s < groups->list.count; s++) {
        const lf_group *series = &groups->list.items[s];
        size_t point = 0;
        while (point < series->count && series->configs[point] != config)
            point++;
        if (point == series->count || point == series->base)
            continue;
        if (state->curves.series != series &&
            !lf_fetch_curves(&state->series, s, &state->curves, state->answer.error))
            return false;
        add_point(state, state->curves.points[point]);
        *base = series->configs[series->base];
        break;
    }
    return true;
}

static void add_lever(advising *state, int32_t loop, int lever)
{
    const lf_answer *answer = &state->answer;
    const prospect *it = &state->prospects[loop][lever];
    if (!(it->total_saving_pct >= LEAST_SAVING_PCT) ||
        answer->catalog->loops.kind[loop] == LF_LOOP_UNKNOWN)
        return;
    lf_cell *row = lf_add_loop_row(answer, state->profile.config, loop);
    row[LEVER].text = levers[lever];
    row[COVERAGE].number = it->main.coverage_pct;
    /* A loop that the base of its series lacks would vanish, and has no speed-up. */
    if (it->main.saving_pct < it->main.coverage_pct)
        row[LOOP_SPEEDUP].number =
            lf_speedup_from_saving(100 * it->main.saving_pct / it->main.coverage_pct);
    row[SAVING].number = it->main.saving_pct;
    row[GAIN].number = lf_speedup_from_saving(it->main.saving_pct);
    row[TOTAL_GAIN].number = lf_speedup_from_saving(it->total_saving_pct);
    row[WEIGHT].number = it->total_saving_pct;
    if (row[TOTAL_GAIN].number - row[GAIN].number >= 0.005)
        row[ALL_VERSIONS].number = row[TOTAL_GAIN].number;
    if (lever == VECTORISE && answer->result->view.for_people &&
        !isnan(it->vec_ratio_pct + it->vec_length_pct))
        row[EVIDENCE].text = lf_arena_format(answer->arena, "%.0f%% vector, %.0f%% width",
                                             (double)it->vec_ratio_pct, (double)it->vec_length_pct);
}

static bool add_config(advising *state, const lf_app *app, int32_t config)
{
    static const int shown[] = {LF_FIELD_LOOP, LF_FIELD_FUNCTION, LEVER,
                                GAIN,          ALL_VERSIONS,      COVERAGE,
                                LOOP_SPEEDUP,  EVIDENCE,          LF_NO_FIELD};
    const lf_columns needs = LF_BIT(stats, n) | LF_BIT(stats, coverage_pct);
    const lf_answer *answer = &state->answer;
    lf_result *result = answer->result;
    int32_t base;
    memset(state->prospects + app->application, 0,
           (size_t)(app->loop_end - app->application) * sizeof *state->prospects);
    if (!lf_fetch_profile(answer->query, config, needs, &state->profile, answer->error) ||
        !add_modelled(state, config) || !add_scaling(state, config, &base))
        return false;
    size_t before = result->rows;
    lf_section_begin(result, shown, "%s: %s", lf_config_title(answer, config),
                     lf_whole_run(answer, config));
    for (size_t from = 1; from < state->profile.stats.rows; from++)
        for (int lever = 0; lever < LEVERS; lever++)
            add_lever(state, state->profile.stats.loop[from], lever);
    lf_section_end(result, WEIGHT, state->screenful);
    if (result->rows == before)
        lf_section_note(result,
                        "No lever would save %g%% of the run, or the report lacks ONE View's "
                        "'Speedup If' columns.",
                        LEAST_SAVING_PCT);
    else if (base >= 0)
        lf_section_note(result, "Scaling is against %s.", answer->catalog->configs.name[base]);
    return true;
}

static int32_t fastest(const lf_catalog *catalog, const lf_app *app)
{
    lf_clock clock = lf_choose_clock(catalog, app->configs, app->config_count);
    int32_t best = app->configs[0];
    double best_s = INFINITY;
    for (size_t i = 0; i < app->config_count; i++) {
        double time_s = lf_profile_of(catalog, app->configs[i]).whole[clock].median;
        if (time_s < best_s) {
            best = app->configs[i];
            best_s = time_s;
        }
    }
    return best;
}

static bool add_app(advising *state, const lf_app *app)
{
    const lf_answer *answer = &state->answer;
    bool brief = lf_result_is_summary(answer->result) && app->config_count > MOST_IN_DETAIL;
    state->screenful = answer->query->app_count == 1 && (brief || app->config_count == 1)
                           ? ROWS_SHOWN
                           : ROWS_SHOWN_OF_SEVERAL;
    if (brief && !add_config(state, app, fastest(answer->catalog, app)))
        return false;
    if (brief)
        lf_section_note(answer->result,
                        "This is the fastest of %zu configs; --where chooses another.",
                        app->config_count);
    for (size_t i = 0; !brief && i < app->config_count; i++)
        if (!add_config(state, app, app->configs[i]))
            return false;
    return true;
}

lf_answer_status lf_ask_advise(const lf_query *query, lf_result *result, lf_error *error)
{
    advising state = {.answer = lf_answer_start(query, result, error),
                      .observations = LF_EMPTY(observations),
                      .prospects = lf_zalloc(query->catalog.loops.rows, sizeof *state.prospects)};
    bool done = lf_answer_add_fields(&state.answer, LF_LOOP_FIELDS, fields, FIELD_COUNT) &&
                lf_read_sites(query->contents, 0, error) &&
                lf_select_series(query, &(lf_series_request){0}, &state.series, error);
    for (size_t i = 0; done && i < query->app_count; i++)
        done = add_app(&state, &query->apps[i]);
    if (done && result->rows)
        lf_result_note(
            result,
            "gain: the application's speed-up if the loop's main assembly version runs loop (x) "
            "times as fast; all: if its other versions gain too. These are bounds: ONE View's "
            "models assume data in L1 cache, so a memory-bound loop gains less.");
    lf_selection_free(&state.series);
    lf_curves_free(&state.curves);
    lf_profile_release(&state.profile);
    lf_table_free(&state.observations.table);
    free(state.prospects);
    return lf_answer_finish(&state.answer, done);
}
