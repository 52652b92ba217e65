/* `info`: what a store holds, and what it rejected. */
#include "query/answer/answer.h"
#include "query/answer/caveats.h"
#include "query/answer/titles.h"
#include "query/questions/questions.h"
#include "study/copies.h"
#include "study/factors.h"

enum {
    APP,
    RUNS,
    CONFIGS,
    LOOPS,
    OBSERVATIONS,
    SERIES,
    COMPARISONS,
    KEY,
    VALUES,
    COHORTS,
    INFO_FIELDS
};

static const lf_field info_fields[INFO_FIELDS] = {
    [APP] = {.name = "app"},
    [RUNS] = {.name = "run_count", .heading = "runs", .style = LF_STYLE_COUNT},
    [CONFIGS] = {.name = "config_count", .heading = "configs", .style = LF_STYLE_COUNT},
    [LOOPS] = {.name = "loop_count", .heading = "loops", .style = LF_STYLE_COUNT},
    [OBSERVATIONS] = {"observation_count", "loop timings", LF_STYLE_COUNT, .spare = 1},
    [SERIES] = {.name = "series_count", .heading = "series", .style = LF_STYLE_COUNT},
    [COMPARISONS] = {.name = "comparison_count", .heading = "comparisons", .style = LF_STYLE_COUNT},
    [COHORTS] = {.name = "cohort_count", .heading = "comparable groups", .style = LF_STYLE_COUNT},
    [KEY] = {.heading = "key"},
    [VALUES] = {.heading = "values", .style = LF_STYLE_PROSE}};

static size_t count_exports(const lf_exports *exports, lf_export_status status)
{
    size_t count = 0;
    for (size_t i = 0; i < exports->rows; i++)
        count += exports->status[i] == (int8_t)status;
    return count;
}

static double count_texts(const char *const *texts, size_t count, const char *wanted)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += lf_same(texts[i], wanted);
    return (double)found;
}

static lf_classes cohorts_of(const lf_answer *answer, const lf_app *app)
{
    return lf_list_classes(answer->catalog, &(lf_keys){0}, lf_cohorts_of(answer->catalog),
                           app->configs, app->config_count, answer->arena);
}

static void add_app(const lf_answer *answer, const lf_app *app, const lf_series *series,
                    const lf_comparisons *comparisons)
{
    const lf_catalog *catalog = answer->catalog;
    lf_cell *row = lf_section_add_row(answer->result);
    row[APP].text = app->name;
    row[RUNS].number = (double)app->run_count;
    row[CONFIGS].number = (double)app->config_count;
    row[COHORTS].number = (double)cohorts_of(answer, app).count;
    row[LOOPS].number = row[OBSERVATIONS].number = 0;
    for (int32_t loop = app->application; loop < app->part_end; loop++)
        row[LOOPS].number += catalog->loops.kind[loop] == LF_LOOP;
    for (size_t i = 0; i < app->config_count; i++)
        for (int32_t r = 0; r < catalog->configs.run_count[app->configs[i]]; r++)
            row[OBSERVATIONS].number +=
                catalog->runs.observation_count[lf_config_runs(catalog, app->configs[i])[r]];
    row[SERIES].number = count_texts(series->app, series->rows, app->name);
    row[COMPARISONS].number = count_texts(comparisons->app, comparisons->rows, app->name);
}

/* As many of the values as make a short line. */
static const char *some_values(const lf_answer *answer, const lf_texts *values)
{
    enum { BYTES = 72 };
    if (!lf_result_is_summary(answer->result))
        return lf_list(answer->arena, values->items, values->count, SIZE_MAX);
    size_t most = 0;
    for (size_t size = 0; most < values->count && size + strlen(values->items[most]) <= BYTES;
         most++)
        size += strlen(values->items[most]) + 2;
    if (most >= 2 || most == values->count)
        return lf_list(answer->arena, values->items, values->count, most);
    if (values->count == 1 && strlen(values->items[0]) <= 4 * BYTES)
        return values->items[0];
    return LF_JOIN(answer->arena, lf_counted(answer->arena, values->count, "long value"),
                   "; see --top 0");
}

static void add_keys(const lf_answer *answer, const lf_keyed *keyed, const char *title)
{
    bool begun = false;
    for (size_t k = 0; k < keyed->count; k++) {
        lf_texts values =
            lf_distinct_values(answer->catalog, keyed->values[k], answer->query->run_chosen);
        if (values.count && !lf_same(keyed->keys[k], "app")) {
            if (!begun)
                lf_section_begin(answer->result, (const int[]){KEY, VALUES, LF_NO_FIELD}, "%s",
                                 title);
            begun = true;
            lf_cell *row = lf_section_add_row(answer->result);
            row[KEY].text = keyed->keys[k];
            row[VALUES].text = some_values(answer, &values);
        }
        free(values.items);
    }
}

static void add_line(const lf_answer *answer, const char *key, const char *text)
{
    lf_cell *row = lf_section_add_row(answer->result);
    row[KEY].text = key;
    row[VALUES].text = text;
}

static void add_cohort(const lf_answer *answer, lf_class members)
{
    const lf_catalog *catalog = answer->catalog;
    members.count = lf_keep_one_copy(catalog, members.configs, members.count, NULL);
    const lf_cohort *cohort = lf_cohort_in(lf_cohorts_of(catalog), *members.configs);
    size_t runs = 0;
    for (size_t i = 0; i < members.count; i++) {
        runs += (size_t)catalog->configs.run_count[members.configs[i]];
        lf_warn_about_config(answer, members.configs[i]);
    }
    lf_section_begin(answer->result, (const int[]){KEY, VALUES, LF_NO_FIELD}, "%s: %s in %s",
                     lf_title(answer, cohort->app, cohort->title),
                     lf_counted(answer->arena, runs, "run"),
                     lf_counted(answer->arena, members.count, "config"));
    lf_section_latest(answer->result)->has_no_headings = true;
    const char *work = lf_describe_work(cohort, answer->arena);
    add_line(answer, "machine", *cohort->values[LF_CPU] ? cohort->values[LF_CPU] : "not stated");
    add_line(answer, "work", *work ? work : "not stated");
    const lf_factors factors =
        lf_find_factors(catalog, members.configs, members.count, answer->arena);
    for (const lf_factor *it = factors.items; it < factors.items + factors.count; it++)
        add_line(answer, LF_JOIN(answer->arena, "varies in ", it->key),
                 some_values(answer, &(lf_texts){it->levels, it->count, 0}));
}

static void add_cohorts(const lf_answer *answer)
{
    enum { COHORTS_SHOWN = 12 };
    size_t count = 0, most = lf_result_limit(answer->result, COHORTS_SHOWN);
    for (const lf_app *app = answer->query->apps;
         app < answer->query->apps + answer->query->app_count; app++) {
        const lf_classes cohorts = cohorts_of(answer, app);
        for (size_t i = 0; i < cohorts.count; i++)
            if (count++ < most)
                add_cohort(answer, cohorts.items[i]);
    }
    if (count > most)
        lf_section_note(answer->result, "... %s; --top 0 shows all",
                        lf_counted(answer->arena, count - most, "more group"));
}

static void note_exports(const lf_answer *answer)
{
    const lf_exports *exports = &answer->catalog->exports;
    size_t rejected = count_exports(exports, LF_EXPORT_REJECTED);
    size_t duplicates = count_exports(exports, LF_EXPORT_DUPLICATE);
    if (rejected)
        lf_section_note(answer->result, "Rejected: %s; --rejected says why.",
                        lf_counted(answer->arena, rejected, "export"));
    const lf_configs *configs = &answer->query->stored->configs;
    size_t excluded = 0;
    for (int32_t config = 0; (size_t)config < configs->rows; config++)
        if (lf_is_excluded(answer->query->stored, config))
            excluded += (size_t)configs->run_count[config];
    if (excluded)
        lf_section_note(answer->result,
                        "Superseded, or copies of other repeats, and so not counted: %s.",
                        lf_counted(answer->arena, excluded, "run"));
    const lf_runs *runs = &answer->query->stored->runs;
    size_t copies = 0;
    for (size_t run = 0; run < runs->rows; run++)
        copies +=
            runs->copy_of[run] >= 0 && !lf_is_excluded(answer->query->stored, runs->config[run]);
    if (copies)
        lf_section_note(answer->result, "Copies of other runs, which count once: %s.",
                        lf_counted(answer->arena, copies, "run"));
    if (duplicates)
        lf_section_note(answer->result, "Left out as duplicates: %s.",
                        lf_counted(answer->arena, duplicates, "export"));
}

lf_answer_status lf_ask_info(const lf_query *query, lf_result *result, lf_error *error)
{
    enum { APPS_SHOWN = 40 };
    static const int with_loops[] = {APP,          COHORTS, RUNS,        CONFIGS,    LOOPS,
                                     OBSERVATIONS, SERIES,  COMPARISONS, LF_NO_FIELD};
    static const int without[] = {APP, COHORTS, RUNS, CONFIGS, SERIES, COMPARISONS, LF_NO_FIELD};
    const int *shown = query->has_only_regions ? without : with_loops;
    lf_answer answer = lf_answer_start(query, result, error);
    lf_series series = LF_EMPTY(series);
    lf_comparisons comparisons = LF_EMPTY(comparisons);
    const char *version;
    bool read = lf_store_setting(query->contents->store, "version", &version, error) &&
                lf_store_read_all(query->contents->store, &series.table, error) &&
                lf_store_read_all(query->contents->store, &comparisons.table, error);
    if (read) {
        lf_result_add_fields(result, info_fields, INFO_FIELDS);
        if (result->view.for_people)
            add_cohorts(&answer);
        lf_section_begin(result, shown, "%s: %s from %s (format %d, loopfold %s)",
                         query->contents->path,
                         lf_counted(answer.arena, query->stored->runs.rows, "run"),
                         lf_counted(answer.arena,
                                    count_exports(&query->stored->exports, LF_EXPORT_OK), "export"),
                         lf_store_format(query->contents->store), version);
        for (size_t i = 0; i < query->app_count; i++)
            add_app(&answer, &query->apps[i], &series, &comparisons);
        lf_section_end(result, LF_NO_FIELD, APPS_SHOWN);
        note_exports(&answer);
    }
    if (read && result->view.for_people) {
        add_keys(&answer, &query->stored->labels, "Labels");
        add_keys(&answer, &query->stored->facts, "Facts");
    }
    lf_table_free(&series.table);
    lf_table_free(&comparisons.table);
    return lf_answer_finish(&answer, read);
}

lf_answer_status lf_ask_rejected(const lf_query *query, lf_result *result, lf_error *error)
{
    enum { PATH, STATUS, MESSAGE, FIELD_COUNT, ROWS_SHOWN = 40 };
    static const lf_field fields[FIELD_COUNT] = {
        [PATH] = {.name = "path"},
        [STATUS] = {.name = "status"},
        [MESSAGE] = {.name = "message", .style = LF_STYLE_PROSE}};
    const lf_exports *exports = &query->stored->exports;
    (void)error;
    lf_result_add_fields(result, fields, FIELD_COUNT);
    bool named = true;
    for (size_t i = 0; i < exports->rows; i++)
        named = named && (exports->status[i] != LF_EXPORT_REJECTED ||
                          strstr(exports->message[i], exports->path[i]));
    lf_section_begin(result, (const int[]){named ? MESSAGE : PATH, MESSAGE, LF_NO_FIELD},
                     "%s: %zu of %s rejected", query->contents->path,
                     count_exports(exports, LF_EXPORT_REJECTED),
                     lf_counted(&result->arena, exports->rows, "export"));
    for (size_t i = 0; i < exports->rows; i++) {
        if (exports->status[i] != LF_EXPORT_REJECTED)
            continue;
        lf_cell *row = lf_section_add_row(result);
        row[PATH].text = exports->path[i];
        row[STATUS].text = lf_enum_member("export_status", exports->status[i]);
        row[MESSAGE].text = exports->message[i];
    }
    lf_section_end(result, LF_NO_FIELD, ROWS_SHOWN);
    return LF_ANSWERED;
}
