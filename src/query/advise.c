#include "analyze/advice.h"
#include "query/answer.h"
#include "query/fetch.h"
#include "query/questions.h"
#include "query/selection.h"
#include "query/wording.h"

#include <math.h>

enum { LEVER = LF_LOOP_FIELDS, COVERAGE, LOOP_SPEEDUP, GAIN, SAVING, EVIDENCE, FIELD_COUNT };

static const lf_field fields[FIELD_COUNT] = {
    [LEVER] = {.name = "lever"},
    [COVERAGE] = {"coverage_pct", "coverage (%)", LF_STYLE_TENTHS, .spare = 1, .single = true},
    [LOOP_SPEEDUP] = {"loop_speedup", "loop (x)", LF_STYLE_HUNDREDTHS, .spare = 1},
    [GAIN] = {.name = "gain_bound", .heading = "gain (x)", .style = LF_STYLE_HUNDREDTHS},
    [SAVING] = {.name = "saving_pct", .heading = "saves (%)", .style = LF_STYLE_TENTHS},
    [EVIDENCE] = {.heading = "now", .spare = 3}};

enum { MOST_IN_DETAIL = 3, ROWS_SHOWN = 10, ROWS_SHOWN_OF_SEVERAL = 5 };
#define LEAST_SAVING_PCT 0.1

enum { VECTORISE, SCALAR_INTEGER, BALANCE, MODELLED_LEVERS, SCALE = MODELLED_LEVERS, LEVERS };
static const char *const levers[LEVERS] = {"vectorise", "scalar_integer", "balance", "scale"};
static const int speedup_columns[MODELLED_LEVERS] = {LF_INDEX(observations, speedup_full_vec),
                                                     LF_INDEX(observations, speedup_no_scalar_int),
                                                     LF_INDEX(observations, speedup_balanced)};

/* A loop in a config. */
typedef struct {
    double saving_pct[LEVERS];
} prospect;

typedef struct {
    lf_answer answer;
    lf_selection series;
    lf_curves curves;
    lf_profile profile;
    lf_observations observations;
    prospect *prospects; /* by loop */
    size_t screenful;
} advising;

/* ONE View models each assembly version, so a loop's saving is the sum of theirs. */
static bool add_modelled(advising *state, int32_t config)
{
    lf_query *query = state->answer.query;
    const lf_observations *rows = &state->observations;
    lf_columns wanted = LF_BIT(observations, site) | LF_BIT(observations, coverage_pct);
    for (int lever = 0; lever < MODELLED_LEVERS; lever++)
        wanted |= (lf_columns)1 << speedup_columns[lever];
    int32_t runs = query->catalog.configs.run_count[config];
    for (int32_t i = 0; i < runs; i++) {
        if (!lf_fetch_observations(query, lf_config_runs(&query->catalog, config)[i], wanted,
                                   &state->observations, state->answer.error))
            return false;
        for (size_t row = 0; row < rows->rows; row++) {
            prospect *loop = &state->prospects[query->sites.loop[rows->site[row]]];
            double coverage_pct = lf_printed(rows->coverage_pct[row]) / runs;
            for (int lever = 0; lever < MODELLED_LEVERS; lever++)
                loop->saving_pct[lever] += lf_saving_pct(
                    coverage_pct, lf_table_number(&rows->table, speedup_columns[lever], row));
        }
    }
    return true;
}

/* From the first stored series that has the config. *base is its base, or -1. */
static bool add_scaling(advising *state, int32_t config, int32_t *base)
{
    const lf_groups *groups = &state->series.groups;
    const lf_scaling *rows = &state->curves.rows;
    *base = -1;
    for (size_t s = 0; s < groups->list.count; s++) {
        const lf_group *series = &groups->list.items[s];
        size_t point = 0;
        while (point < series->count && series->configs[point] != config)
            point++;
        if (point == series->count || point == series->base)
            continue;
        if (state->curves.series != series &&
            !lf_fetch_curves(state->answer.query, &state->series, s, &state->curves,
                             state->answer.error))
            return false;
        /* Potential is over the repeats that have the loop. */
        for (size_t row = state->curves.points[point].first; row < state->curves.points[point].end;
             row++) {
            const lf_stats *stats = &state->profile.stats;
            ptrdiff_t stat = lf_find_loop_row(stats->loop, stats->rows, rows->loop[row]);
            if (stat > 0)
                state->prospects[rows->loop[row]].saving_pct[SCALE] =
                    rows->potential_pct[row] * stats->n[stat] / state->profile.run_count;
        }
        *base = series->configs[series->base];
        break;
    }
    return true;
}

static const char *evidence(const advising *state, size_t from, int lever)
{
    const lf_stats *stats = &state->profile.stats;
    if (lever != VECTORISE || isnan(stats->vec_ratio_pct[from] + stats->vec_length_pct[from]) ||
        !state->answer.result->view.for_people)
        return "";
    return lf_arena_format(state->answer.arena, "%.0f%% vector, %.0f%% width",
                           (double)stats->vec_ratio_pct[from], (double)stats->vec_length_pct[from]);
}

static void add_levers(const advising *state, size_t from)
{
    const lf_stats *stats = &state->profile.stats;
    const prospect *loop = &state->prospects[stats->loop[from]];
    if (state->answer.catalog->loops.kind[stats->loop[from]] == LF_LOOP_UNKNOWN)
        return;
    double coverage_pct =
        lf_printed(stats->coverage_pct[from]) * stats->n[from] / state->profile.run_count;
    for (int lever = 0; lever < LEVERS; lever++) {
        double saving_pct = loop->saving_pct[lever];
        if (!(saving_pct >= LEAST_SAVING_PCT))
            continue;
        lf_cell *row = lf_add_loop_row(&state->answer, state->profile.config, stats->loop[from]);
        row[LEVER].text = levers[lever];
        row[COVERAGE].number = coverage_pct;
        /* A loop that the base of its series lacks would vanish, and has no speed-up. */
        if (saving_pct < coverage_pct * (1 - 1e-6))
            row[LOOP_SPEEDUP].number = lf_speedup_from_saving(100 * saving_pct / coverage_pct);
        row[GAIN].number = lf_speedup_from_saving(saving_pct);
        row[SAVING].number = saving_pct;
        row[EVIDENCE].text = evidence(state, from, lever);
    }
}

static bool add_config(advising *state, const lf_app *app, int32_t config, const char *why)
{
    static const int shown[] = {LF_FIELD_LOOP, LF_FIELD_FUNCTION, LEVER,    GAIN,       SAVING,
                                COVERAGE,      LOOP_SPEEDUP,      EVIDENCE, LF_NO_FIELD};
    const lf_columns needs = LF_BIT(stats, n) | LF_BIT(stats, coverage_pct) |
                             LF_BIT(stats, vec_ratio_pct) | LF_BIT(stats, vec_length_pct);
    const lf_answer *answer = &state->answer;
    lf_result *result = answer->result;
    int32_t base;
    memset(state->prospects + app->application, 0,
           (size_t)(app->loop_end - app->application) * sizeof(prospect));
    if (!lf_fetch_profile(answer->query, config, needs, &state->profile, answer->error) ||
        !add_modelled(state, config) || !add_scaling(state, config, &base))
        return false;
    size_t before = result->rows;
    lf_section_begin(result, shown, "%s%s: %s", lf_config_title(answer, config), why,
                     lf_whole_run(answer, config));
    for (size_t from = 1; from < state->profile.stats.rows; from++)
        add_levers(state, from);
    lf_section_end(result, SAVING, state->screenful);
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
    state->screenful = answer->query->apps.count == 1 && (brief || app->config_count == 1)
                           ? ROWS_SHOWN
                           : ROWS_SHOWN_OF_SEVERAL;
    if (brief)
        return add_config(
            state, app, fastest(answer->catalog, app),
            lf_arena_format(answer->arena, ", the fastest of %zu configs", app->config_count));
    for (size_t i = 0; i < app->config_count; i++)
        if (!add_config(state, app, app->configs[i], ""))
            return false;
    return true;
}

bool lf_ask_advise(lf_query *query, lf_result *result, lf_error *error)
{
    advising state = {.answer = lf_answer_start(query, result, error),
                      .observations = LF_EMPTY(observations),
                      .prospects = lf_zalloc(query->catalog.loops.rows, sizeof(prospect))};
    bool done = lf_answer_add_fields(&state.answer, LF_LOOP_FIELDS, fields, FIELD_COUNT) &&
                lf_fetch_sites(query, 0, error) &&
                lf_select_series(query, &(lf_series_request){0}, &state.series, error);
    for (size_t i = 0; done && i < query->apps.count; i++)
        done = add_app(&state, &query->apps.items[i]);
    if (done && result->rows)
        lf_result_note(
            result,
            "Each gain is a bound for the whole application, from one lever alone. "
            "ONE View's models assume data in L1 cache, so a memory-bound loop gains less.");
    lf_selection_free(&state.series);
    lf_curves_free(&state.curves);
    lf_profile_release(&state.profile);
    lf_table_free(&state.observations.table);
    free(state.prospects);
    return done;
}
