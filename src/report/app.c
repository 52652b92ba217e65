#include "report/app.h"

#include "query/answer/hints.h"
#include "query/questions/questions.h"
#include "query/selection.h"
#include "render/cells.h"
#include "report/details.h"
#include "report/findings.h"
#include "report/ledgers.h"
#include "report/plain_tables.h"
#include "report/rankings.h"
#include "report/study.h"
#include "study/tracks.h"

typedef struct {
    const lf_report_request *request;
    lf_allowance most;
    lf_report_data *data;
    lf_error *error;
    bool has_history;
    const lf_query *query;    /* of the app's loops, or of its functions if it has no loops */
    lf_selection comparisons; /* whose query may have split the configs */
    lf_extra_pairs extra;
    lf_interner kept;         /* the parts that have rows in every config */
    lf_app_findings findings; /* of the current question */
} answering;

/* Takes over a result: adds it and its findings if it was answered, and frees them. The page does
 * without the section of a question that has no answer. */
static bool add_answer(answering *state, const char *name, lf_answer_status status,
                       lf_result *result, lf_excerpt excerpt)
{
    if (status == LF_ANSWERED) {
        lf_result words = {0};
        const lf_answer answer = lf_answer_start(state->query, &words, state->error);
        lf_report_add_result(state->data, name, result, &excerpt);
        lf_report_add_findings(state->data, &answer, &state->findings);
        status = lf_answer_finish(&answer, true);
        lf_result_free(&words);
    }
    lf_app_findings_free(&state->findings);
    lf_result_free(result);
    return status != LF_QUESTION_FAILED;
}

static bool add_listing(answering *state, const char *name, bool listed, lf_result *result,
                        lf_excerpt excerpt)
{
    return add_answer(state, name, listed ? LF_ANSWERED : LF_QUESTION_FAILED, result, excerpt);
}

/* Keeps the whole run, and the rest of it that is in no part. */
static void keep_totals(const lf_query *query, lf_interner *kept)
{
    const lf_parts *parts = &query->catalog.parts;
    for (int32_t part = query->apps->application; part < query->apps->part_end; part++)
        if (parts->kind[part] == LF_PART_APPLICATION || parts->kind[part] == LF_PART_REST)
            (void)lf_intern(kept, lf_span_of(parts->name[part]));
}

static bool add_stats(answering *state)
{
    static const char *const columns[] = {
        "config",     "part",         "n",      "median_s",      "min_s",          "max_s",
        "spread_pct", "coverage_pct", "gflops", "vec_ratio_pct", "vec_length_pct", "own_name",
        NULL};
    lf_result result = {.view.for_report = true};
    bool listed = lf_list_stats(state->comparisons.query, &result, state->error);
    keep_totals(state->query, &state->kept);
    size_t count = lf_keep_heaviest(&result, state->most.parts, &state->kept);
    lf_report_add_number(state->data, "part_count", (double)count);
    lf_report_add_number(state->data, "parts_kept", (double)LF_MIN(count, state->most.parts));
    return add_listing(state, "stats", listed, &result,
                       (lf_excerpt){columns, &state->kept, .summed = "median_s"});
}

static bool add_own_ledgers(answering *state)
{
    static const char *const columns[] = {"config",    "clock",       "kind",     "name",
                                          "label",     "module",      "category", "time_s",
                                          "share_pct", "called_from", NULL};
    lf_result result = {.view.top = (int64_t)state->most.own_terms};
    bool listed = lf_list_own_ledgers(state->comparisons.query, &result, state->error);
    return add_listing(state, "own_ledgers", listed, &result, (lf_excerpt){.columns = columns});
}

static const char *const ledger_columns[] = {
    "config",   "base_config", "clock",  "depth",   "kind",      "name",        "label", "module",
    "category", "base_s",      "time_s", "delta_s", "share_pct", "called_from", NULL};

static bool add_ledgers_of(answering *state, const char *name, const lf_selection *selection,
                           lf_ledger_question question)
{
    lf_result result = {.view.top = (int64_t)state->most.terms};
    bool listed = lf_list_ledgers(selection, question, &result, state->error);
    return add_listing(state, name, listed, &result, (lf_excerpt){.columns = ledger_columns});
}

static bool add_threads(answering *state)
{
    lf_result result = {0};
    bool listed =
        lf_list_threads(state->comparisons.query, state->most.threads, &result, state->error);
    return add_listing(state, "threads", listed, &result, (lf_excerpt){0});
}

static bool add_details(answering *state)
{
    const lf_details_request request = {&state->kept, state->most.details,
                                        state->request->with_source};
    lf_result result = {0};
    bool listed = lf_list_details(state->comparisons.query, &request, &result, state->error);
    return add_listing(state, "details", listed, &result, (lf_excerpt){0});
}

/* All advice rests on what is known of loops, so an app without loops gets none. */
static bool add_advice(answering *state)
{
    static const char *const columns[] = {"config",
                                          "part",
                                          "own_name",
                                          "lever",
                                          "coverage_pct",
                                          "loop_speedup",
                                          "gain_bound",
                                          "all_versions_gain",
                                          "saving_pct",
                                          "blockers",
                                          "workaround",
                                          "called_from",
                                          NULL};
    if (state->query->breakdown)
        return true;
    lf_result result = {.view = {.for_report = true, .top = (int64_t)state->most.extra_rows}};
    lf_answer_status status = lf_ask_advise(state->query, &(lf_series_request){0}, &result,
                                            &state->findings, state->error);
    return add_answer(state, "advice", status, &result, (lf_excerpt){.columns = columns});
}

static bool add_scaling(answering *state)
{
    static const char *const columns[] = {"config",
                                          "part",
                                          "own_name",
                                          "series",
                                          "base_config",
                                          "over",
                                          "mode",
                                          "clock",
                                          "workers",
                                          "time_s",
                                          "speedup",
                                          "efficiency",
                                          "lost_s",
                                          "status",
                                          "serial_fraction",
                                          "best_layout",
                                          "load_balance",
                                          "communication_efficiency",
                                          "computation_scalability",
                                          "differs",
                                          NULL};
    const lf_series_request stored = {0};
    lf_result result = {.view.for_report = true};
    lf_selection series = {0};
    lf_answer_status status =
        lf_ask_scaling(state->query, &stored, &result, &state->findings, state->error);
    bool done = add_answer(state, "scaling", status, &result,
                           (lf_excerpt){columns, &state->kept, .summed = "lost_s"}) &&
                lf_select_series(state->query, &stored, &series, state->error) &&
                add_ledgers_of(state, "point_ledgers", &series, LF_ASKS_SCALING);
    lf_selection_free(&series);
    return done;
}

static const char *const pair_columns[] = {"config",      "part",    "edited",     "comparison",
                                           "base_config", "by",      "clock",      "base_time_s",
                                           "time_s",      "delta_s", "change_pct", "p_adjusted",
                                           "verdict",     "differs", "place",      NULL};

static bool add_compare(answering *state)
{
    if (!state->comparisons.groups.list.count)
        return true;
    const lf_compare_request request = {.groups = state->request->comparisons};
    lf_result result = {.view.for_report = true};
    lf_answer_status status =
        lf_ask_compare(state->query, &request, &result, &state->findings, state->error);
    const lf_excerpt excerpt = {pair_columns, &state->kept, state->most.extra_rows,
                                .summed = "delta_s"};
    return add_answer(state, "compare", status, &result, excerpt) &&
           add_ledgers_of(state, "pair_ledgers", &state->comparisons, LF_ASKS_COMPARE);
}

static bool add_extra_pairs(answering *state)
{
    enum { ROWS = 12 };
    const lf_selection *pairs = &state->extra.chosen;
    if (!pairs->groups.list.count)
        return true;
    lf_result result = {.view.for_report = true};
    lf_answer_status status = lf_ask_compare(
        pairs->query, &(lf_compare_request){.given = &pairs->groups}, &result, NULL, state->error);
    lf_interner kept = {0};
    keep_totals(pairs->query, &kept);
    if (status == LF_ANSWERED)
        (void)lf_keep_heaviest(&result, ROWS, &kept);
    const bool done = add_answer(state, "extra_pairs", status, &result,
                                 (lf_excerpt){pair_columns, &kept, ROWS, .summed = "delta_s"}) &&
                      add_ledgers_of(state, "extra_ledgers", pairs, LF_ASKS_COMPARE);
    lf_interner_free(&kept);
    return done;
}

/* The key to draw an app's history over: the one that the user names, or else one that is found.
 * The key is NULL if there is no track along it. Any runs have dates, so those alone make a history
 * only if they pass for one, or the user says so. */
static lf_time_key choose_time_key(const answering *state, const lf_app *app)
{
    const lf_catalog *catalog = &state->query->catalog;
    lf_groups tracks = {0};
    lf_time_key found = {state->request->history, true};
    if (found.key) {
        lf_error unknown;
        const char *const *column =
            lf_key_column(state->query->stored, found.key, &tracks.arena, &unknown);
        if (column)
            lf_find_tracks(catalog, app->configs, app->config_count, found.key, column, &tracks,
                           NULL);
    } else {
        found = lf_find_time_key(catalog, app->configs, app->config_count, &tracks);
        if (found.key && !found.is_history && !lf_keyed_column(&catalog->labels, found.key))
            found.key = NULL;
    }
    found.key = tracks.list.count ? found.key : NULL;
    lf_groups_free(&tracks);
    return found;
}

static bool add_history(answering *state, const lf_app *app)
{
    const lf_time_key along = choose_time_key(state, app);
    const char *key = along.key;
    if (!key)
        return true;
    lf_result result = {.view.for_report = true};
    lf_answer_status status = lf_ask_history(state->query, &(lf_history_request){.over = key},
                                             &result, &state->findings, state->error);
    if (status == LF_ANSWERED) {
        state->has_history = true;
        lf_report_add_text(state->data, "history_key", key);
        lf_report_add_number(state->data, "history_is_incidental", !along.is_history);
        lf_result ledgers = {.view.top = (int64_t)state->most.terms};
        lf_list_step_ledgers(state->query, &state->findings, &ledgers);
        lf_report_add_result(state->data, "step_ledgers", &ledgers,
                             &(lf_excerpt){.columns = ledger_columns});
        lf_result_free(&ledgers);
        for (size_t i = 0; i < state->findings.steps.count; i++) {
            const char *const *names = state->findings.catalog->configs.name;
            const lf_step *step = &state->findings.steps.items[i];
            lf_add_extra_pair(&state->extra, names[step->base_config], names[step->config]);
        }
    }
    return add_answer(state, "history", status, &result, (lf_excerpt){0});
}

static const char *role_of(int8_t kind)
{
    switch (kind) {
    case LF_PART_APPLICATION:
        return "whole";
    case LF_PART_REST:
        return "rest";
    case LF_PART_UNKNOWN:
        return "unplaced";
    default:
        return "listed";
    }
}

/* For each part that the answers name: that name, its role, the name that people see, and a loop's
 * function, whole and shortened. */
static void add_parts(answering *state)
{
    const lf_catalog *catalog = &state->query->catalog;
    const lf_app *app = state->query->apps;
    const bool are_loops = !state->query->breakdown;
    lf_result words = {0};
    const lf_answer answer = lf_answer_start(state->query, &words, state->error);
    lf_report_open(state->data, "parts", '[');
    for (int32_t part = app->application; part < app->part_end; part++) {
        const char *name = catalog->parts.name[part];
        if (lf_intern_find(&state->kept, lf_span_of(name)) < 0 &&
            lf_intern_find(&state->data->texts, lf_span_of(name)) < 0)
            continue;
        const char *function = are_loops ? catalog->loops.function[part] : "";
        const char *texts[] = {name, role_of(catalog->parts.kind[part]),
                               are_loops ? name : lf_short_name(&answer, name), function,
                               lf_cell_for_people(answer.arena,
                                                  &(lf_field){.style = LF_STYLE_FUNCTION},
                                                  (lf_cell){.text = function})};
        lf_report_add_texts(state->data, NULL, texts, LF_COUNT(texts));
    }
    lf_report_close(state->data, ']');
    lf_result_free(&words);
}

/* It comes after the answers, which may name a baseline that is not chosen. */
static bool add_study(answering *state)
{
    lf_result configs = {0}, cohorts = {0};
    add_parts(state);
    lf_list_configs(state->comparisons.query, &state->data->texts, &configs);
    if (!add_listing(state, "configs", true, &configs, (lf_excerpt){0}))
        return false;
    lf_list_cohorts(state->comparisons.query, &cohorts);
    return add_listing(state, "cohorts", true, &cohorts, (lf_excerpt){0});
}

/* The extra pairs are gathered in order of need: the steps of a history, the configs against the
 * fastest, the pairs of the effects, and then any others. */
static bool add_answers(answering *state)
{
    const lf_query *configs = state->comparisons.query;
    state->extra =
        lf_extra_pairs_start(&state->comparisons, (size_t)(state->most.extra_pairs *
                                                           (double)configs->apps->config_count));
    bool done = add_stats(state) && add_own_ledgers(state) && add_threads(state) &&
                add_advice(state) && add_details(state) && add_scaling(state) &&
                add_compare(state) && add_history(state, state->query->apps);
    lf_add_pairs_with_fastest(&state->extra);
    done = done && lf_report_add_rankings(state->data, configs, &state->extra, state->error);
    lf_add_pairs_of_small_cohorts(&state->extra);
    done = done && add_extra_pairs(state) && add_study(state);
    lf_extra_pairs_free(&state->extra);
    return done;
}

/* The start of a command that explains a pair of this app's chosen runs. */
static void add_command(answering *state, const lf_query *all, const lf_app *app, lf_arena *arena)
{
    const lf_report_request *request = state->request;
    const lf_conditions across = lf_study_across(all->stored) & ~all->contents->requests->across;
    lf_buffer command = {0};
    lf_buffer_format(&command, "loopfold explain %s",
                     lf_shell_word(arena, lf_base_name(all->contents->path)));
    for (size_t i = 0; i < request->condition_count; i++)
        lf_buffer_format(&command, " --where %s", lf_shell_word(arena, request->conditions[i]));
    if (all->app_count > 1)
        lf_buffer_format(&command, " --where app=%s", lf_shell_word(arena, app->name));
    if (across)
        lf_buffer_format(&command, " --across %s", lf_name_conditions(arena, across));
    lf_report_add_text(state->data, "explain_command", lf_buffer_text(&command));
    lf_buffer_free(&command);
}

bool lf_report_add_app(lf_report_data *data, const lf_app_request *request, bool *has_history,
                       lf_error *error)
{
    const lf_app *app = request->app;
    lf_arena arena = {0};
    const lf_query *query = lf_query_of_app(request->all, app, &arena);
    if (lf_has_only_functions(query))
        query = lf_query_of(query, LF_OF_FUNCTION, error);
    answering state = {.request = request->report,
                       .most = request->most,
                       .data = data,
                       .error = error,
                       .query = query,
                       .comparisons = {.query = query}};
    data->app = app->name;
    lf_report_open(data, NULL, '{');
    lf_report_add_text(data, "name", app->name);
    lf_report_add_number(data, "run_count", (double)app->run_count);
    if (query) {
        lf_report_add_text(data, "noun", lf_breakdowns[query->catalog.of].noun);
        lf_report_add_number(data, "time_step_s", query->time_step_s);
    }
    add_command(&state, request->all, app, &arena);
    bool done =
        query &&
        (!request->is_compared || lf_select_comparisons(query, &request->report->comparisons,
                                                        &arena, &state.comparisons, error)) &&
        add_answers(&state);
    lf_report_close(data, '}');
    data->app = NULL;
    *has_history |= state.has_history;
    lf_selection_free(&state.comparisons);
    lf_interner_free(&state.kept);
    lf_arena_free(&arena);
    return done;
}
