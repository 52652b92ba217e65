#include "query/answer/hints.h"
#include "query/answer/outside.h"
#include "query/answer/sources.h"
#include "query/answer/statistics.h"
#include "query/answer/titles.h"
#include "query/fetch/profiles.h"
#include "query/questions/questions.h"

#include <math.h>

enum { CUMULATIVE = LF_STAT_FIELDS, SHARE, WEIGHT, FIELD_COUNT };
enum { MOST_IN_DETAIL = 3, ROWS_SHOWN = 15, ROWS_SHOWN_OF_SEVERAL = 5 };

typedef struct {
    lf_answer answer;
    lf_profile profile;
    size_t screenful;
} ranking;

static bool fetch(ranking *state, int32_t config, lf_columns wanted)
{
    const lf_answer *answer = &state->answer;
    lf_tell_source(answer, lf_source_of(answer->query, config));
    return lf_fetch_profile(answer->query, config, wanted, &state->profile, answer->error);
}

/* Whether a part gets a row. <application> and the rest do not: they are in the title and the
 * notes. */
static bool is_ranked(const ranking *state, int32_t part)
{
    int8_t kind = state->answer.catalog->parts.kind[part];
    return kind == LF_PART || kind == LF_PART_UNKNOWN;
}

static void show_fields(const ranking *state, const int *figures)
{
    lf_result *result = state->answer.result;
    lf_section_show(result, LF_FIELD_PART);
    lf_section_show(result, lf_place_field(&state->answer));
    if (state->answer.catalog->of == LF_OF_FUNCTION)
        lf_section_show(result, LF_FIELD_CATEGORY);
    for (; *figures != LF_NO_FIELD; figures++)
        lf_section_show(result, *figures);
}

static void end_ranking(const ranking *state)
{
    lf_result *result = state->answer.result;
    lf_section_end(result, WEIGHT, state->screenful);
    const lf_section *section = lf_section_latest(result);
    double sum = 0;
    for (size_t i = 0; i < section->count; i++) {
        lf_cell *row = lf_result_row(result, section->first + i);
        sum += isnan(row[SHARE].number) ? 0 : row[SHARE].number;
        row[CUMULATIVE].number = sum;
    }
    if (!section->count)
        lf_section_note(result, "The profiler listed no %s.", lf_part_plural(&state->answer));
}

static bool note_rest(const ranking *state, int32_t config)
{
    const lf_answer *answer = &state->answer;
    const lf_parts *parts = &answer->catalog->parts;
    const lf_stats *stats = &state->profile.stats;
    const size_t rest = LF_REST_AFTER_APPLICATION;
    if (!answer->result->view.for_people || stats->rows <= rest ||
        parts->kind[stats->part[rest]] != LF_PART_REST ||
        !(stats->median_s[rest] >= lf_half_step_s(state->profile.time_step_s)))
        return true;
    lf_section_note(answer->result, "%s: %s, %.1f%% of Profiled Time.",
                    parts->name[stats->part[rest]],
                    lf_seconds(answer->result, stats->median_s[rest]),
                    answer->query->breakdown ? 100 * stats->median_s[rest] /
                                                   state->profile.whole[LF_CLOCK_PROFILED].median
                                             : stats->coverage_pct[rest]);
    bool is_outside_loops =
        !answer->query->breakdown || answer->query->breakdown->is_from_loops[stats->part[rest]];
    return !is_outside_loops || !(stats->coverage_pct[rest] >= 1) ||
           lf_note_outside(answer, config);
}

static bool add_config(ranking *state, int32_t config)
{
    static const int figures[] = {LF_STAT_MEDIAN,   LF_STAT_SPREAD, LF_STAT_RUNS,
                                  LF_STAT_COVERAGE, CUMULATIVE,     LF_STAT_VEC_RATIO,
                                  LF_STAT_GFLOPS,   LF_NO_FIELD};
    const lf_answer *answer = &state->answer;
    const lf_stats *stats = &state->profile.stats;
    if (!fetch(state, config, LF_ALL_COLUMNS & ~LF_BIT(stats, config)))
        return false;
    lf_section_begin(answer->result, (const int[]){LF_NO_FIELD}, "%s: %s",
                     lf_config_title(answer, config), lf_whole_run(answer, config));
    show_fields(state, figures);
    for (size_t from = 0; from < stats->rows; from++) {
        if (!is_ranked(state, stats->part[from]))
            continue;
        lf_cell *row = lf_add_own_row(answer, config, stats->part[from]);
        lf_put_statistics(answer, row, &state->profile, from);
        /* A part counts for nothing in the repeats that lack it. */
        row[SHARE].number = row[LF_STAT_COVERAGE].number * lf_presence(&state->profile, from);
        /* Coverage has only two decimals, so ties are common. The time breaks them. */
        row[WEIGHT].number = row[SHARE].number + 1e-9 * fmax(stats->median_s[from], 0);
    }
    end_ranking(state);
    lf_note_unlisted_repeats(answer, &state->profile);
    return note_rest(state, config);
}

typedef struct {
    double share_pct, min_s, max_s;
    size_t runs;
} pool;

static void add_to_pools(pool *pools, const lf_profile *profile, const lf_app *app)
{
    const lf_stats *stats = &profile->stats;
    for (size_t row = 1; row < stats->rows; row++) {
        pool *item = &pools[stats->part[row] - app->application];
        item->share_pct +=
            stats->coverage_pct[row] * lf_presence(profile, row) / (double)app->config_count;
        item->min_s = item->runs ? fmin(item->min_s, stats->min_s[row]) : stats->min_s[row];
        item->max_s = item->runs ? fmax(item->max_s, stats->max_s[row]) : stats->max_s[row];
        item->runs += (size_t)stats->n[row];
    }
}

/* All the chosen configs of an app in one table. */
static bool add_pooled(ranking *state, const lf_app *app)
{
    static const int figures[] = {LF_STAT_COVERAGE, CUMULATIVE,   LF_STAT_MIN,
                                  LF_STAT_MAX,      LF_STAT_RUNS, LF_NO_FIELD};
    const lf_columns needs = LF_BIT(stats, n) | LF_BIT(stats, coverage_pct) | LF_BIT(stats, min_s) |
                             LF_BIT(stats, max_s);
    const lf_answer *answer = &state->answer;
    size_t items = (size_t)(app->part_end - app->application);
    pool *pools = lf_zalloc(items, sizeof *pools);
    bool read = true;
    for (size_t i = 0; read && i < app->config_count; i++) {
        read = fetch(state, app->configs[i], needs);
        if (read)
            add_to_pools(pools, &state->profile, app);
    }
    lf_section_begin(answer->result, (const int[]){LF_NO_FIELD}, "%s: mean coverage over %s",
                     app->name, lf_counted(answer->arena, app->config_count, "config"));
    show_fields(state, figures);
    for (size_t item = 0; item < items; item++) {
        int32_t part = app->application + (int32_t)item;
        if (!pools[item].runs || !is_ranked(state, part))
            continue;
        lf_cell *row = lf_add_part_row(answer, app->configs[0], part);
        lf_forget_config(answer, row);
        row[LF_STAT_COVERAGE].number = row[SHARE].number = row[WEIGHT].number =
            pools[item].share_pct;
        row[LF_STAT_MIN].number = pools[item].min_s;
        row[LF_STAT_MAX].number = pools[item].max_s;
        row[LF_STAT_N].number = (double)pools[item].runs;
        row[LF_STAT_RUNS].text = lf_runs_cell(answer, pools[item].runs, app->run_count);
    }
    end_ranking(state);
    for (int32_t part = app->application; part < app->part_end; part++)
        if (answer->catalog->parts.kind[part] == LF_PART_REST &&
            pools[part - app->application].share_pct >= 0.05)
            lf_section_note(answer->result, "%s: %.1f%% of Profiled Time.",
                            answer->catalog->parts.name[part],
                            pools[part - app->application].share_pct);
    if (!answer->result->notes.count)
        lf_result_note(answer->result, "For the times of one config, add conditions such as %s.",
                       lf_where_hint(answer, app->configs[app->config_count - 1], NULL));
    free(pools);
    return read;
}

static bool add_fields(ranking *state)
{
    lf_field fields[FIELD_COUNT] = {
        [CUMULATIVE] = {"cumulative_pct", "cum. (%)", LF_STYLE_TENTHS, .single = true},
        [SHARE] = {.style = LF_STYLE_TENTHS},
        [WEIGHT] = {.style = LF_STYLE_TENTHS}};
    lf_describe_statistics(fields);
    return lf_answer_add_fields(&state->answer, LF_PART_FIELDS, fields, FIELD_COUNT);
}

static bool require_names(lf_answer *answer)
{
    const lf_parts *parts = &answer->catalog->parts;
    bool has_unknown = answer->catalog->of == LF_OF_CATEGORY;
    for (size_t part = 0; part < parts->rows; part++) {
        if (parts->kind[part] == LF_PART)
            return true;
        has_unknown = has_unknown || parts->kind[part] == LF_PART_UNKNOWN;
    }
    return !has_unknown || !answer->query->breakdown ||
           LF_UNANSWERED(
               answer,
               "these reports name no %s; try --of loop, or aggregate the experiments' directories",
               lf_part_noun(answer));
}

lf_answer_status lf_ask_top(const lf_query *query, lf_result *result, lf_error *error)
{
    if (!result->view.for_report)
        query = lf_query_without_copies(query, &result->arena);
    ranking state = {.answer = lf_answer_start(query, result, error)};
    bool done = add_fields(&state) && require_names(&state.answer);
    for (size_t a = 0; done && a < query->app_count; a++) {
        const lf_app *app = &query->apps[a];
        bool pooled = lf_result_is_summary(result) && app->config_count > MOST_IN_DETAIL;
        state.screenful = query->app_count == 1 && (pooled || app->config_count == 1)
                              ? ROWS_SHOWN
                              : ROWS_SHOWN_OF_SEVERAL;
        if (pooled)
            done = add_pooled(&state, app);
        for (size_t i = 0; done && !pooled && i < app->config_count; i++)
            done = add_config(&state, app->configs[i]);
    }

    lf_profile_release(&state.profile);

    return lf_answer_finish(&state.answer, done);
}
