#include "query/answer/titles.h"
#include "query/questions/questions.h"

enum { NAME = LF_CONFIG_FIELDS, EXPORT, WORKERS, TOTAL, PROFILED, LISTED, ROWS, NOTE, FIELD_COUNT };

static const lf_field fields[FIELD_COUNT] = {
    [NAME] = {.name = "name"},
    [EXPORT] = {.name = "export", .spare = 3},
    [WORKERS] = {.name = "workers", .style = LF_STYLE_COUNT},
    [TOTAL] = {.name = "total_time_s", .heading = "total (s)", .style = LF_STYLE_HUNDREDTHS},
    [PROFILED] = {.name = "profiled_time_s",
                  .heading = "profiled (s)",
                  .style = LF_STYLE_HUNDREDTHS},
    [LISTED] = {"listed_coverage_pct", "in loops (%)", LF_STYLE_TENTHS, .spare = 1},
    [ROWS] = {"observation_count", "loops", LF_STYLE_COUNT, .spare = 5},
    [NOTE] = {.heading = "counts"}};

static bool field_varies(const lf_result *result, int field)
{
    for (size_t row = 1; row < result->rows; row++)
        if (!lf_same(lf_result_row(result, row)[field].text, lf_result_row(result, 0)[field].text))
            return true;
    return false;
}

static void show_if_varies(lf_result *result, int field)
{
    if (field_varies(result, field))
        lf_section_show(result, field);
}

static bool has_superseded(const lf_exports *exports)
{
    return exports->rows && memchr(exports->superseded, 1, exports->rows);
}

static const char *how_it_counts(const lf_answer *answer, int32_t run)
{
    const lf_runs *runs = &answer->catalog->runs;
    const lf_exports *exports = &answer->catalog->exports;
    if (exports->superseded[runs->export[run]] > 0)
        return "no: superseded";
    if (runs->copy_of[run] < 0)
        return "yes";
    int32_t original = runs->config[runs->copy_of[run]];
    return LF_JOIN(answer->arena, "no: copy of a run of ", answer->catalog->configs.name[original]);
}

/* Shows people the figures, and the fields that tell the runs apart. */
static void show_run_fields(const lf_answer *answer, size_t labels)
{
    static const int figures[] = {WORKERS, TOTAL, PROFILED, LISTED, ROWS};
    lf_result *result = answer->result;
    const lf_section *section = result->sections.items;
    lf_section_show(result, LF_FIELD_APP);
    /* Different apps seldom have the same labels, so with several, show the config's name
     * instead. */
    if (answer->query->app_count > 1)
        lf_section_show(result, LF_FIELD_CONFIG);
    for (size_t i = 0; i < labels; i++)
        if (answer->query->app_count == 1 || lf_same(answer->keyed[i].key, "repeat"))
            show_if_varies(result, answer->keyed[i].field);
    if (answer->query->app_count == 1)
        show_if_varies(result, NAME);
    if (section->fields.count == 1)
        lf_section_show(result, LF_FIELD_CONFIG);
    for (size_t i = 0; i < LF_COUNT(figures); i++)
        if (!answer->query->has_only_regions || (figures[i] != LISTED && figures[i] != ROWS))
            lf_section_show(result, figures[i]);
    for (size_t i = labels; i < answer->keyed_count; i++)
        if (lf_same(answer->keyed[i].key, "date") || lf_same(answer->keyed[i].key, "host")) {
            result->fields.items[answer->keyed[i].field].spare =
                lf_same(answer->keyed[i].key, "date") ? 2 : 4;
            show_if_varies(result, answer->keyed[i].field);
        }
    show_if_varies(result, EXPORT);
    if (answer->catalog->has_copies || has_superseded(&answer->catalog->exports))
        lf_section_show(result, NOTE);
}

static void add_metric_fields(lf_answer *answer)
{
    for (int c = 0; c < lf_metrics_schema.column_count; c++) {
        const char *name = lf_metrics_schema.columns[c].name;
        (void)lf_answer_add_field(
            answer, (lf_field){.name = name, .style = LF_STYLE_HUNDREDTHS, .single = true});
    }
}

lf_answer_status lf_ask_runs(const lf_query *query, lf_result *result, lf_error *error)
{
    enum { ROWS_SHOWN = 40 };
    lf_answer answer = lf_answer_start(query, result, error);
    const lf_runs *runs = &query->catalog.runs;
    if (!lf_answer_add_fields(&answer, LF_CONFIG_FIELDS, fields, FIELD_COUNT))
        return lf_answer_finish(&answer, false);
    const char *const *repeats = lf_keyed_column(&query->catalog.labels, "repeat");
    if (repeats)
        lf_answer_add_key(&answer, "repeat", repeats);
    size_t labels = answer.keyed_count;
    lf_answer_add_keyed(&answer, &query->catalog.facts, "fact_", true);
    size_t metrics = result->fields.count;
    add_metric_fields(&answer);
    lf_section_begin(result, (const int[]){LF_NO_FIELD}, "%s", "");
    for (size_t i = 0; i < runs->rows; i++) {
        int32_t run = query->contents->run_order[i];
        if (!query->run_chosen[run])
            continue;
        lf_cell *row = lf_add_config_row(&answer, runs->config[run]);
        lf_put_keyed(&answer, row, run);
        row[NAME].text = runs->name[run];
        row[EXPORT].text = query->catalog.exports.path[runs->export[run]];
        row[WORKERS].number = lf_count_cell(runs->workers[run]);
        row[TOTAL].number = runs->total_time_s[run];
        row[PROFILED].number = runs->profiled_time_s[run];
        row[LISTED].number = runs->listed_coverage_pct[run];
        row[ROWS].number = runs->observation_count[run];
        row[NOTE].text = how_it_counts(&answer, run);
        for (int c = 0; c < lf_metrics_schema.column_count; c++)
            row[metrics + (size_t)c].number = lf_run_metric(&query->catalog, run, c);
    }
    show_run_fields(&answer, labels);
    lf_section_end(result, LF_NO_FIELD, ROWS_SHOWN);
    const lf_app *app = query->apps;
    if (query->app_count == 1 && app->config_count == 1 && app->run_count > 1)
        lf_section_note(result, "%s.", lf_whole_run(&answer, app->configs[0]));
    return LF_ANSWERED;
}
