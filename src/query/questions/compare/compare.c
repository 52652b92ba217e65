#include "analyze/advice.h"
#include "analyze/verdicts.h"
#include "query/answer/hints.h"
#include "query/answer/titles.h"
#include "query/fetch/profiles.h"
#include "query/fetch/rows.h"
#include "query/questions/compare/sections.h"
#include "query/selection.h"

#include <math.h>

enum { MOST_IN_DETAIL = 2, PAIRS_SHOWN = 10, PAIRS_SHOWN_OF_SEVERAL_APPS = 5, FAILURES_SHOWN = 5 };
#define GATE_COVERAGE_PCT 1.0

typedef struct {
    lf_answer answer;
    lf_selection selection;
    lf_gate *gate;
    double threshold_pct;
    const char **families;
    lf_overview *overview; /* of the current app, or NULL to show each pair */
    lf_lines failures;
    size_t untested, pairs;
} comparing;

static void warn_about(const lf_answer *answer, const lf_config_pair *pair)
{
    const lf_profile *base = &pair->base, *test = &pair->test;
    const char *app = pair->comparison->app, *const *names = answer->catalog->configs.name;
    if (lf_clocks_disagree(base, test))
        lf_result_warn(answer->result,
                       "%s: from %s to %s, Total Time goes from %.2f to %.2f s, but Profiled Time "
                       "says the opposite: %.2f to %.2f s",
                       app, names[base->config], names[test->config],
                       base->whole[LF_CLOCK_TOTAL].median, test->whole[LF_CLOCK_TOTAL].median,
                       base->whole[LF_CLOCK_PROFILED].median,
                       test->whole[LF_CLOCK_PROFILED].median);
    if (lf_coverage_differs(base, test))
        lf_result_warn(answer->result,
                       "%s: listed coverage differs, %.0f%% in %s and %.0f%% in %s: time may have "
                       "moved to or from unlisted code",
                       app, base->listed_coverage_pct, names[base->config],
                       test->listed_coverage_pct, names[test->config]);
}

static void add_failure(comparing *state, const lf_config_pair *pair, size_t row)
{
    const lf_catalog *catalog = state->answer.catalog;
    const lf_compare *rows = &pair->rows;
    LF_PUSH(state->failures,
            lf_arena_format(state->answer.arena, "%s is %.1f%% slower in %s than in %s",
                            row ? catalog->loops.name[rows->loop[row]] : pair->comparison->app,
                            lf_change_pct(rows->base_time_s[row], rows->time_s[row]),
                            catalog->configs.name[pair->test.config],
                            catalog->configs.name[pair->base.config]));
}

static void apply_gate(comparing *state, const lf_config_pair *pair)
{
    const lf_compare *rows = &pair->rows;
    const lf_catalog *catalog = state->answer.catalog;
    const char *name = catalog->configs.name[pair->test.config];
    size_t before = state->failures.count;
    double change_pct = lf_change_pct(rows->base_time_s[0], rows->time_s[0]);
    /* The margin keeps 10.00 s to 10.50 s from passing 5% by a rounding error. */
    bool over = change_pct > state->gate->fail_over_pct + 1e-9;
    state->gate->judged += isnan(rows->speedup[0]) ? 0 : 1;
    if (isnan(rows->speedup[0]))
        lf_result_warn(state->answer.result,
                       "%s: the gate cannot judge %s, as it or its baseline has no whole-run time",
                       pair->comparison->app, name);
    else if (over && rows->verdict[0] == LF_SLOWER)
        add_failure(state, pair, 0);
    else if (over)
        lf_result_warn(state->answer.result,
                       "%s: %s is %.1f%% slower but passes the gate, as noise can explain that; "
                       "more repeats would tell",
                       pair->comparison->app, name, change_pct);
    for (size_t row = 1; state->gate->loops && row < rows->rows; row++)
        if (rows->verdict[row] == LF_SLOWER && catalog->loops.kind[rows->loop[row]] == LF_LOOP &&
            lf_pair_coverage(pair, row) >= GATE_COVERAGE_PCT)
            add_failure(state, pair, row);
    state->gate->failed += state->failures.count > before;
}

static bool add_pair(comparing *state, const lf_config_pair *pair)
{
    const lf_answer *answer = &state->answer;
    const lf_app *app = lf_find_app(answer->query, pair->comparison->app);
    bool sound = app && pair->rows.rows && pair->rows.loop[0] == app->application;
    for (size_t row = 0; sound && row < pair->rows.rows; row++)
        sound = pair->rows.loop[row] >= app->application && pair->rows.loop[row] < app->loop_end;
    if (!sound)
        return lf_contradiction(answer->query->contents, "compare", answer->error);
    state->untested += pair->base.run_count < 2 || pair->test.run_count < 2;
    warn_about(answer, pair);
    if (state->gate)
        apply_gate(state, pair);
    if (state->overview)
        lf_overview_add(state->overview, pair);
    return state->overview || lf_add_pair_detail(answer, pair, state->families);
}

static bool add_comparison(comparing *state, size_t index)
{
    const lf_query *query = state->answer.query;
    lf_error *error = state->answer.error;
    const lf_group *group = &state->selection.groups.list.items[index];
    const lf_judging judging = {0, group->clock, state->threshold_pct, query->catalog.loops.kind};
    bool stored = state->selection.stored.count > 0;
    lf_columns needs = stored ? LF_BIT(stats, coverage_pct) : LF_COMPARE_NEEDS;
    lf_config_pair pair = {.comparison = group};
    lf_compare rows = LF_EMPTY(compare);
    bool done = lf_fetch_profile(query, group->configs[group->base], needs, &pair.base, error) &&
                (!stored || lf_fetch_matching(query, &rows.table, LF_ALL_COLUMNS,
                                              state->selection.stored.items[index], error));
    for (size_t i = 0; done && i < group->count; i++) {
        if (i == group->base)
            continue;
        done = lf_fetch_profile(query, group->configs[i], needs, &pair.test, error);
        if (done && !stored) {
            rows.rows = 0;
            lf_compare_pair(&judging, &pair.base, &pair.test, &rows);
        }
        lf_row_range range = lf_config_rows(rows.config, rows.rows, 0, group->configs[i]);
        pair.rows.table = lf_table_view(&rows.table, range.first, range.end - range.first);
        done = done && add_pair(state, &pair);
    }
    lf_profile_release(&pair.base);
    lf_profile_release(&pair.test);
    lf_table_free(&rows.table);
    return done;
}

static bool add_comparisons(comparing *state)
{
    const lf_groups *groups = &state->selection.groups;
    bool brief = lf_result_is_summary(state->answer.result) && state->pairs > MOST_IN_DETAIL;
    bool one_app = lf_app_groups_end(groups, 0) == groups->list.count, done = true;
    for (size_t first = 0, end; done && first < groups->list.count; first = end) {
        end = lf_app_groups_end(groups, first);
        if (brief)
            state->overview =
                lf_overview_begin(&state->answer, groups->list.items + first, end - first);
        for (size_t i = first; done && i < end; i++)
            done = add_comparison(state, i);
        if (brief)
            lf_overview_end(state->overview, one_app ? PAIRS_SHOWN : PAIRS_SHOWN_OF_SEVERAL_APPS);
    }
    return done;
}

static bool nothing_to_compare(lf_answer *answer, const lf_comparison_request *request)
{
    const lf_query *query = answer->query;
    const char *varying = lf_varying_labels(answer);
    if (query->narrowed && (request->by || request->baseline ||
                            lf_store_rows(query->contents->store, &lf_comparisons_schema)))
        return LF_UNANSWERED(
            answer, "there is nothing to compare: --where leaves no config that has a baseline "
                    "other than itself. Choose the configs to judge; their baselines need not "
                    "be chosen");
    if (request->by)
        return LF_UNANSWERED(
            answer,
            "there is nothing to compare: no two configs of an app differ only in %s. "
            "%s%s",
            request->by, *varying ? "These labels differ: " : "No label differs", varying);
    if (*varying)
        return LF_UNANSWERED(
            answer,
            "there is nothing to compare: the store has no comparison. Name labels with "
            "--by, or a config with --baseline. These labels differ: %s",
            varying);
    if (query->app_count > 1)
        return LF_UNANSWERED(
            answer,
            "there is nothing to compare: configs are compared within an app, and these "
            "are of %zu apps. If they are one program, aggregate with --label app=NAME",
            query->app_count);
    return LF_UNANSWERED(
        answer,
        "there is nothing to compare: %s. --baseline names a config to compare the "
        "others with, and --by repeat compares the runs of one",
        query->apps[0].config_count > 1 ? "the store has no comparison"
                                        : "there is only one config");
}

/* A config that no comparison holds would pass the gate unseen. */
static void warn_of_unjudged(const comparing *state)
{
    const lf_answer *answer = &state->answer;
    const lf_configs *configs = &answer->catalog->configs;
    const lf_groups *groups = &state->selection.groups;
    bool *held = lf_arena_alloc(answer->arena, configs->rows, sizeof *held);
    for (size_t g = 0; g < groups->list.count; g++)
        for (size_t i = 0; i < groups->list.items[g].count; i++)
            held[groups->list.items[g].configs[i]] = true;
    lf_lines names = {0};
    for (size_t config = 0; config < configs->rows; config++)
        if (answer->query->config_chosen[config] && !held[config])
            LF_PUSH(names, lf_title(answer, configs->app[config], configs->name[config]));
    if (names.count)
        lf_result_warn(answer->result,
                       "the gate does not judge these, which are in no comparison: %s",
                       lf_list(answer->arena, names.items, names.count, 5));
    free(names.items);
}

static bool conclude(comparing *state)
{
    lf_result *result = state->answer.result;
    const lf_gate *gate = state->gate;
    if (state->untested)
        lf_result_note(result,
                       "Verdicts %sare untested: with no repeats, a change need only pass %g%% and "
                       "sampling noise.",
                       state->untested < state->pairs ? "without a p " : "", state->threshold_pct);
    if (!gate)
        return true;
    warn_of_unjudged(state);
    if (!gate->judged && !gate->failed)
        return LF_UNANSWERED(
            &state->answer, "the gate has nothing to judge: no config and its baseline both have a "
                            "whole-run time");
    for (size_t i = 0; i < LF_MIN(state->failures.count, FAILURES_SHOWN); i++)
        lf_result_note(result, "Regression: %s.", state->failures.items[i]);
    if (state->failures.count > FAILURES_SHOWN)
        lf_result_note(result, "And %s.",
                       lf_counted(state->answer.arena, state->failures.count - FAILURES_SHOWN,
                                  "more regression"));
    if (gate->failed)
        lf_result_note(result, "The %g%% gate failed for %zu of %s.", gate->fail_over_pct,
                       gate->failed, lf_counted(state->answer.arena, state->pairs, "config"));
    else
        lf_result_note(result, "The %g%% gate passed for %s.", gate->fail_over_pct,
                       lf_counted(state->answer.arena, gate->judged, "config"));
    return true;
}

static bool choose_threshold(comparing *state, const lf_compare_request *request)
{
    const lf_job_requests *job =
        lf_read_requests(state->answer.query->contents, state->answer.error);
    if (!job)
        return false;
    double stored = job->threshold_pct;
    state->threshold_pct = request->threshold_pct ? *request->threshold_pct : stored;
    /* A change that the gate must catch has to count as one. */
    if (request->gate)
        state->threshold_pct = fmin(state->threshold_pct, request->gate->fail_over_pct);
    if (state->threshold_pct != stored)
        state->selection.stored.count = 0;
    return true;
}

lf_answer_status lf_ask_compare(const lf_query *query, const lf_compare_request *request,
                                lf_result *result, lf_error *error)
{
    comparing state = {.answer = lf_answer_start(query, result, error),
                       .gate = request->gate,
                       .families = lf_zalloc(query->catalog.loops.rows, sizeof(const char *))};
    if (state.gate)
        state.gate->judged = state.gate->failed = 0;
    bool done =
        lf_select_comparisons(query, &request->groups, &result->arena, &state.selection, error);
    lf_answer_use(&state.answer, state.selection.query);
    done = done && lf_add_compare_fields(&state.answer) && choose_threshold(&state, request);
    lf_adopt_groups(&state.answer, &state.selection.groups);
    for (size_t i = 0; i < state.selection.groups.list.count; i++)
        state.pairs += state.selection.groups.list.items[i].count - 1;
    if (done && !state.pairs)
        done = nothing_to_compare(&state.answer, &request->groups);
    done = done && add_comparisons(&state) && conclude(&state);
    lf_selection_free(&state.selection);
    free(state.failures.items);
    free(state.families);
    return lf_answer_finish(&state.answer, done);
}
