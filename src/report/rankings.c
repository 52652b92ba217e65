#include "report/rankings.h"

#include "query/measure.h"
#include "query/questions/questions.h"

/* Takes over a result, and adds it if it was answered. */
static bool add_answer(lf_report_data *data, const lf_query *query, const char *name,
                       lf_answer_status status, lf_result *result, const lf_excerpt *excerpt)
{
    if (status == LF_ANSWERED && lf_is_by_metric(query))
        lf_restate_in_metric(query, result);
    if (status == LF_ANSWERED)
        lf_report_add_result(data, name, result, excerpt);
    lf_result_free(result);
    return status != LF_QUESTION_FAILED;
}

bool lf_report_add_rankings(lf_report_data *data, const lf_query *query, lf_extra_pairs *pairs,
                            lf_error *error)
{
    static const char *const of_best[] = {
        "config",     "rank",  "workers",     "n",       "time_s", "value", "spread_pct",
        "behind_pct", "clock", "best_layout", "differs", "caveat", NULL};
    static const char *const of_effects[] = {
        "factor", "level",   "base_level", "pairs",  "ratio",  "min_ratio",   "max_ratio", "faster",
        "span",   "verdict", "depends_on", "weight", "config", "base_config", NULL};
    lf_result best = {.view.for_report = true}, effects = {.view.for_report = true};
    lf_answer_status status = lf_ask_best(query, &(lf_best_request){0}, &best, error);
    if (!add_answer(data, query, "best", status, &best, &(lf_excerpt){.columns = of_best}))
        return false;
    status = lf_ask_effects(query, &(lf_effects_request){0}, &effects, error);
    if (status == LF_ANSWERED && pairs)
        lf_add_pairs_of_result(pairs, &effects);
    return add_answer(data, query, "effects", status, &effects,
                      &(lf_excerpt){.columns = of_effects, .has_titles = true});
}

static bool add_apps(lf_report_data *data, const lf_query *query, const lf_report_request *request,
                     lf_error *error)
{
    lf_arena shared = {0};
    lf_selection compared = {0};
    /* The page joins answers by their configs, so these are split as --by has split the others. */
    bool done = lf_select_comparisons(query, &request->comparisons, &shared, &compared, error);
    for (size_t i = 0; done && i < query->app_count; i++) {
        lf_arena arena = {0};
        const lf_app *app = &compared.query->apps[i];
        data->app = app->name;
        lf_report_open(data, NULL, '{');
        lf_report_add_text(data, "name", app->name);
        done =
            lf_report_add_rankings(data, lf_query_of_app(compared.query, app, &arena), NULL, error);
        lf_report_close(data, '}');
        lf_arena_free(&arena);
    }
    data->app = NULL;
    lf_selection_free(&compared);
    lf_arena_free(&shared);
    return done;
}

/* A metric takes the place of the times of an open store for good, so each opens it again. */
static bool add_metric(lf_report_data *data, const lf_query *timed,
                       const lf_report_request *request, const lf_job_metric *metric,
                       lf_error *error)
{
    lf_contents contents;
    const lf_query *query =
        lf_contents_open(&contents, timed->contents->path, lf_study_across(timed->stored), error)
            ? lf_query_where(&contents, request->conditions, request->condition_count,
                             LF_RUNS_THAT_COUNT, error)
            : NULL;
    lf_result remarks = {0};
    lf_error why_not;
    const bool has_values = query && lf_measure_by(query, metric->name, &remarks, &why_not);
    if (query && !has_values)
        lf_result_warn(&remarks, "%s", why_not.message);
    lf_report_open(data, NULL, '{');
    lf_report_add_text(data, "name", metric->name);
    lf_report_add_number(data, "is_higher_better", metric->is_higher_better);
    lf_report_add_texts(data, "warnings", remarks.warnings.items, remarks.warnings.count);
    lf_report_open(data, "apps", '[');
    const bool done = query && (!has_values || add_apps(data, query, request, error));
    lf_report_close(data, ']');
    lf_report_close(data, '}');
    lf_result_free(&remarks);
    lf_contents_close(&contents);
    return done;
}

bool lf_report_add_metrics(lf_report_data *data, const lf_query *query,
                           const lf_report_request *request, lf_error *error)
{
    const lf_job_requests *job = lf_read_requests(query->contents, error);
    bool done = job != NULL;
    lf_report_open(data, "metrics", '[');
    for (size_t i = 0; done && i < job->metrics.count; i++)
        done = add_metric(data, query, request, &job->metrics.items[i], error);
    lf_report_close(data, ']');
    return done;
}
