#include "base/intern.h"
#include "query/answer/answer.h"
#include "query/answer/caveats.h"
#include "query/questions/questions.h"

#include <math.h>

enum {
    RANK = LF_CONFIG_FIELDS,
    WORKERS,
    N,
    TIME,
    MIN,
    MAX,
    SPREAD,
    BEHIND,
    CLOCK,
    BEST_LAYOUT,
    LAYOUTS,
    FIELD_COUNT
};

static const lf_field fields[FIELD_COUNT] = {
    [RANK] = {.name = "rank", .style = LF_STYLE_COUNT},
    [WORKERS] = {.name = "workers", .style = LF_STYLE_COUNT},
    [N] = {.name = "n", .heading = "runs", .style = LF_STYLE_COUNT, .spare = 2},
    [TIME] = {.name = "time_s", .heading = "time (s)", .style = LF_STYLE_HUNDREDTHS},
    [MIN] = {.name = "min_s", .heading = "min (s)", .style = LF_STYLE_HUNDREDTHS},
    [MAX] = {.name = "max_s", .heading = "max (s)", .style = LF_STYLE_HUNDREDTHS},
    [SPREAD] = {"spread_pct", "spread (%)", LF_STYLE_HUNDREDTHS, .spare = 1},
    [BEHIND] = {.name = "behind_pct", .heading = "behind (%)", .style = LF_STYLE_SIGNED_TENTHS},
    [CLOCK] = {.name = "clock"},
    [BEST_LAYOUT] = {.name = "best_layout", .heading = "best layout", .style = LF_STYLE_FLAG},
    [LAYOUTS] = {.heading = "best of", .style = LF_STYLE_COUNT, .spare = 3}};

enum { ROWS_SHOWN = 15, ROWS_SHOWN_OF_SEVERAL_APPS = 5 };

typedef struct {
    const lf_answer *answer;
    const lf_app *app;
    lf_ranking ranking;
    int32_t fastest;
    lf_conditions varied; /* by --by */
} standings;

static lf_cell *add_standing(const standings *table, const lf_standing *it)
{
    lf_summary whole =
        lf_profile_of(table->answer->catalog, it->config).whole[table->ranking.clock];
    lf_cell *row = lf_add_config_row(table->answer, it->config);
    row[WORKERS].number = lf_count_cell(it->workers);
    row[N].number = whole.n;
    row[TIME].number = whole.median;
    row[MIN].number = whole.min;
    row[MAX].number = whole.max;
    row[SPREAD].number = lf_spread_pct(whole.mean, whole.stddev);
    row[CLOCK].text = lf_clock_name(table->ranking.clock);
    row[BEST_LAYOUT].number = it->layouts && whole.n;
    const lf_catalog *catalog = table->answer->catalog;
    const lf_caveat caveat =
        lf_find_caveat(catalog, table->fastest, it->config,
                       table->varied | lf_varied_in_ranking(catalog, table->fastest, it->config));
    lf_put_caveat(table->answer, row, &caveat);
    return row;
}

/* Whether a faster config had the same values. */
static bool is_beaten(const standings *table, const lf_keys *keys, int32_t config,
                      lf_interner *seen)
{
    lf_buffer values = {0};
    for (size_t i = 0; i < keys->count; i++)
        lf_pack_text(&values, lf_config_value(table->answer->catalog, keys->columns[i], config));
    size_t known = seen->keys.count;
    bool beaten = keys->count && (size_t)lf_intern(seen, lf_buffer_span(&values)) < known;
    lf_buffer_free(&values);
    return beaten;
}

static void show_keys(const standings *table, const lf_keys *keys)
{
    const lf_answer *answer = table->answer;
    for (size_t i = 0; i < keys->count; i++)
        lf_section_show(answer->result, lf_key_field(answer, keys->keys[i], keys->columns[i]));
}

static void add_ranking(const standings *table, const char *by, const lf_keys *keys)
{
    static const int figures[] = {LF_FIELD_CONFIG, WORKERS, TIME, SPREAD, BEHIND};
    const lf_answer *answer = table->answer;
    const lf_app *app = table->app;
    lf_section_begin(answer->result, (const int[]){RANK, LF_NO_FIELD}, "%s: %s%s, by %s", app->name,
                     by ? "the best config for each "
                        : lf_counted(answer->arena, app->config_count, "config"),
                     by ? by : "", lf_clock_title(table->ranking.clock));
    show_keys(table, keys);
    for (size_t i = 0; i < LF_COUNT(figures); i++)
        lf_section_show(answer->result, figures[i]);
    if (app->run_count > app->config_count)
        lf_section_show(answer->result, N);
    lf_section_show(answer->result, answer->differs_field);
    lf_interner seen = {0};
    size_t rank = 0;
    for (const lf_standing *it = table->ranking.standings;
         it < table->ranking.standings + app->config_count; it++) {
        if (is_beaten(table, keys, it->config, &seen))
            continue;
        lf_cell *row = add_standing(table, it);
        row[RANK].number = isnan(it->time_s) ? NAN : (double)++rank;
        if (app->config_count > 1)
            row[BEHIND].number = lf_change_pct(table->ranking.standings->time_s, it->time_s);
    }
    lf_interner_free(&seen);
    lf_section_end(answer->result, LF_NO_FIELD,
                   answer->query->app_count > 1 ? ROWS_SHOWN_OF_SEVERAL_APPS : ROWS_SHOWN);
    lf_note_caveats(answer, "the fastest");
}

static void add_layouts(const standings *table)
{
    const int shown[] = {
        WORKERS, LF_FIELD_CONFIG, TIME, SPREAD, LAYOUTS, table->answer->differs_field, LF_NO_FIELD};
    lf_result *result = table->answer->result;
    lf_sort(table->ranking.standings, table->app->config_count, sizeof(lf_standing),
            lf_standings_by_workers);
    lf_section_begin(result, shown, "%s: the best for each number of workers", table->app->name);
    for (const lf_standing *it = table->ranking.standings;
         it < table->ranking.standings + table->app->config_count; it++)
        if (it->layouts)
            add_standing(table, it)[LAYOUTS].number = (double)it->layouts;
    lf_section_end(result, LF_NO_FIELD, LF_UNCUT);
}

static void add_app(const lf_answer *answer, const lf_app *app, const char *by, const lf_keys *keys)
{
    const lf_catalog *catalog = answer->catalog;
    const lf_ranking ranking =
        lf_rank_configs(catalog, app->configs, app->config_count, answer->arena);
    const standings table = {answer, app, ranking, ranking.standings->config,
                             lf_varied_along(by ? by : "")};
    for (size_t i = 0; i < app->config_count; i++)
        lf_warn_of_unlike_repeats(answer, app->configs[i]);
    size_t counts = table.ranking.worker_counts;
    bool weak = false;
    for (size_t i = 0; i < app->config_count; i++)
        weak |=
            catalog->exports.weak[catalog->runs.export[*lf_config_runs(catalog, app->configs[i])]] >
            0;
    add_ranking(&table, by, keys);
    if (answer->result->view.for_people && !by && counts > 1 && counts < app->config_count &&
        (answer->query->app_count == 1 || !lf_result_is_summary(answer->result)))
        add_layouts(&table);
    if (weak && counts > 1)
        lf_result_warn(answer->result,
                       "%s is scaled weakly: its configs do different amounts of work", app->name);
}

lf_answer_status lf_ask_best(const lf_query *query, const char *by, lf_result *result,
                             lf_error *error)
{
    lf_keys keys = {0};
    if (by && !lf_parse_keys(query->stored, by, &result->arena, &keys, error))
        return LF_QUESTION_FAILED;
    lf_answer answer =
        lf_answer_start(by ? lf_query_split(query, &keys, &result->arena) : query, result, error);
    bool done = lf_answer_add_fields(&answer, LF_CONFIG_FIELDS, fields, FIELD_COUNT);
    for (size_t i = 0; done && i < keys.count; i++)
        lf_answer_add_key(&answer, keys.keys[i], keys.columns[i]);
    lf_answer_add_differs(&answer);
    for (size_t i = 0; done && i < answer.query->app_count; i++)
        add_app(&answer, &answer.query->apps[i], by, &keys);
    return lf_answer_finish(&answer, done);
}
