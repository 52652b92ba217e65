#include "query/measure.h"

#include "analyze/findings/metrics.h"

#include <math.h>

static bool choose_metric(lf_contents *contents, const char *name, lf_error *error)
{
    const lf_job_requests *job = lf_read_requests(contents, error);
    if (!job)
        return false;
    const lf_job_metric *own = lf_find_job_metric(&job->metrics, name);
    const int column = lf_schema_find(&lf_metrics_schema, name);
    if (own || column >= 0) {
        contents->measure =
            (lf_measure){name, own ? own->is_higher_better : lf_is_higher_better(column), 1};
        return true;
    }
    lf_texts names = {0};
    for (size_t i = 0; i < job->metrics.count; i++)
        LF_PUSH(names, job->metrics.items[i].name);
    for (int c = 0; c < lf_metrics_schema.column_count; c++)
        LF_PUSH(names, lf_metrics_schema.columns[c].name);
    lf_unknown(error, "metric", name, names.items, names.count);
    free(names.items);
    return false;
}

/* NaN unless the run has a value above 0, as only those have ratios. */
static double value_of(const lf_catalog *catalog, const char *name, size_t run)
{
    const int column = lf_schema_find(&lf_metrics_schema, name);
    const char *const *facts = column < 0 ? lf_keyed_column(&catalog->facts, name) : NULL;
    double value =
        column < 0 ? NAN : lf_printed((float)lf_run_metric(catalog, (int32_t)run, column));
    if (facts && !lf_to_number(facts[run], &value))
        return NAN;
    return value > 0 ? value : NAN;
}

/* Says for each run whether its number was taken with another pattern than the job has now. That is
 * so where the pattern has changed and the output is gone. NULL after a failure. */
static const bool *find_stale(lf_contents *contents, const char *name, lf_error *error)
{
    const lf_runs *runs = &contents->catalog.runs;
    const lf_job_metric *own = lf_find_job_metric(&contents->requests->metrics, name);
    bool *is_stale = lf_arena_alloc(&contents->arena, runs->rows, sizeof *is_stale);
    lf_freshness freshness = LF_EMPTY(freshness);
    const bool read =
        !own || lf_store_read(contents->store, &freshness.table, LF_BIT(freshness, patterns), 0,
                              contents->catalog.exports.rows, error);
    for (size_t run = 0; own && read && run < runs->rows; run++)
        is_stale[run] = !strstr(freshness.patterns[runs->export[run]], own->hash);
    lf_table_free(&freshness.table);
    return read ? is_stale : NULL;
}

bool lf_measure_by(const lf_query *query, const char *metric, lf_result *result, lf_error *error)
{
    enum { LEAST_COST_BITS = 30, NAMED = 3 };
    lf_contents *contents = query->contents;
    const bool *is_stale =
        choose_metric(contents, metric, error) ? find_stale(contents, metric, error) : NULL;
    if (!is_stale)
        return false;
    const lf_catalog *catalog = &contents->catalog;
    const lf_runs *runs = &catalog->runs;
    lf_texts lacking = {0};
    double least = INFINITY;
    for (size_t run = 0; run < runs->rows; run++) {
        const double value = is_stale[run] ? NAN : value_of(catalog, metric, run);
        runs->total_time_s[run] = contents->measure.is_higher_better ? 1 / value : value;
        if (query->run_chosen[run])
            least = fmin(least, runs->total_time_s[run]);
        if (query->run_chosen[run] && isnan(value))
            LF_PUSH(lacking, catalog->exports.path[runs->export[run]]);
    }
    const size_t lacking_runs = lacking.count;
    lf_keep_distinct(&lacking);
    if (lacking_runs && isfinite(least))
        lf_result_warn(result, "%s gave no %s above 0%s, in %s",
                       lf_counted(&result->arena, lacking_runs, "run"), metric,
                       lf_schema_find(&lf_metrics_schema, metric) < 0 ? " by the present pattern"
                                                                      : "",
                       lf_list(&result->arena, lacking.items, lacking.count, NAMED));
    free(lacking.items);
    if (!isfinite(least))
        return LF_FAIL(error, "no chosen run gives a %s above 0", metric);
    /* A power of two, so that the values come back exactly. */
    contents->measure.scale = ldexp(1, LEAST_COST_BITS - ilogb(least));
    for (size_t run = 0; run < runs->rows; run++) {
        runs->profiled_time_s[run] = runs->total_time_s[run] *= contents->measure.scale;
        runs->active_time_s[run] = runs->listed_coverage_pct[run] = NAN;
    }
    return true;
}

const char *lf_advice_on_lacking_values(const lf_query *query, lf_arena *arena)
{
    const char *name = query->contents->measure.name;
    return lf_arena_format(arena,
                           "some of the runs have no %s above 0. Run them again, or leave them out "
                           "with --where '%s>0'.",
                           name, name);
}

const char *lf_measure_title(const lf_query *query, lf_clock clock)
{
    return lf_is_by_metric(query) ? query->contents->measure.name : lf_clock_title(clock);
}

static double value_of_cost(const lf_measure *measure, double cost)
{
    return measure->is_higher_better ? measure->scale / cost : cost / measure->scale;
}

const char *lf_measure_text(const lf_query *query, double time_s, lf_result *result)
{
    return lf_is_by_metric(query)
               ? lf_arena_format(&result->arena, "%.6g",
                                 value_of_cost(&query->contents->measure, time_s))
               : lf_seconds(result, time_s);
}

static void rename_field(lf_field *field, const lf_measure *measure, lf_arena *arena)
{
    static const char *const names[][2] = {{"time_s", "value"},  {"base_time_s", "base_value"},
                                           {"delta_s", "delta"}, {"level_s", "level"},
                                           {"min_s", "min"},     {"max_s", "max"}};
    for (size_t i = 0; field->name && i < LF_COUNT(names); i++)
        if (lf_same(field->name, names[i][0]))
            field->name = names[i][1];
    if (lf_same(field->heading, "time (s)"))
        field->heading = measure->name;
    else if (lf_ends_with(field->heading, " (s)"))
        field->heading = lf_arena_span(
            arena, (lf_span){field->heading, strlen(field->heading) - strlen(" (s)")});
}

/* The field of that name if it holds numbers, as a label's does not; else -1. */
static int number_field(const lf_result *result, const char *name)
{
    const int field = lf_result_find(result, name);
    return field >= 0 && lf_is_numeric(result->fields.items[field].style) ? field : -1;
}

/* Where higher is better, a change of cost becomes the change of the value, and the least cost is
 * the greatest value. How far a config is behind stays positive. */
static void turn_round(const lf_result *result, lf_cell *row)
{
    static const char *const changes[] = {"change_pct", "since_first_pct", "step_pct",
                                          "behind_pct"};
    for (size_t i = 0; i < LF_COUNT(changes); i++) {
        const int field = number_field(result, changes[i]);
        const double sign = lf_same(changes[i], "behind_pct") ? 1 : -1;
        if (field >= 0) /* the 0 turns -0 into 0 */
            row[field].number = sign * 100 * row[field].number / (100 + row[field].number) + 0;
    }
    const int least = number_field(result, "min"), most = number_field(result, "max");
    if (least >= 0 && most >= 0) {
        const lf_cell other = row[least];
        row[least] = row[most];
        row[most] = other;
    }
}

void lf_restate_in_metric(const lf_query *query, lf_result *result)
{
    const lf_measure *measure = &query->contents->measure;
    for (size_t f = 0; f < result->fields.count; f++) {
        lf_field *field = &result->fields.items[f];
        if (!field->is_time)
            continue;
        rename_field(field, measure, &result->arena);
        for (size_t row = 0; row < result->rows; row++) {
            double *cell = &lf_result_row(result, row)[f].number;
            *cell = value_of_cost(measure, *cell);
            if (field->style == LF_STYLE_HUNDREDTHS && *cell < 1)
                field->style = LF_STYLE_DIGITS;
        }
    }
    const int clock = lf_result_find(result, "clock"), delta = number_field(result, "delta");
    const int value = number_field(result, "value"), base = number_field(result, "base_value");
    for (size_t r = 0; r < result->rows; r++) {
        lf_cell *row = lf_result_row(result, r);
        if (delta >= 0 && value >= 0 && base >= 0)
            row[delta].number = row[value].number - row[base].number;
        if (measure->is_higher_better)
            turn_round(result, row);
        if (clock >= 0)
            row[clock].text = measure->name;
    }
}
