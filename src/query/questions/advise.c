#include "base/intern.h"
#include "model/issues.h"
#include "query/answer/caveats.h"
#include "query/answer/detail.h"
#include "query/answer/ledger_rows.h"
#include "query/answer/sources.h"
#include "query/answer/titles.h"
#include "query/fetch/curves.h"
#include "query/fetch/ledgers.h"
#include "query/fetch/profiles.h"
#include "query/fetch/rows.h"
#include "query/questions/questions.h"

#include <math.h>

enum {
    LEVER = LF_PART_FIELDS,
    COVERAGE,
    LOOP_SPEEDUP,
    SAVING,
    GAIN,
    TOTAL_GAIN,
    ALL_VERSIONS,
    ISSUES,
    WORKAROUND,
    CALLED_FROM,
    EVIDENCE,
    BLOCKERS,
    WEIGHT,
    FIELD_COUNT
};

static const lf_field fields[FIELD_COUNT] = {
    [LEVER] = {.name = "lever", .heading = "what to fix"},
    [COVERAGE] = {"coverage_pct", "coverage (%)", LF_STYLE_TENTHS, .spare = 1, .single = true},
    [LOOP_SPEEDUP] = {"loop_speedup", "loop (x)", LF_STYLE_HUNDREDTHS, .spare = 1},
    [SAVING] = {.name = "saving_pct", .heading = "saves (%)", .style = LF_STYLE_TENTHS},
    [GAIN] = {.name = "gain_bound", .heading = "gain (x)", .style = LF_STYLE_HUNDREDTHS},
    [TOTAL_GAIN] = {.name = "total_gain_bound", .style = LF_STYLE_HUNDREDTHS},
    [ALL_VERSIONS] = {.heading = "all (x)",
                      .style = LF_STYLE_HUNDREDTHS,
                      .report_name = "all_versions_gain"},
    [ISSUES] = {.name = "issues"},
    [WORKAROUND] = {.name = "workaround", .heading = "Workaround:", .style = LF_STYLE_REMARK},
    [CALLED_FROM] = {.name = "called_from", .heading = "", .style = LF_STYLE_REMARK},
    [BLOCKERS] = {.heading = "blocked by", .report_name = "blockers"},
    [EVIDENCE] = {.heading = "now", .spare = 3},
    [WEIGHT] = {.style = LF_STYLE_TENTHS}};

enum { MOST_IN_DETAIL = 3, ROWS_SHOWN = 10, ROWS_SHOWN_OF_SEVERAL = 5, BLOCKED_TOLD = 3 };

typedef struct {
    size_t series, index;
} point;

typedef struct {
    lf_answer answer;
    lf_selection series;
    lf_interner scaled;      /* the configs that are a point of a series, other than its base */
    LF_VECTOR(point) points; /* where each of those is */
    lf_curves curves;
    lf_profile profile;
    lf_observations observations;
    lf_adviser *adviser;
    lf_advice *first_advice;                  /* by config, if findings are wanted */
    size_t screenful, advised, uncategorised; /* the last two count configs */
} advising;

static bool add_runs(advising *state, int32_t config)
{
    const lf_query *query = state->answer.query;
    const int32_t *part_of_site = query->contents->sites.loop;
    if (query->breakdown)
        part_of_site = lf_source_of(query, config) == LF_FROM_TABLE
                           ? query->breakdown->holder_of_site
                           : query->breakdown->sum_of_site;
    for (int32_t i = 0; i < query->catalog.configs.run_count[config]; i++) {
        if (!lf_fetch_observations(query, lf_config_runs(&query->catalog, config)[i],
                                   lf_adviser_columns(), &state->observations, state->answer.error))
            return false;
        lf_adviser_add_run(state->adviser, &state->observations, part_of_site);
    }
    return true;
}

static void index_points(advising *state)
{
    const lf_groups *groups = &state->series.groups;
    for (size_t s = 0; s < groups->list.count; s++) {
        const lf_group *series = &groups->list.items[s];
        for (size_t i = 0; i < series->count; i++)
            if (i != series->base &&
                (size_t)lf_intern(&state->scaled, LF_TUPLE(series->configs[i])) ==
                    state->points.count)
                LF_PUSH(state->points, (point){s, i});
    }
}

/* Gives the adviser the config's point in the first series that has it. Sets *found to that
 * series, or to NULL if there is none. */
static bool add_scaling(advising *state, int32_t config, const lf_group **found)
{
    *found = NULL;
    int32_t number = lf_intern_find(&state->scaled, LF_TUPLE(config));
    if (number < 0)
        return true;
    const point at = state->points.items[number];
    const lf_group *series = &state->series.groups.list.items[at.series];
    if (state->curves.series != series &&
        !lf_fetch_curves(&state->series, at.series, &state->curves, state->answer.error))
        return false;
    lf_adviser_add_point(state->adviser, &state->curves.rows, state->curves.points.rows[at.index]);
    *found = series;
    return true;
}

/* Each issue's name for programs, and its description for people. */
static void put_issues(const lf_answer *answer, int32_t issues, lf_cell *row)
{
#define WORDS(name, titles, description) {#name, description},
    static const struct {
        const char *name, *description;
    } words[] = {LF_LOOP_ISSUES(WORDS)};
#undef WORDS
    for (size_t i = 0; issues > 0 && i < LF_COUNT(words); i++) {
        if (!((uint32_t)issues >> i & 1U))
            continue;
        bool is_first = !*row[ISSUES].text;
        row[ISSUES].text = lf_arena_format(answer->arena, "%s%s%s", row[ISSUES].text,
                                           is_first ? "" : ";", words[i].name);
        row[BLOCKERS].text = lf_arena_format(answer->arena, "%s%s%s", row[BLOCKERS].text,
                                             is_first ? "" : ", ", words[i].description);
    }
}

static void put_advice(const lf_answer *answer, lf_advice it, lf_cell *row)
{
    put_issues(answer, it.issues, row);
    row[LEVER].text = lf_lever_name(it.lever);
    row[WORKAROUND].text = lf_workaround_for(answer, it.config, it.part, it.lever);
    row[COVERAGE].number = it.coverage_pct;
    row[LOOP_SPEEDUP].number = it.loop_speedup;
    row[SAVING].number = it.saving_pct;
    row[GAIN].number = it.gain;
    row[TOTAL_GAIN].number = it.total_gain;
    row[ALL_VERSIONS].number = it.all_versions_gain;
    row[WEIGHT].number = it.total_saving_pct;
    if (it.lever == LF_LEVER_VECTORISE && answer->result->view.for_people &&
        !isnan(it.vec_ratio_pct + it.vec_length_pct))
        row[EVIDENCE].text = lf_arena_format(answer->arena, "%.0f%% vector, %.0f%% width",
                                             (double)it.vec_ratio_pct, (double)it.vec_length_pct);
}

static void add_levers(const advising *state)
{
    const lf_stats *stats = &state->profile.stats;
    lf_advice it;
    for (size_t from = 1; from < stats->rows; from++)
        for (lf_lever lever = 0; lever < LF_LEVERS; lever++)
            if (lf_advise(state->adviser, stats->part[from], lever, &it))
                put_advice(&state->answer, it, lf_add_own_row(&state->answer, it.config, it.part));
}

/* Where few workers run a library, the others wait for it, and that time would go too. */
static void add_waiting(lf_ledger *categories, const lf_terms *functions)
{
    for (lf_term *it = categories->terms.items;
         it < categories->terms.items + categories->terms.count; it++)
        for (size_t i = 0; i < functions->count; i++)
            if (lf_same(functions->items[i].category, it->name))
                it->time_s += fmax(functions->items[i].waiting_s, 0);
}

/* A line for each of the hottest functions of a category that lead up to the program's own code. */
static const char *callers_of_category(const lf_answer *answer, const lf_ledger *functions,
                                       const lf_term *category)
{
    enum { MOST = 2 };
    const char *text = "";
    size_t count = 0;
    for (size_t i = 0;
         functions->of == LF_OF_FUNCTION && i < functions->terms.count && count < MOST; i++) {
        const lf_term *it = &functions->terms.items[i];
        if (it->kind != LF_TERM_FUNCTION || !lf_same(it->category, category->name) ||
            it->time_s < category->time_s / 10)
            continue;
        const char *callers =
            lf_called_from(answer, functions->subject.config, it->part, it->category);
        if (*callers)
            text = lf_arena_format(answer->arena, "%s%s%s (%.2f s) is called from %s", text,
                                   count++ ? "\n" : "", lf_short_name(answer, it->name), it->time_s,
                                   callers);
    }
    return text;
}

/* Many loops have the same workaround, and people need it only once. */
static void shorten_workarounds(const lf_answer *answer)
{
    const lf_section *section = lf_section_latest(answer->result);
    for (size_t i = section->count; answer->result->view.for_people && i-- > 1;) {
        lf_cell *row = lf_result_row(answer->result, section->first + i);
        for (size_t k = 0; k < i && strchr(row[WORKAROUND].text, '\n'); k++) {
            const lf_cell *above = lf_result_row(answer->result, section->first + k);
            if (lf_same(above[WORKAROUND].text, row[WORKAROUND].text))
                row[WORKAROUND].text =
                    LF_JOIN(answer->arena, "as for ", above[LF_FIELD_PART].text, " above.");
        }
    }
}

static bool add_levers_outside(advising *state, int32_t config)
{
    const lf_answer *answer = &state->answer;
    const lf_query *categories = lf_query_of(answer->query, LF_OF_CATEGORY, answer->error);
    if (!categories)
        return false;
    state->uncategorised += lf_source_of(categories, config) != LF_FROM_TABLE;
    state->advised++;
    const lf_ledger_subject subject = lf_subject_of_config(answer->catalog, config);
    lf_ledger ledger = {0}, functions = {0};
    bool read = lf_fetch_category_ledger(answer->query, &subject, &ledger, answer->error) &&
                lf_fetch_ledger(answer->query, &ledger.subject, &functions, answer->error);
    add_waiting(&ledger, &functions.terms);
    for (size_t i = 0; read && i < ledger.terms.count; i++) {
        const lf_term *term = &ledger.terms.items[i];
        lf_advice it;
        if (!lf_advise_outside(&ledger, term, &it))
            continue;
        bool is_part = answer->catalog->of == LF_OF_CATEGORY && it.part >= 0;
        lf_cell *row =
            is_part ? lf_add_part_row(answer, config, it.part) : lf_add_config_row(answer, config);
        row[LF_FIELD_PART].text = row[LF_FIELD_CATEGORY].text = term->name;
        row[LF_FIELD_KIND].text = lf_breakdowns[LF_OF_CATEGORY].noun;
        put_advice(answer, it, row);
        row[CALLED_FROM].text = callers_of_category(answer, &functions, term);
    }
    const double much_pct = 20, idle_pct = 100 * (1 - ledger.waiting.activity);
    if (read && idle_pct >= much_pct)
        lf_section_note(
            answer->result,
            "The workers are idle for %.0f%% of Profiled Time; `explain` says what they wait for.",
            idle_pct);
    lf_ledger_free(&ledger);
    lf_ledger_free(&functions);
    return read;
}

/* Notes what ONE View says blocks the first few loops of the section, and the compiler flags that
 * it misses. */
static void note_obstacles(const lf_answer *answer, int32_t config)
{
    lf_result *result = answer->result;
    const lf_section *section = lf_section_latest(result);
    const char *told[BLOCKED_TOLD];
    size_t count = 0;
    for (size_t i = 0; result->view.for_people && i < section->count && count < BLOCKED_TOLD; i++) {
        const lf_cell *row = lf_result_row(result, section->first + i);
        bool is_new = *row[BLOCKERS].text;
        for (size_t k = 0; k < count; k++)
            is_new &= !lf_same(told[k], row[LF_FIELD_PART].text);
        if (is_new) {
            told[count++] = row[LF_FIELD_PART].text;
            lf_section_note(result, "In %s, ONE View finds: %s.", row[LF_FIELD_PART].text,
                            row[BLOCKERS].text);
        }
    }
    const char *const *column = lf_keyed_column(&answer->catalog->facts, "missing_flags");
    const char *flags = column ? lf_config_value(answer->catalog, column, config) : "";
    if (*flags)
        lf_section_note(result,
                        "ONE View has no record of these compiler flags for some of the code: %s",
                        flags);
}

/* Notes the time that the levers say nothing about. */
static void note_gaps(const advising *state, int32_t config)
{
    const double little_pct = 5;
    const lf_answer *answer = &state->answer;
    const lf_stats *stats = &state->profile.stats;
    if (answer->query->has_only_regions)
        return;
    const ptrdiff_t hottest =
        answer->catalog->of == LF_OF_CATEGORY ? -1 : lf_hottest_without_lever(state->adviser);
    if (hottest >= 0)
        lf_section_note(
            answer->result,
            "The hottest %s, %s, has %.1f%% of Profiled Time, but ONE View models no gain for it.",
            lf_breakdowns[answer->catalog->of].noun,
            answer->query->breakdown
                ? lf_short_name(answer, answer->catalog->parts.name[stats->part[hottest]])
                : lf_own_name(answer, config, stats->part[hottest]),
            (double)stats->coverage_pct[hottest]);
    const double unanalysed_pct = 100 - lf_analysed_pct(state->adviser);
    if (unanalysed_pct >= little_pct)
        lf_section_note(answer->result,
                        "%.0f%% of Profiled Time is not analysed: it is in no loop for which the "
                        "report models a speed-up.",
                        unanalysed_pct);
}

static void note_series(const lf_answer *answer, const lf_group *series)
{
    lf_section_note(answer->result, "'scale' is the gain from perfect %s scaling from %s.",
                    series->weak ? "weak" : "strong",
                    answer->config_names[series->configs[series->base]]);
    if (lf_result_is_summary(answer->result))
        lf_note_if_maybe_weak(answer, series);
}

static bool add_config(advising *state, int32_t config)
{
    const lf_answer *answer = &state->answer;
    lf_result *result = answer->result;
    const lf_group *series;
    if (!lf_fetch_profile(answer->query, config, LF_ADVICE_NEEDS, &state->profile, answer->error))
        return false;
    lf_adviser_begin(state->adviser, &state->profile);
    if (!add_runs(state, config) || !add_scaling(state, config, &series))
        return false;
    if (state->first_advice)
        state->first_advice[config] = lf_first_advice(state->adviser);
    size_t before = result->rows;
    const int shown[] = {LF_FIELD_PART, lf_place_field(answer), LEVER,    GAIN,       ALL_VERSIONS,
                         COVERAGE,      LOOP_SPEEDUP,           EVIDENCE, WORKAROUND, CALLED_FROM,
                         LF_NO_FIELD};
    lf_section_begin(result, shown, "%s: %s", lf_config_title(answer, config),
                     lf_whole_run(answer, config));
    lf_tell_source(answer, lf_source_of(answer->query, config));
    add_levers(state);
    if (!add_levers_outside(state, config))
        return false;
    lf_section_end(result, WEIGHT, state->screenful);
    shorten_workarounds(answer);
    lf_note_unlisted_repeats(answer, &state->profile);
    note_gaps(state, config);
    note_obstacles(answer, config);
    bool has_parts = lf_source_of(answer->query, config) != LF_FROM_NOTHING;
    if (!has_parts)
        lf_section_note(result, "This run gives no %s.", lf_part_plural(answer));
    else if (result->rows == before && answer->query->has_only_regions)
        lf_section_note(result,
                        "There is no advice: no time in MPI, in waiting or in poor scaling reaches "
                        "%g%% of the run.",
                        LF_LEAST_SAVING_PCT);
    else if (result->rows == before)
        lf_section_note(result,
                        "No change would save %g%% of the run, or the report lacks ONE View's "
                        "'Speedup If' columns.",
                        LF_LEAST_SAVING_PCT);
    else if (series)
        note_series(answer, series);
    return true;
}

/* Takes the advice of the fastest config that has any. The fastest of all may have none, as compare
 * reports lack the columns that advice needs. */
static void choose_advice(const advising *state, const lf_ranking *ranking,
                          lf_app_findings *findings)
{
    for (size_t i = 0; !findings->has_advice && i < ranking->count; i++) {
        findings->advice = state->first_advice[ranking->standings[i].config];
        findings->has_advice = findings->advice.total_saving_pct > 0;
    }
}

static bool add_app(advising *state, const lf_app *app)
{
    const lf_answer *answer = &state->answer;
    bool brief = lf_result_is_summary(answer->result) && app->config_count > MOST_IN_DETAIL;
    state->screenful = answer->query->app_count == 1 && (brief || app->config_count == 1)
                           ? ROWS_SHOWN
                           : ROWS_SHOWN_OF_SEVERAL;
    const lf_rankings cohorts =
        lf_rank_cohorts(answer->catalog, app->configs, app->config_count, answer->arena);
    const lf_ranking ranking = *lf_largest_ranking(&cohorts);
    for (size_t i = 0; state->first_advice && i < app->config_count; i++)
        state->first_advice[app->configs[i]] = (lf_advice){0};
    if (brief && !add_config(state, ranking.standings[0].config))
        return false;
    if (brief)
        lf_section_note(answer->result, "This is the fastest of %s%s; --where chooses another.",
                        lf_counted(answer->arena, ranking.count, "config"),
                        cohorts.count > 1 ? " of the largest group with one work and machine" : "");
    for (size_t i = 0; !brief && i < app->config_count; i++)
        if (!add_config(state, app->configs[i]))
            return false;
    if (state->first_advice)
        choose_advice(state, &ranking, lf_findings_of(answer, app->name));
    return true;
}

static bool has_all_versions(const lf_answer *answer)
{
    for (size_t row = 0; row < answer->result->rows; row++)
        if (!isnan(lf_result_row(answer->result, row)[ALL_VERSIONS].number))
            return true;
    return false;
}

lf_answer_status lf_ask_advise(const lf_query *query, const lf_series_request *request,
                               lf_result *result, lf_app_findings *findings, lf_error *error)
{
    /* Copies are left out, except for the report, whose reader can choose any config. */
    if (!findings)
        query = lf_query_without_copies(query, &result->arena);
    advising state = {.answer = lf_answer_start(query, result, error),
                      .observations = LF_EMPTY(observations),
                      .adviser = lf_adviser_create(&query->catalog)};
    state.answer.findings = findings;
    if (findings)
        state.first_advice = lf_alloc(query->catalog.configs.rows, sizeof(lf_advice));
    bool done = lf_answer_add_fields(&state.answer, LF_PART_FIELDS, fields, FIELD_COUNT) &&
                lf_read_sites(query->contents, 0, error) &&
                lf_select_series(query, request, &state.series, error);
    if (done && query->has_only_regions)
        result->fields.items[LOOP_SPEEDUP].heading = "region (x)";
    index_points(&state);
    if (done && (request->over || request->weak) && !state.points.count && query->app_count)
        done = LF_UNANSWERED(&state.answer, "no chosen configs make such a series");
    for (size_t i = 0; done && i < query->app_count; i++)
        done = add_app(&state, &query->apps[i]);
    if (done && query->has_only_regions)
        lf_result_note(
            result,
            "gain (x) is the most that the whole run could speed up, if a region ran region (x) "
            "times as fast, or if all of a category's time went. Regions say nothing of the code "
            "inside them; 'loopfold top' lists the longest, without their inner regions.");
    else if (done && result->rows && !result->view.for_report)
        lf_result_note(result,
                       "gain (x) is the most that the whole run could speed up, if %s loop (x) "
                       "times as fast, or if all of a category's time went. A memory-bound loop "
                       "gains less, as ONE View's models assume data in L1 cache.%s",
                       query->breakdown ? "the loops ran" : "the loop's main assembly version ran",
                       has_all_versions(&state.answer)
                           ? " all (x) assumes that the loop's other versions gain too."
                           : "");
    if (done && state.uncategorised && query->catalog.of != LF_OF_CATEGORY)
        lf_result_note(result,
                       "%s give no categories, so their time in MPI, OpenMP and other libraries is "
                       "not considered.",
                       state.uncategorised < state.advised ? "Some of these runs" : "These runs");
    free(state.first_advice);
    free(state.points.items);
    lf_interner_free(&state.scaled);
    lf_selection_free(&state.series);
    lf_curves_free(&state.curves);
    lf_profile_release(&state.profile);
    lf_table_free(&state.observations.table);
    lf_adviser_destroy(state.adviser);
    return lf_answer_finish(&state.answer, done);
}
