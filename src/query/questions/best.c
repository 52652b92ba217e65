#include "base/intern.h"
#include "query/answer/answer.h"
#include "query/answer/caveats.h"
#include "query/answer/titles.h"
#include "query/questions/questions.h"
#include "study/copies.h"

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
    [TIME] = {.name = "time_s",
              .heading = "time (s)",
              .style = LF_STYLE_HUNDREDTHS,
              .is_time = true},
    [MIN] = {.name = "min_s", .heading = "min (s)", .style = LF_STYLE_HUNDREDTHS, .is_time = true},
    [MAX] = {.name = "max_s", .heading = "max (s)", .style = LF_STYLE_HUNDREDTHS, .is_time = true},
    [SPREAD] = {"spread_pct", "spread (%)", LF_STYLE_HUNDREDTHS, .spare = 1},
    [BEHIND] = {.name = "behind_pct", .heading = "behind (%)", .style = LF_STYLE_SIGNED_TENTHS},
    [CLOCK] = {.name = "clock"},
    [BEST_LAYOUT] = {.name = "best_layout", .heading = "best layout", .style = LF_STYLE_FLAG},
    [LAYOUTS] = {.heading = "best of", .style = LF_STYLE_COUNT, .spare = 3}};

enum { ROWS_SHOWN = 15, ROWS_SHOWN_OF_SEVERAL_APPS = 5 };

typedef struct {
    lf_answer answer;
    const lf_best_request *request;
    /* The keys of the options. `rows` are those of --by, and `cells` adds that of --columns. */
    lf_keys all, within, rows, cells;
    lf_interner headings; /* of the grid's columns */
    int first_heading;    /* the field of the first of those columns */
    lf_conditions varied; /* what --by and --columns vary on purpose */
    const lf_cohorts *cohorts;
    const char *const *names; /* by config, for the cells */
    lf_conditions unchecked;
    bool has_several; /* an app has several cohorts */
} asking;

/* The configs of a cohort that agree in the keys of --within. */
typedef struct {
    const asking *asked;
    const lf_answer *answer;
    const char *title;
    size_t run_count;
    bool is_one_of_several;
    lf_ranking ranking;
    int32_t fastest;
} standings;

static lf_caveat caveat_of(const standings *table, int32_t config)
{
    const lf_catalog *catalog = table->answer->catalog;
    return lf_find_caveat(catalog, table->fastest, config,
                          table->asked->varied |
                              lf_varied_in_ranking(catalog, table->fastest, config));
}

static lf_cell *add_standing(const standings *table, const lf_standing *it)
{
    lf_summary whole =
        lf_profile_of(table->answer->catalog, it->config).whole[table->ranking.clock];
    lf_cell *row = lf_add_config_row(table->answer, it->config);
    row[LF_FIELD_CONFIG].text = table->asked->names[it->config];
    row[WORKERS].number = lf_count_cell(it->workers);
    row[N].number = whole.n;
    row[TIME].number = whole.median;
    row[MIN].number = whole.min;
    row[MAX].number = whole.max;
    row[SPREAD].number = lf_spread_pct(whole.mean, whole.stddev);
    row[CLOCK].text = lf_clock_name(table->ranking.clock);
    row[BEST_LAYOUT].number = it->layouts && whole.n;
    const lf_caveat caveat = caveat_of(table, it->config);
    lf_put_caveat(table->answer, row, &caveat);
    return row;
}

/* A number for a config's values of the keys. New values get the next number in `seen`. */
static size_t number_of(const lf_catalog *catalog, const lf_keys *keys, int32_t config,
                        lf_interner *seen)
{
    lf_buffer values = {0};
    lf_pack_text(&values, "");
    for (size_t i = 0; i < keys->count; i++)
        lf_pack_text(&values, lf_config_value(catalog, keys->columns[i], config));
    size_t number = (size_t)lf_intern(seen, lf_buffer_span(&values));
    lf_buffer_free(&values);
    return number;
}

/* Whether a config with the same values of the keys is already in `seen`, and so was faster. */
static bool is_beaten(const standings *table, const lf_keys *keys, int32_t config,
                      lf_interner *seen)
{
    size_t known = seen->keys.count;
    return keys->count && number_of(table->answer->catalog, keys, config, seen) < known;
}

static void show_keys(const standings *table, const lf_keys *keys)
{
    const lf_answer *answer = table->answer;
    for (size_t i = 0; i < keys->count; i++)
        lf_section_show(answer->result, lf_key_field(answer, keys->keys[i], keys->columns[i]));
}

/* Among many single runs, one may come first by chance. If some configs were repeated, this names
 * the fastest of those. */
static void note_single_winner(const standings *table)
{
    enum { FEWEST_REPEATS = 3 };
    const lf_answer *answer = table->answer;
    const int32_t *run_counts = answer->catalog->configs.run_count;
    for (size_t i = 1; run_counts[table->fastest] == 1 && i < table->ranking.count; i++) {
        const lf_standing *it = &table->ranking.standings[i];
        if (run_counts[it->config] >= FEWEST_REPEATS && !isnan(it->time_s)) {
            lf_section_note(
                answer->result,
                "The first was run only once, so its lead may be chance. Of the configs "
                "with %d runs or more, the best is %s, %.1f%% behind.",
                FEWEST_REPEATS, table->asked->names[it->config],
                fabs(lf_change_pct(table->ranking.standings->time_s, it->time_s)));
            return;
        }
    }
}

static void add_ranking(const standings *table)
{
    static const int figures[] = {LF_FIELD_CONFIG, WORKERS, TIME, SPREAD, BEHIND};
    const lf_answer *answer = table->answer;
    const lf_keys *keys = &table->asked->cells;
    const char *by = table->asked->request->by;
    lf_section_begin(answer->result, (const int[]){RANK, LF_NO_FIELD}, "%s: %s%s, by %s",
                     table->title,
                     by ? "the best config for each "
                        : lf_counted(answer->arena, table->ranking.count, "config"),
                     by ? by : "", lf_measure_title(table->answer->query, table->ranking.clock));
    show_keys(table, keys);
    for (size_t i = 0; i < LF_COUNT(figures); i++)
        lf_section_show(answer->result, figures[i]);
    if (table->run_count > table->ranking.count)
        lf_section_show(answer->result, N);
    lf_section_show(answer->result, answer->differs_field);
    lf_interner seen = {0};
    size_t rank = 0;
    for (const lf_standing *it = table->ranking.standings;
         it < table->ranking.standings + table->ranking.count; it++) {
        if (is_beaten(table, keys, it->config, &seen))
            continue;
        lf_cell *row = add_standing(table, it);
        row[RANK].number = isnan(it->time_s) ? NAN : (double)++rank;
        if (table->ranking.count > 1)
            row[BEHIND].number = lf_change_pct(table->ranking.standings->time_s, it->time_s);
    }
    lf_interner_free(&seen);
    lf_section_end(answer->result, LF_NO_FIELD,
                   table->is_one_of_several ? ROWS_SHOWN_OF_SEVERAL_APPS : ROWS_SHOWN);
    note_single_winner(table);
    lf_note_caveats(answer, "the fastest");
}

static void add_layouts(const standings *table)
{
    const int shown[] = {
        WORKERS, LF_FIELD_CONFIG, TIME, SPREAD, LAYOUTS, table->answer->differs_field, LF_NO_FIELD};
    lf_result *result = table->answer->result;
    lf_sort(table->ranking.standings, table->ranking.count, sizeof(lf_standing),
            lf_standings_by_workers);
    lf_section_begin(result, shown, "%s: the best for each number of workers", table->title);
    for (const lf_standing *it = table->ranking.standings;
         it < table->ranking.standings + table->ranking.count; it++)
        if (it->layouts)
            add_standing(table, it)[LAYOUTS].number = (double)it->layouts;
    lf_section_end(result, LF_NO_FIELD, LF_UNCUT);
}

static const char *shown_value(const asking *asked, const char *const *column, int32_t config)
{
    const char *value = lf_config_value(asked->answer.catalog, column, config);
    return *value ? value : "(none)";
}

static const char *heading_of(const asking *asked, int32_t config)
{
    return shown_value(asked, asked->cells.columns[asked->rows.count], config);
}

static int by_value(const void *a, const void *b)
{
    return lf_value_order(*(const char *const *)a, *(const char *const *)b);
}

static void add_grid_fields(asking *asked)
{
    const lf_query *query = asked->answer.query;
    lf_texts values = {0};
    for (size_t config = 0; config < query->catalog.configs.rows; config++)
        if (query->config_chosen[config])
            LF_PUSH(values, heading_of(asked, (int32_t)config));
    LF_SORT(values, by_value);
    asked->first_heading = (int)asked->answer.result->fields.count;
    for (size_t i = 0; i < values.count; i++)
        if (!i || !lf_same(values.items[i], values.items[i - 1])) {
            lf_intern_text(&asked->headings, values.items[i]);
            lf_result_add_fields(asked->answer.result,
                                 &(lf_field){.heading = values.items[i],
                                             .style = LF_STYLE_HUNDREDTHS,
                                             .is_time = true},
                                 1);
        }
    free(values.items);
}

/* Adds the grid of --by and --columns. The row with the fastest config comes first. */
static void add_grid(const standings *table)
{
    const asking *asked = table->asked;
    lf_result *result = table->answer->result;
    lf_section_begin(result, (const int[]){LF_NO_FIELD}, "%s: the best %s%s for each %s and %s",
                     table->title, lf_measure_title(table->answer->query, table->ranking.clock),
                     lf_is_by_metric(table->answer->query) ? "" : " (s)", asked->request->by,
                     asked->request->columns);
    show_keys(table, &asked->rows);
    for (size_t i = 0; i < asked->headings.keys.count; i++)
        lf_section_show(result, asked->first_heading + (int)i);
    size_t first = result->rows;
    lf_interner rows = {0};
    lf_conditions differs = 0;
    /* By column: 1 + its first config, or 0. Columns may differ in their conditions on purpose, but
     * the cells of one column should not, so each is checked against the first. */
    int32_t *firsts =
        lf_arena_alloc(table->answer->arena, asked->headings.keys.count, sizeof *firsts);
    for (const lf_standing *it = table->ranking.standings;
         it < table->ranking.standings + table->ranking.count; it++) {
        size_t row = first + number_of(table->answer->catalog, &asked->rows, it->config, &rows);
        if (row == result->rows)
            add_standing(table, it);
        int heading = lf_intern_find(&asked->headings, lf_span_of(heading_of(asked, it->config)));
        lf_cell *cell = &lf_result_row(result, row)[asked->first_heading + heading];
        if (!isnan(cell->number))
            continue;
        cell->number = it->time_s;
        firsts[heading] = firsts[heading] ? firsts[heading] : it->config + 1;
        differs |= caveat_of(table, it->config).differs |
                   (lf_find_caveat(table->answer->catalog, firsts[heading] - 1, it->config,
                                   lf_varied_along(asked->request->by))
                        .differs &
                    ~(1U << LF_WORKERS));
    }
    lf_interner_free(&rows);
    lf_section_end(result, LF_NO_FIELD, LF_UNCUT);
    if (differs)
        lf_section_note(result, "Not like for like: the cells differ in %s. See --within.",
                        lf_name_conditions(table->answer->arena, differs));
}

static void add_tables(const standings *table)
{
    const lf_answer *answer = table->answer;
    const lf_catalog *catalog = answer->catalog;
    size_t counts = table->ranking.worker_counts;
    bool weak = false;
    for (size_t i = 0; i < table->ranking.count; i++) {
        int32_t run = *lf_config_runs(catalog, table->ranking.standings[i].config);
        weak |= catalog->exports.weak[catalog->runs.export[run]] > 0;
        lf_warn_about_config(answer, table->ranking.standings[i].config);
    }
    (table->asked->headings.keys.count ? add_grid : add_ranking)(table);
    if (answer->result->view.for_people && !table->asked->request->by && counts > 1 &&
        counts < table->ranking.count &&
        (!table->is_one_of_several || !lf_result_is_summary(answer->result)))
        add_layouts(table);
    if (weak && counts > 1)
        lf_result_warn(answer->result,
                       "%s is scaled weakly: its configs do different amounts of work",
                       table->title);
}

/* The configs of one ranking. */
typedef struct {
    const asking *asked;
    lf_class members;
    size_t number; /* in order of arrival */
} ranked_class;

static int by_within_values(const void *left, const void *right)
{
    const ranked_class *a = left, *b = right;
    const lf_catalog *catalog = a->asked->answer.catalog;
    const lf_keys *keys = &a->asked->within;
    int order = 0;
    for (size_t i = 0; !order && i < keys->count; i++)
        order = lf_value_order(lf_config_value(catalog, keys->columns[i], *a->members.configs),
                               lf_config_value(catalog, keys->columns[i], *b->members.configs));
    if (!order)
        order = lf_natural_order(lf_cohort_in(a->asked->cohorts, *a->members.configs)->title,
                                 lf_cohort_in(a->asked->cohorts, *b->members.configs)->title);
    return order ? order : LF_ORDER(a->number, b->number);
}

static const char *title_of(const asking *asked, const lf_app *app, int32_t config)
{
    const lf_answer *answer = &asked->answer;
    const char *values = "", *cohort = lf_cohort_in(asked->cohorts, config)->title;
    for (size_t i = 0; i < asked->within.count; i++)
        values =
            lf_arena_format(answer->arena, "%s%s%s=%s", values, i ? "," : "", asked->within.keys[i],
                            shown_value(asked, asked->within.columns[i], config));
    if (!strstr(values, cohort))
        values = LF_JOIN(answer->arena, values, *values ? ", " : "", cohort);
    return lf_title(answer, app->name, values);
}

/* Keeps one copy of each execution: the one that has values for most of the keys asked for. Returns
 * how many configs are left. */
static size_t keep_one_copy(const asking *asked, int32_t *configs, size_t count)
{
    const lf_catalog *catalog = asked->answer.catalog;
    int *merits = lf_arena_alloc(asked->answer.arena, count, sizeof *merits);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < asked->all.count; k++)
            merits[i] += lf_has_telling_value(catalog, configs[i], asked->all.keys[k],
                                              asked->all.columns[k]);
    return lf_keep_one_copy(catalog, configs, count, merits);
}

static void add_app(asking *asked, const lf_app *app)
{
    const lf_answer *answer = &asked->answer;
    const lf_classes classes = lf_list_classes(answer->catalog, &asked->within, asked->cohorts,
                                               app->configs, app->config_count, answer->arena);
    ranked_class *all = lf_arena_alloc(answer->arena, classes.count, sizeof *all);
    for (size_t i = 0; i < classes.count; i++)
        all[i] = (ranked_class){asked, classes.items[i], i};
    lf_sort(all, classes.count, sizeof *all, by_within_values);
    for (const ranked_class *it = all; it < all + classes.count; it++) {
        int32_t *configs = it->members.configs;
        standings table = {asked, answer, title_of(asked, app, *configs),
                           .is_one_of_several = answer->query->app_count > 1};
        size_t ranked = keep_one_copy(asked, configs, it->members.count);
        for (size_t i = 0; i < ranked; i++)
            table.run_count += (size_t)answer->catalog->configs.run_count[configs[i]];
        table.ranking = lf_rank_configs(answer->catalog, configs, ranked, answer->arena);
        table.fastest = table.ranking.standings->config;
        for (size_t i = 1; i < ranked; i++)
            asked->unchecked |= caveat_of(&table, table.ranking.standings[i].config).unchecked;
        asked->has_several |=
            asked->cohorts->of_config[*configs] != asked->cohorts->of_config[*app->configs];
        add_tables(&table);
    }
}

static bool parse_keys(const lf_catalog *stored, asking *asked, lf_arena *arena, lf_error *error)
{
    const lf_best_request *request = asked->request;
    const char *const lists[] = {request->within, request->by, request->columns}, *all = NULL;
    size_t ends[LF_COUNT(lists)];
    for (size_t i = 0; i < LF_COUNT(lists); i++) {
        if (lists[i]) {
            all = all ? lf_arena_format(arena, "%s,%s", all, lists[i]) : lists[i];
            if (!lf_parse_keys(stored, all, arena, &asked->all, error))
                return false;
        }
        ends[i] = asked->all.count;
    }
    if (!all)
        return true;
    asked->within = (lf_keys){asked->all.keys, asked->all.columns, ends[0]};
    asked->rows =
        (lf_keys){asked->all.keys + ends[0], asked->all.columns + ends[0], ends[1] - ends[0]};
    asked->cells = (lf_keys){asked->rows.keys, asked->rows.columns, ends[2] - ends[0]};
    return true;
}

lf_answer_status lf_ask_best(const lf_query *query, const lf_best_request *request,
                             lf_result *result, lf_error *error)
{
    asking asked = {.request = request};
    const lf_keys *keys = &asked.all;
    if (!parse_keys(query->stored, &asked, &result->arena, error))
        return LF_QUESTION_FAILED;
    asked.answer = lf_answer_start(
        keys->count ? lf_query_split(query, keys, &result->arena) : query, result, error);
    lf_answer *answer = &asked.answer;
    bool done = lf_answer_add_fields(answer, LF_CONFIG_FIELDS, fields, FIELD_COUNT);
    for (size_t i = 0; done && i < keys->count; i++)
        lf_answer_add_key(answer, keys->keys[i], keys->columns[i]);
    lf_answer_add_differs(answer);
    if (done && asked.cells.count > asked.rows.count && result->view.for_people)
        add_grid_fields(&asked);
    for (size_t k = 0; k < asked.cells.count; k++)
        asked.varied |= lf_varied_along(asked.cells.keys[k]);
    asked.cohorts = lf_cohorts_across(answer->catalog, asked.varied);
    asked.names = lf_is_unlike(asked.varied) ? answer->config_keys : lf_names_in_cohort(answer);
    for (size_t i = 0; done && i < answer->query->app_count; i++)
        add_app(&asked, &answer->query->apps[i]);
    if (asked.has_several && !result->view.for_report)
        lf_result_note(result, "Each ranking has runs of one work and machine. 'loopfold info' "
                               "describes them, and --across ranks them together.");
    lf_note_unchecked(answer, asked.unchecked);
    lf_interner_free(&asked.headings);
    return lf_answer_finish(answer, done);
}
