#include "report/report.h"

#include "analyze/groups/tracks.h"
#include "query/answer/statistics.h"
#include "query/fetch/profiles.h"
#include "query/questions/questions.h"
#include "render/cells.h"
#include "report/findings.h"

#include <math.h>

/* Made from page/ by tools/cmake/EmbedPage.cmake. */
extern const unsigned char lf_report_page[];
#define DATA_MARK "@DATA@"

/* A loop in a config takes about 190 bytes, so this keeps the page small enough to mail. */
enum { LOOP_BUDGET = 20000, FEWEST_LOOPS = 5, FEWEST_EXTRA_ROWS = 3, MOST_EXTRA_ROWS = 20 };

typedef struct {
    const lf_query *query; /* of the current app */
    const lf_report_request *request;
    lf_report_data data;
    size_t loop_limit, extra_rows;
    lf_interner kept;         /* the current app's loops that have rows in every config */
    lf_app_findings findings; /* of the current question */
    bool has_history;
    lf_error *error;
} reporting;

/* Takes over a result: adds it and its findings if it was answered, and frees them. The page does
 * without the section of a question that has no answer. */
static bool add_answer(reporting *state, const char *name, lf_answer_status status,
                       lf_result *result, lf_excerpt excerpt)
{
    if (status == LF_ANSWERED) {
        lf_report_add_result(&state->data, name, result, &excerpt);
        lf_report_add_findings(&state->data, &state->findings);
    }
    lf_app_findings_free(&state->findings);
    lf_result_free(result);
    return status != LF_QUESTION_FAILED;
}

typedef struct {
    int32_t loop;
    double coverage_pct;
} heat;

static int hottest_first(const void *left, const void *right)
{
    const heat *a = left, *b = right;
    int order = LF_ORDER(b->coverage_pct, a->coverage_pct);
    return order ? order : LF_ORDER(a->loop, b->loop);
}

/* Keeps the loops with the highest coverage in any one config: that of a loop which stops scaling
 * is low in most. */
static void keep_hottest(reporting *state, const lf_app *app, const double *coverage_pct)
{
    const lf_loops *loops = &state->query->catalog.loops;
    LF_VECTOR(heat) listed = {0};
    lf_interner_free(&state->kept);
    state->kept = (lf_interner){0};
    for (int32_t loop = app->application; loop < app->part_end; loop++)
        if (loop <= app->application + LF_REST_AFTER_APPLICATION)
            (void)lf_intern(&state->kept, lf_span_of(loops->name[loop]));
        else
            LF_PUSH(listed, (heat){loop, coverage_pct[loop]});
    LF_SORT(listed, hottest_first);
    size_t count = LF_MIN(listed.count, state->loop_limit);
    for (size_t i = 0; i < count; i++)
        (void)lf_intern(&state->kept, lf_span_of(loops->name[listed.items[i].loop]));
    lf_report_add_number(&state->data, "loop_count", (double)listed.count);
    lf_report_add_number(&state->data, "loops_kept", (double)count);
    free(listed.items);
}

/* Unlike `top`, with <application> and <outside loops>. */
static bool add_stats(reporting *state, const lf_app *app)
{
    static const char *const columns[] = {"config", "loop",          "n",          "median_s",
                                          "min_s",  "max_s",         "spread_pct", "coverage_pct",
                                          "gflops", "vec_ratio_pct", NULL};
    lf_result result = {0};
    lf_answer answer = lf_answer_start(state->query, &result, state->error);
    lf_field fields[LF_STAT_FIELDS];
    lf_describe_statistics(fields);
    lf_profile profile = {0};
    const lf_stats *stats = &profile.stats;
    double *coverage_pct = lf_zalloc(answer.catalog->loops.rows, sizeof *coverage_pct);
    bool done = lf_answer_add_fields(&answer, LF_PART_FIELDS, fields, LF_STAT_FIELDS);
    for (size_t i = 0; done && i < app->config_count; i++) {
        done = lf_fetch_profile(state->query, app->configs[i],
                                LF_ALL_COLUMNS & ~LF_BIT(stats, config), &profile, state->error);
        lf_section_begin(&result, (const int[]){LF_NO_FIELD}, "%s", app->name);
        for (size_t row = 0; done && row < stats->rows; row++) {
            int32_t loop = stats->part[row];
            lf_put_statistics(&answer, lf_add_part_row(&answer, app->configs[i], loop), &profile,
                              row);
            coverage_pct[loop] = fmax(coverage_pct[loop], stats->coverage_pct[row]);
        }
    }
    keep_hottest(state, app, coverage_pct);
    free(coverage_pct);
    lf_profile_release(&profile);
    return add_answer(state, "stats", lf_answer_finish(&answer, done), &result,
                      (lf_excerpt){columns, &state->kept, .summed = "median_s"});
}

static bool add_best(reporting *state)
{
    lf_result result = {0};
    lf_answer_status status =
        lf_ask_best(state->query, &(lf_best_request){0}, &result, state->error);
    return add_answer(state, "best", status, &result, (lf_excerpt){0});
}

static bool add_advice(reporting *state)
{
    static const char *const columns[] = {"config",
                                          "loop",
                                          "lever",
                                          "coverage_pct",
                                          "loop_speedup",
                                          "gain_bound",
                                          "all_versions_gain",
                                          "saving_pct",
                                          NULL};
    lf_result result = {.view.top = (int64_t)state->extra_rows};
    lf_answer_status status = lf_ask_advise(state->query, &result, &state->findings, state->error);
    return add_answer(state, "advice", status, &result, (lf_excerpt){.columns = columns});
}

static bool add_scaling(reporting *state)
{
    static const char *const columns[] = {
        "config",      "loop",   "series",  "base_config", "over",   "mode",   "clock",
        "workers",     "time_s", "speedup", "efficiency",  "lost_s", "status", "serial_fraction",
        "best_layout", NULL};
    const lf_series_request stored = {0};
    lf_result result = {0};
    lf_answer_status status =
        lf_ask_scaling(state->query, &stored, &result, &state->findings, state->error);
    return add_answer(state, "scaling", status, &result,
                      (lf_excerpt){.columns = columns, .loops = &state->kept});
}

static bool add_compare(reporting *state)
{
    static const char *const columns[] = {"config",     "loop",        "kind",        "function",
                                          "part",       "comparison",  "base_config", "by",
                                          "clock",      "base_time_s", "time_s",      "delta_s",
                                          "change_pct", "p_adjusted",  "verdict",     NULL};
    const lf_compare_request stored = {0};
    lf_result result = {0};
    lf_answer_status status =
        lf_ask_compare(state->query, &stored, &result, &state->findings, state->error);
    return add_answer(state, "compare", status, &result,
                      (lf_excerpt){columns, &state->kept, .extra_rows = state->extra_rows});
}

static size_t longest_track(reporting *state, const lf_app *app, const char *key)
{
    lf_error unknown;
    lf_groups tracks = {0};
    const char *const *column = lf_key_column(state->query->stored, key, &tracks.arena, &unknown);
    if (column)
        lf_find_tracks(&state->query->catalog, app->configs, app->config_count, key, column,
                       &tracks);
    size_t longest = 0;
    for (size_t i = 0; i < tracks.list.count; i++)
        longest = LF_MAX(longest, tracks.list.items[i].count);
    lf_groups_free(&tracks);
    return longest;
}

/* Two runs on different days are a comparison, unless the user calls them a history. */
static const char *history_key(reporting *state, const lf_app *app)
{
    static const char *const usual[] = {"night",   "day",     "week", "revision",
                                        "release", "version", "date"};
    const char *asked = state->request->history;
    if (asked)
        return longest_track(state, app, asked) >= 2 ? asked : NULL;
    for (size_t i = 0; i < LF_COUNT(usual); i++)
        if (longest_track(state, app, usual[i]) >= 3)
            return usual[i];
    return NULL;
}

static bool add_history(reporting *state, const lf_app *app)
{
    const char *key = history_key(state, app);
    if (!key)
        return true;
    lf_result result = {0};
    lf_answer_status status = lf_ask_history(state->query, &(lf_history_request){.over = key},
                                             &result, &state->findings, state->error);
    if (status == LF_ANSWERED) {
        state->has_history = true;
        lf_report_add_text(&state->data, "history_key", key);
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
static bool add_app(reporting *state, const lf_query *all, const lf_app *chosen)
{
    lf_arena arena = {0};
    state->query = lf_query_of_app(all, chosen, &arena);
    const lf_app *app = state->query->apps;
    lf_report_open(&state->data, NULL, '{');
    lf_report_add_text(&state->data, "name", app->name);
    lf_report_add_number(&state->data, "run_count", (double)app->run_count);
    bool done = add_stats(state, app) && add_best(state) && add_advice(state) &&
                add_scaling(state) && add_compare(state) && add_history(state, app);
    add_loops(state, app->application, app->part_end);
    lf_report_close(&state->data, '}');
    state->query = NULL;
    lf_arena_free(&arena);
    return done;
}

static bool add_apps(reporting *state, const lf_query *query)
{
    size_t configs = 0;
    for (size_t i = 0; i < query->app_count; i++)
        configs += query->apps[i].config_count;
    state->loop_limit = LF_MAX(LOOP_BUDGET / LF_MAX(configs, 1), FEWEST_LOOPS);
    state->extra_rows = LF_MIN(LF_MAX(state->loop_limit / 3, FEWEST_EXTRA_ROWS), MOST_EXTRA_ROWS);
    lf_report_add_number(&state->data, "extra_rows", (double)state->extra_rows);

    bool done = true;
    lf_report_open(&state->data, "apps", '[');
    for (size_t i = 0; done && i < query->app_count; i++)
        done = add_app(state, query, &query->apps[i]);
    lf_report_close(&state->data, ']');
    return done;
}

static void add_clocks(lf_report_data *data)
{
    lf_report_open(data, "clocks", '{');
    for (lf_clock clock = 0; clock < LF_CLOCKS; clock++)
        lf_report_add_text(data, lf_clock_name(clock), lf_clock_title(clock));
    lf_report_close(data, '}');
}

static bool add_rejected(reporting *state, const lf_query *query)
{
    enum { MOST_REJECTED = 1000 };
    lf_result result = {.view.top = MOST_REJECTED};
    lf_answer_status status = lf_ask_rejected(query, &result, state->error);
    return add_answer(state, "rejected", status, &result, (lf_excerpt){0});
}

bool lf_build_report(const lf_query *query, const lf_report_request *request, lf_buffer *out,
                     lf_error *error)
{
    if (request->history &&
        !lf_key_column(query->stored, request->history, &query->contents->arena, error))
        return false;
    reporting state = {.request = request, .error = error};
    lf_report_open(&state.data, NULL, '{');
    lf_report_add_text(&state.data, "version", LF_VERSION);
    lf_report_add_text(&state.data, "store", lf_base_name(query->contents->path));
    lf_report_add_texts(&state.data, "where", request->conditions, request->condition_count);
    lf_report_add_number(&state.data, "run_count", (double)query->stored->runs.rows);
    add_clocks(&state.data);
    bool done = add_rejected(&state, query) && add_apps(&state, query);
    if (done && request->history && !state.has_history)
        done = LF_FAIL(error, "there is no history: no two chosen configs follow each other in %s",
                       request->history);

    const char *page = (const char *)lf_report_page, *mark = strstr(page, DATA_MARK);
    lf_buffer_add(out, page, (size_t)(mark - page));
    lf_report_finish(&state.data, out);
    lf_buffer_add_text(out, mark + strlen(DATA_MARK));
    lf_interner_free(&state.kept);
    return done;
}
