#include "analyze/advice.h"
#include "base/intern.h"
#include "query/answer/answer.h"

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
    RIVALS,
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
    [RIVALS] = {.heading = "best of", .style = LF_STYLE_COUNT, .spare = 3}};

enum { ROWS_SHOWN = 15, ROWS_SHOWN_OF_SEVERAL_APPS = 5 };

typedef struct {
    int32_t config, workers;
    lf_summary whole;
    size_t rivals; /* if it is the fastest with its workers, how many have as many; else 0 */
} entry;

typedef struct {
    const lf_answer *answer;
    const lf_app *app;
    lf_clock clock;
    entry *entries;
} standings;

static int fastest_first(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = LF_ORDER(!a->whole.n, !b->whole.n);
    if (!order)
        order = LF_ORDER(a->whole.median, b->whole.median);
    return order ? order : LF_ORDER(a->config, b->config);
}

static int by_workers(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return a->workers != b->workers ? LF_ORDER(a->workers, b->workers) : fastest_first(a, b);
}

/* Returns how many worker counts there are. */
static size_t find_best_layouts(entry *entries, size_t count)
{
    size_t counts = 0;
    lf_sort(entries, count, sizeof *entries, by_workers);
    for (size_t i = 0, best = 0; i < count; i++) {
        if (entries[i].workers != entries[best].workers)
            best = i;
        counts += best == i;
        entries[best].rivals++;
    }
    return counts;
}

static lf_cell *add_entry(const standings *table, const entry *it)
{
    lf_cell *row = lf_add_config_row(table->answer, it->config);
    row[WORKERS].number = lf_count_cell(it->workers);
    row[N].number = it->whole.n;
    row[TIME].number = it->whole.median;
    row[MIN].number = it->whole.min;
    row[MAX].number = it->whole.max;
    row[SPREAD].number = lf_spread_pct(it->whole.mean, it->whole.stddev);
    row[CLOCK].text = lf_clock_name(table->clock);
    row[BEST_LAYOUT].number = it->rivals && it->whole.n;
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
                     by ? by : "", lf_clock_title(table->clock));
    show_keys(table, keys);
    for (size_t i = 0; i < LF_COUNT(figures); i++)
        lf_section_show(answer->result, figures[i]);
    if (app->run_count > app->config_count)
        lf_section_show(answer->result, N);
    lf_interner seen = {0};
    size_t rank = 0;
    for (const entry *it = table->entries; it < table->entries + app->config_count; it++) {
        if (is_beaten(table, keys, it->config, &seen))
            continue;
        lf_cell *row = add_entry(table, it);
        row[RANK].number = it->whole.n ? (double)++rank : NAN;
        if (app->config_count > 1)
            row[BEHIND].number = lf_change_pct(table->entries->whole.median, it->whole.median);
    }
    lf_interner_free(&seen);
    lf_section_end(answer->result, LF_NO_FIELD,
                   answer->query->app_count > 1 ? ROWS_SHOWN_OF_SEVERAL_APPS : ROWS_SHOWN);
}

static void add_layouts(const standings *table)
{
    static const int shown[] = {WORKERS, LF_FIELD_CONFIG, TIME, SPREAD, RIVALS, LF_NO_FIELD};
    lf_result *result = table->answer->result;
    lf_sort(table->entries, table->app->config_count, sizeof(entry), by_workers);
    lf_section_begin(result, shown, "%s: the best for each number of workers", table->app->name);
    for (const entry *it = table->entries; it < table->entries + table->app->config_count; it++)
        if (it->rivals)
            add_entry(table, it)[RIVALS].number = (double)it->rivals;
    lf_section_end(result, LF_NO_FIELD, LF_UNCUT);
}

static void add_app(const lf_answer *answer, const lf_app *app, const char *by, const lf_keys *keys)
{
    const lf_catalog *catalog = answer->catalog;
    standings table = {answer, app, lf_choose_clock(catalog, app->configs, app->config_count),
                       lf_alloc(app->config_count, sizeof(entry))};
    bool weak = false;
    for (size_t i = 0; i < app->config_count; i++) {
        lf_profile profile = lf_profile_of(catalog, app->configs[i]);
        table.entries[i] = (entry){profile.config, profile.workers, profile.whole[table.clock], 0};
        weak |=
            catalog->exports.weak[catalog->runs.export[*lf_config_runs(catalog, profile.config)]] >
            0;
    }
    size_t counts = find_best_layouts(table.entries, app->config_count);
    lf_sort(table.entries, app->config_count, sizeof(entry), fastest_first);
    add_ranking(&table, by, keys);
    if (answer->result->view.for_people && !by && counts > 1 && counts < app->config_count &&
        (answer->query->app_count == 1 || !lf_result_is_summary(answer->result)))
        add_layouts(&table);
    if (weak && counts > 1)
        lf_result_warn(answer->result,
                       "%s is scaled weakly: its configs do different amounts of work", app->name);
    free(table.entries);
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
    for (size_t i = 0; done && i < answer.query->app_count; i++)
        add_app(&answer, &answer.query->apps[i], by, &keys);
    return lf_answer_finish(&answer, done);
}
