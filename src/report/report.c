#include "report/report.h"

#include "query/questions/questions.h"
#include "query/selection.h"
#include "report/app.h"
#include "report/plain_tables.h"
#include "report/rankings.h"

/* Made from page/ by tools/cmake/EmbedPage.cmake. */
extern const unsigned char lf_report_page[];
#define DATA_MARK "@DATA@"

static size_t clamped(size_t value, size_t least, size_t most)
{
    return LF_MIN(LF_MAX(value, least), most);
}

static lf_allowance allowance_of(const lf_query *query)
{
    /* A loop in a config takes about 200 bytes. A pair takes about 3 kB, so the more configs there
     * are, the fewer extra pairs they get. */
    enum { PART_BUDGET = 20000, PAIR_BUDGET = 900 };
    size_t configs = 0;
    for (size_t i = 0; i < query->app_count; i++)
        configs += query->apps[i].config_count;
    configs = LF_MAX(configs, 1);
    size_t parts = clamped(PART_BUDGET / configs, 5, SIZE_MAX);
    return (lf_allowance){.parts = parts,
                          .extra_rows = clamped(parts / 2, 3, 20),
                          .own_terms = clamped(parts / 2, 3, 100),
                          .terms = clamped(parts / 4, 3, 10),
                          .threads = clamped(parts / 2, 4, 256),
                          .details = clamped(parts / 20, 2, 50),
                          .extra_pairs = fmax((double)PAIR_BUDGET / (double)configs - 1, 0)};
}

typedef struct {
    const lf_query *query;
    const lf_report_request *request;
    lf_allowance most;
    lf_report_data data;
    lf_error *error;
    bool has_history;
} reporting;

/* Fails for a request that no pair meets. It asks `compare` only to get its error message. */
static bool refuse_pairs(const reporting *state)
{
    const lf_compare_request request = {.groups = state->request->comparisons};
    lf_result result = {0};
    (void)lf_ask_compare(state->query, &request, &result, NULL, state->error);
    lf_result_free(&result);
    return false;
}

/* Adds every app. It is no mistake if only some apps have the baseline, so the comparisons are
 * first selected over all apps together. */
static bool add_apps(reporting *state)
{
    const lf_query *query = state->query;
    const lf_comparison_request *asked = &state->request->comparisons;
    lf_arena arena = {0};
    lf_selection all = {0};
    bool done = lf_select_comparisons(query, asked, &arena, &all, state->error);
    if (done && (asked->by || asked->baseline) && !all.groups.list.count)
        done = refuse_pairs(state);
    bool *is_compared = lf_arena_alloc(&arena, query->app_count, sizeof *is_compared);
    for (size_t i = 0; done && i < all.groups.list.count; i++)
        is_compared[lf_find_app(query, all.groups.list.items[i].app) - query->apps] = true;
    lf_report_open(&state->data, "apps", '[');
    for (size_t i = 0; done && i < query->app_count; i++) {
        const lf_app_request app = {.report = state->request,
                                    .all = query,
                                    .app = &query->apps[i],
                                    .most = state->most,
                                    .is_compared = is_compared[i]};
        done = lf_report_add_app(&state->data, &app, &state->has_history, state->error);
    }
    lf_report_close(&state->data, ']');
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

static void add_unused_exports(lf_report_data *data, const lf_query *query)
{
    enum { MOST_OF_A_KIND = 1000 };
    lf_result result = {.view.top = MOST_OF_A_KIND};
    lf_list_unused_exports(&query->stored->exports, &result);
    lf_report_add_result(data, "unused", &result, &(lf_excerpt){0});
    lf_result_free(&result);
}

bool lf_build_report(const lf_query *query, const lf_report_request *request, lf_buffer *out,
                     lf_error *error)
{
    const lf_job_requests *job = lf_read_requests(query->contents, error);
    if (!job || (request->history &&
                 !lf_key_column(query->stored, request->history, &query->contents->arena, error)))
        return false;
    reporting state = {
        .query = query, .request = request, .most = allowance_of(query), .error = error};
    lf_report_open(&state.data, NULL, '{');
    lf_report_add_text(&state.data, "version", LF_VERSION);
    lf_report_add_text(&state.data, "store", lf_base_name(query->contents->path));
    lf_report_add_texts(&state.data, "where", request->conditions, request->condition_count);
    lf_report_add_number(&state.data, "run_count", (double)query->stored->runs.rows);
    lf_report_add_number(&state.data, "extra_rows", (double)state.most.extra_rows);
    lf_report_add_number(&state.data, "pairs_were_asked",
                         request->comparisons.by || request->comparisons.baseline);
    lf_report_add_number(&state.data, "baseline_is_stated",
                         request->comparisons.baseline || job->compare.baseline);
    lf_report_add_number(&state.data, "has_source", request->with_source);
    add_clocks(&state.data);
    add_unused_exports(&state.data, query);
    bool done = add_apps(&state) && lf_report_add_metrics(&state.data, query, request, error);
    if (done && request->history && !state.has_history)
        done = LF_FAIL(error, "there is no history: no two chosen configs follow each other in %s",
                       request->history);

    const char *page = (const char *)lf_report_page, *mark = strstr(page, DATA_MARK);
    lf_buffer_add(out, page, (size_t)(mark - page));
    lf_report_finish(&state.data, out);
    lf_buffer_add_text(out, mark + strlen(DATA_MARK));
    return done;
}
