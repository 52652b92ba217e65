#include "report/report.h"

#include "query/questions/questions.h"
#include "query/selection.h"
#include "render/cells.h"
#include "report/findings.h"
#include "report/ledgers.h"
#include "report/plain_tables.h"
#include "study/tracks.h"

/* Made from page/ by tools/cmake/EmbedPage.cmake. */
extern const unsigned char lf_report_page[];
#define DATA_MARK "@DATA@"

/* How many rows of each kind a config gets, so that the page stays small enough to mail. */
typedef struct {
    size_t loops, extra_rows, terms, threads;
} allowance;

static size_t clamped(size_t value, size_t least, size_t most)
{
    return LF_MIN(LF_MAX(value, least), most);
}

static allowance allowance_of(const lf_query *query)
{
    enum { LOOP_BUDGET = 20000 }; /* a loop in a config takes about 200 bytes */
    size_t configs = 0;
    for (size_t i = 0; i < query->app_count; i++)
        configs += query->apps[i].config_count;
    size_t loops = clamped(LOOP_BUDGET / LF_MAX(configs, 1), 5, SIZE_MAX);
    return (allowance){.loops = loops,
                       .extra_rows = clamped(loops / 2, 3, 20),
                       .terms = clamped(loops / 4, 3, 10),
                       .threads = clamped(loops / 2, 4, 256)};
}

typedef struct {
    const lf_report_request *request;
    allowance most;
    lf_report_data data;
    lf_error *error;
    bool has_history;

    /* Of the current app. */
    const lf_query *query;
    lf_selection comparisons; /* whose query may have split the configs */
    lf_interner kept;         /* the loops that have rows in every config */
    lf_app_findings findings; /* of the current question */
} reporting;

/* Takes over a result: adds it and its findings if it was answered, and frees them. The page does
 * without the section of a question that has no answer. */
static bool add_answer(reporting *state, const char *name, lf_answer_status status,
                       lf_result *result, lf_excerpt excerpt)
{
    if (status == LF_ANSWERED) {
        lf_result words = {0};
        const lf_answer answer = lf_answer_start(state->query, &words, state->error);
        lf_report_add_result(&state->data, name, result, &excerpt);
        lf_report_add_findings(&state->data, &answer, &state->findings);
        status = lf_answer_finish(&answer, true);
        lf_result_free(&words);
    }
    lf_app_findings_free(&state->findings);
    lf_result_free(result);
    return status != LF_QUESTION_FAILED;
}

static bool add_listing(reporting *state, const char *name, bool listed, lf_result *result,
                        lf_excerpt excerpt)
{
    return add_answer(state, name, listed ? LF_ANSWERED : LF_QUESTION_FAILED, result, excerpt);
}

static bool add_stats(reporting *state)
{
    static const char *const columns[] = {"config", "loop",          "n",          "median_s",
                                          "min_s",  "max_s",         "spread_pct", "coverage_pct",
                                          "gflops", "vec_ratio_pct", "own_name",   NULL};
    const char *const *names = state->query->catalog.loops.name + state->query->apps->application;
    lf_result result = {.view.for_report = true};
    bool listed = lf_list_stats(state->comparisons.query, &result, state->error);
    for (size_t i = 0; i <= LF_REST_AFTER_APPLICATION; i++)
        (void)lf_intern(&state->kept, lf_span_of(names[i]));
    size_t count =
        lf_keep_heaviest(&result, "loop", "coverage_pct", state->most.loops, &state->kept);
    lf_report_add_number(&state->data, "loop_count", (double)count);
    lf_report_add_number(&state->data, "loops_kept", (double)LF_MIN(count, state->most.loops));
    return add_listing(state, "stats", listed, &result,
                       (lf_excerpt){columns, "loop", &state->kept, .summed = "median_s"});
}

/* Every config keeps the same terms, so that the page can set any two side by side. */
static bool add_own_ledgers(reporting *state)
{
    static const char *const columns[] = {"config", "clock",    "kind",   "name",      "label",
                                          "module", "category", "time_s", "share_pct", NULL};
    static const char *const always[] = {"<application>", "<unprofiled>", "<asleep>", "<idle>"};
    lf_result result = {0};
    lf_interner kept = {0};
    bool listed = lf_list_own_ledgers(state->comparisons.query, &result, state->error);
    for (size_t i = 0; i < LF_COUNT(always); i++)
        (void)lf_intern(&kept, lf_span_of(always[i]));
    (void)lf_keep_heaviest(&result, "name", "share_pct", state->most.loops / 2, &kept);
    listed = add_listing(state, "own_ledgers", listed, &result,
                         (lf_excerpt){columns, "name", &kept, .summed = "time_s"});
    lf_interner_free(&kept);
    return listed;
}

static const char *const ledger_columns[] = {
    "config", "base_config", "clock",  "depth",  "kind",    "name",      "label",
    "module", "category",    "base_s", "time_s", "delta_s", "share_pct", NULL};

static bool add_ledgers_of(reporting *state, const char *name, const lf_selection *selection,
                           lf_ledger_question question)
{
    lf_result result = {.view.top = (int64_t)state->most.terms};
    bool listed = lf_list_ledgers(selection, question, &result, state->error);
    return add_listing(state, name, listed, &result, (lf_excerpt){.columns = ledger_columns});
}

static bool add_configs(reporting *state)
{
    const lf_query *query = state->comparisons.query;
    const lf_excerpt whole = {0};
    lf_result result = {0};
    lf_list_conditions(query, &result);
    return add_listing(state, "conditions", true, &result, whole) &&
           add_listing(state, "threads",
                       lf_list_threads(query, state->most.threads, &result, state->error), &result,
                       whole);
}

static bool add_best(reporting *state)
{
    lf_result result = {.view.for_report = true};
    lf_answer_status status =
        lf_ask_best(state->comparisons.query, &(lf_best_request){0}, &result, state->error);
    return add_answer(state, "best", status, &result, (lf_excerpt){0});
}

static bool add_advice(reporting *state)
{
    static const char *const columns[] = {
        "config",       "loop",         "own_name",   "lever",
        "coverage_pct", "loop_speedup", "gain_bound", "all_versions_gain",
        "saving_pct",   "blockers",     NULL};
    lf_result result = {.view = {.for_report = true, .top = (int64_t)state->most.extra_rows}};
    lf_answer_status status = lf_ask_advise(state->query, &result, &state->findings, state->error);
    return add_answer(state, "advice", status, &result, (lf_excerpt){.columns = columns});
}

static bool add_scaling(reporting *state)
{
    static const char *const columns[] = {"config",
                                          "loop",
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
                           (lf_excerpt){columns, "loop", &state->kept, .summed = "lost_s"}) &&
                lf_select_series(state->query, &stored, &series, state->error) &&
                add_ledgers_of(state, "point_ledgers", &series, LF_ASKS_SCALING);
    lf_selection_free(&series);
    return done;
}

static bool add_compare(reporting *state)
{
    static const char *const columns[] = {
        "config",      "loop",       "kind",    "function",    "edited", "comparison",
        "base_config", "by",         "clock",   "base_time_s", "time_s", "delta_s",
        "change_pct",  "p_adjusted", "verdict", "differs",     "place",  NULL};
    if (!state->comparisons.groups.list.count)
        return true;
    const lf_compare_request request = {.groups = state->request->comparisons};
    lf_result result = {.view.for_report = true};
    lf_answer_status status =
        lf_ask_compare(state->query, &request, &result, &state->findings, state->error);
    return add_answer(
               state, "compare", status, &result,
               (lf_excerpt){columns, "loop", &state->kept, state->most.extra_rows, "delta_s"}) &&
           add_ledgers_of(state, "pair_ledgers", &state->comparisons, LF_ASKS_COMPARE);
}

/* The key to draw an app's history over: the one that the user names, or else one that is found.
 * The key is NULL if there is no track along it. Two runs on different days count as a history only
 * if the user says so. */
static lf_time_key choose_time_key(const reporting *state, const lf_app *app)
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
    }
    found.key = tracks.list.count ? found.key : NULL;
    lf_groups_free(&tracks);
    return found;
}

static bool add_history(reporting *state, const lf_app *app)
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
        lf_report_add_text(&state->data, "history_key", key);
        lf_report_add_number(&state->data, "history_is_incidental", !along.is_history);
        lf_result ledgers = {.view.top = (int64_t)state->most.terms};
        lf_list_step_ledgers(state->query, &state->findings, &ledgers);
        lf_report_add_result(&state->data, "step_ledgers", &ledgers,
                             &(lf_excerpt){.columns = ledger_columns});
        lf_result_free(&ledgers);
    }
    return add_answer(state, "history", status, &result, (lf_excerpt){0});
}

/* The kind and the function, whole and shortened, of each loop that the answers name. */
static void add_loops(reporting *state, int32_t first, int32_t end)
{
    const lf_loops *loops = &state->query->catalog.loops;
    lf_arena arena = {0};
    lf_report_open(&state->data, "loops", '[');
    for (int32_t loop = first; loop < end; loop++) {
        const char *texts[] = {loops->name[loop], lf_enum_member("loop_kind", loops->kind[loop]),
                               loops->function[loop],
                               lf_cell_for_people(&arena, &(lf_field){.style = LF_STYLE_FUNCTION},
                                                  (lf_cell){.text = loops->function[loop]})};
        if (loop <= first + LF_REST_AFTER_APPLICATION ||
            lf_intern_find(&state->data.texts, lf_span_of(texts[0])) >= 0)
            lf_report_add_texts(&state->data, NULL, texts, LF_COUNT(texts));
    }
    lf_report_close(&state->data, ']');
    lf_arena_free(&arena);
}

/* Asking about one app at a time bounds the memory, and keeps its warnings with it. */
static bool add_app(reporting *state, const lf_query *all, const lf_app *chosen, bool is_compared)
{
    lf_arena arena = {0};
    state->query = lf_query_of_app(all, chosen, &arena);
    state->comparisons = (lf_selection){.query = state->query};
    state->kept = (lf_interner){0};
    const lf_app *app = state->query->apps;
    lf_report_open(&state->data, NULL, '{');
    lf_report_add_text(&state->data, "name", app->name);
    lf_report_add_number(&state->data, "run_count", (double)app->run_count);
    bool done =
        (!is_compared || lf_select_comparisons(state->query, &state->request->comparisons, &arena,
                                               &state->comparisons, state->error)) &&
        add_stats(state) && add_own_ledgers(state) && add_configs(state) && add_best(state) &&
        add_advice(state) && add_scaling(state) && add_compare(state) && add_history(state, app);
    add_loops(state, app->application, app->part_end);
    lf_report_close(&state->data, '}');
    lf_selection_free(&state->comparisons);
    lf_interner_free(&state->kept);
    state->query = all;
    lf_arena_free(&arena);
    return done;
}

/* Fails for a request that no pair meets. It asks `compare` only to get its error message. */
static bool refuse_pairs(const reporting *state, const lf_query *query)
{
    const lf_compare_request request = {.groups = state->request->comparisons};
    lf_result result = {0};
    (void)lf_ask_compare(query, &request, &result, NULL, state->error);
    lf_result_free(&result);
    return false;
}

/* Adds the configs' short names, once for the page. The answers use whole names, as a short name
 * depends on which other configs a question sees. */
static void add_short_names(lf_report_data *data, const lf_query *query)
{
    const lf_catalog *catalog = &query->catalog;
    const char *const *briefs = lf_short_names_of(query, LF_IN_APP);
    lf_report_open(data, "short_names", '[');
    for (size_t i = 0; i < catalog->configs.rows; i++) {
        const char *texts[] = {catalog->configs.app[i], catalog->configs.name[i], briefs[i]};
        if (!lf_same(briefs[i], texts[1]) &&
            lf_intern_find(&data->texts, lf_span_of(texts[1])) >= 0)
            lf_report_add_texts(data, NULL, texts, LF_COUNT(texts));
    }
    lf_report_close(data, ']');
}

/* Adds every app. It is no mistake if only some apps have the baseline, so the comparisons are
 * first selected over all apps together. */
static bool add_apps(reporting *state, const lf_query *query)
{
    const lf_comparison_request *asked = &state->request->comparisons;
    lf_arena arena = {0};
    lf_selection all = {0};
    bool done = lf_select_comparisons(query, asked, &arena, &all, state->error);
    if (done && (asked->by || asked->baseline) && !all.groups.list.count)
        done = refuse_pairs(state, query);
    bool *is_compared = lf_arena_alloc(&arena, query->app_count, sizeof *is_compared);
    for (size_t i = 0; done && i < all.groups.list.count; i++)
        is_compared[lf_find_app(query, all.groups.list.items[i].app) - query->apps] = true;
    lf_report_open(&state->data, "apps", '[');
    for (size_t i = 0; done && i < query->app_count; i++)
        done = add_app(state, query, &query->apps[i], is_compared[i]);
    lf_report_close(&state->data, ']');
    if (done)
        add_short_names(&state->data, all.query);
    lf_selection_free(&all);
    lf_arena_free(&arena);
    return done;
}

static void add_clocks(lf_report_data *data)
{
    lf_report_open(data, "clocks", '{');
    for (lf_clock clock = 0; clock < LF_CLOCKS; clock++)
        lf_report_add_text(data, lf_clock_name(clock), lf_clock_title(clock));
    lf_report_close(data, '}');
}

static bool add_unused_exports(reporting *state)
{
    enum { MOST_OF_A_KIND = 1000 };
    lf_result result = {.view.top = MOST_OF_A_KIND};
    lf_list_unused_exports(&state->query->stored->exports, &result);
    return add_listing(state, "unused", true, &result, (lf_excerpt){0});
}

bool lf_build_report(const lf_query *query, const lf_report_request *request, lf_buffer *out,
                     lf_error *error)
{
    if (request->history &&
        !lf_key_column(query->stored, request->history, &query->contents->arena, error))
        return false;
    reporting state = {
        .request = request, .most = allowance_of(query), .error = error, .query = query};
    lf_report_open(&state.data, NULL, '{');
    lf_report_add_text(&state.data, "version", LF_VERSION);
    lf_report_add_text(&state.data, "store", lf_base_name(query->contents->path));
    lf_report_add_texts(&state.data, "where", request->conditions, request->condition_count);
    lf_report_add_number(&state.data, "run_count", (double)query->stored->runs.rows);
    lf_report_add_number(&state.data, "extra_rows", (double)state.most.extra_rows);
    lf_report_add_number(&state.data, "pairs_were_asked",
                         request->comparisons.by || request->comparisons.baseline);
    add_clocks(&state.data);
    bool done = add_unused_exports(&state) && add_apps(&state, query);
    if (done && request->history && !state.has_history)
        done = LF_FAIL(error, "there is no history: no two chosen configs follow each other in %s",
                       request->history);

    const char *page = (const char *)lf_report_page, *mark = strstr(page, DATA_MARK);
    lf_buffer_add(out, page, (size_t)(mark - page));
    lf_report_finish(&state.data, out);
    lf_buffer_add_text(out, mark + strlen(DATA_MARK));
    return done;
}
