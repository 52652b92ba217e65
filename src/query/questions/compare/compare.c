#include "query/answer/caveats.h"
#include "query/answer/gates.h"
#include "query/answer/hints.h"
#include "query/answer/ledger_rows.h"
#include "query/questions/compare/gate.h"
#include "query/questions/compare/sections.h"
#include "query/questions/questions.h"

#include <math.h>

enum { MOST_IN_DETAIL = 2, PAIRS_SHOWN = 10, PAIRS_SHOWN_OF_SEVERAL_TABLES = 6 };

typedef struct {
    lf_answer answer;
    lf_selection selection;
    lf_gate_lines gate_lines; /* its gate may be NULL */
    bool is_baseline_stated;
    lf_keys required;
    double threshold_pct;
    lf_overview *overview;      /* of the current app, or NULL to show each pair */
    lf_regressions regressions; /* of the current comparison */
    size_t untested, pairs;
    lf_conditions differs, unchecked; /* in any pair */
    bool omits_ledgers;
} comparing;

static bool blame(const lf_answer *answer, lf_config_pair *pair)
{
    const lf_ledger_subject subject =
        lf_subject_of_pair(pair->comparison->clock, pair->base.config, pair->test.config);
    lf_ledger ledger = {0};
    bool read = lf_fetch_ledger(answer->query, &subject, &ledger, answer->error);
    lf_blame_change(&pair->change, &ledger);
    lf_ledger_free(&ledger);
    return read;
}

static bool add_pair(void *context, lf_config_pair *pair)
{
    comparing *state = context;
    const lf_answer *answer = &state->answer;
    if (!lf_require_same(&state->answer, &state->required, pair->base.config, pair->test.config))
        return false;
    lf_app_findings *findings = lf_findings_of(answer, pair->comparison->app);
    if ((findings || state->overview) && lf_is_change(pair->change.verdict) && !blame(answer, pair))
        return false;
    if (findings)
        lf_add_change(&findings->regressions, &pair->change);
    lf_add_change(&state->regressions, &pair->change);
    state->untested +=
        pair->base.run_count < 2 && pair->test.run_count < 2 && pair->change.verdict != LF_UNLIKE;
    state->differs |= pair->caveat.differs;
    state->unchecked |= pair->caveat.unchecked;
    lf_warn_about_pair(answer, pair, state->overview != NULL);
    if (state->gate_lines.gate &&
        !lf_apply_gate(&state->gate_lines, pair, state->is_baseline_stated))
        return false;
    if (state->overview)
        lf_overview_add(state->overview, pair);
    return state->overview || lf_add_pair_detail(answer, pair, !state->omits_ledgers);
}

static bool add_comparison(comparing *state, size_t index)
{
    const lf_group *group = &state->selection.groups.list.items[index];
    for (size_t i = 0; i < group->count; i++)
        lf_warn_about_config(&state->answer, group->configs[i]);
    state->regressions = (lf_regressions){0};
    if (!lf_fetch_config_pairs(&state->selection, index, state->threshold_pct, add_pair, state,
                               state->answer.error))
        return false;
    lf_app_findings *findings = lf_findings_of(&state->answer, group->app);
    if (findings)
        LF_PUSH(findings->worst_pairs, state->regressions.worst);
    return true;
}

typedef struct {
    size_t app, group; /* the index of its app's first group, and its own index */
    int32_t cohort;    /* of its baseline */
} ordered_group;

static int by_app_and_cohort(const void *left, const void *right)
{
    const ordered_group *a = left, *b = right;
    int order = a->app != b->app ? LF_ORDER(a->app, b->app) : LF_ORDER(a->cohort, b->cohort);
    return order ? order : LF_ORDER(a->group, b->group);
}

/* Adds an overview of the comparisons of each cohort, for people. */
static bool add_overviews(comparing *state)
{
    const lf_answer *answer = &state->answer;
    const lf_groups *groups = &state->selection.groups;
    const lf_group *list = groups->list.items;
    size_t count = groups->list.count;
    const lf_cohorts *cohorts = lf_cohorts_across(answer->catalog, lf_varied_along(list->key));
    ordered_group *order = lf_arena_alloc(answer->arena, count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] =
            (ordered_group){i && lf_same(list[i].app, list[i - 1].app) ? order[i - 1].app : i, i,
                            cohorts->of_config[list[i].configs[list[i].base]]};
    lf_sort(order, count, sizeof *order, by_app_and_cohort);
    lf_group *sorted = lf_arena_alloc(answer->arena, count, sizeof *sorted);
    bool is_one = order[0].cohort == order[count - 1].cohort, done = true;
    for (size_t first = 0, end = 0; done && first < count; first = end) {
        for (; end < count && order[end].cohort == order[first].cohort; end++)
            sorted[end] = list[order[end].group];
        state->overview = lf_overview_begin(answer, sorted + first, end - first);
        for (size_t i = first; done && i < end; i++)
            done = add_comparison(state, order[i].group);
        lf_overview_end(state->overview, is_one ? PAIRS_SHOWN : PAIRS_SHOWN_OF_SEVERAL_TABLES);
    }
    return done;
}

static bool add_comparisons(comparing *state)
{
    if (lf_result_is_summary(state->answer.result) && state->pairs > MOST_IN_DETAIL)
        return add_overviews(state);
    bool done = true;
    for (size_t i = 0; done && i < state->selection.groups.list.count; i++)
        done = add_comparison(state, i);
    return done;
}

static bool nothing_to_compare(lf_answer *answer, const lf_comparison_request *request)
{
    const lf_query *query = answer->query;
    const char *varying = lf_varying_labels(answer);
    const lf_app *app = query->apps;
    const lf_caveat caveat =
        lf_find_caveat(answer->catalog, app->configs[0], app->configs[app->config_count - 1], 0);
    if (!request->by && !request->baseline && lf_is_unlike(caveat.differs))
        return LF_UNANSWERED(
            answer,
            "there is nothing to compare: the configs are not like for like (%s). If that is "
            "meant, add --across %s",
            lf_caveat_text(answer, &caveat),
            lf_name_conditions(answer->arena, caveat.differs & ~(1U << LF_WORKERS)));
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

/* Notes the configs that are compared with nothing because each is alone in its cohort. */
static void note_lone_configs(const comparing *state)
{
    enum { NAMED = 5 };
    const lf_answer *answer = &state->answer;
    const lf_texts names = lf_list_lone_configs(answer, &state->selection.groups);
    if (names.count)
        lf_result_note(
            answer->result,
            "Not compared, as no other config did the same work on the same machine: %s.",
            lf_list(answer->arena, names.items, names.count, NAMED));
    free(names.items);
}

static bool conclude(comparing *state)
{
    /* A gate reports these in its own lines, so they are noted only without one. */
    if (!state->gate_lines.gate) {
        lf_note_unlike(&state->answer, state->differs);
        note_lone_configs(state);
    }
    lf_note_unchecked(&state->answer, state->unchecked);
    if (state->untested)
        lf_result_note(
            state->answer.result,
            "Verdicts %sare untested, as there are no repeats to show the noise. Any change counts "
            "that is over %g%% and more than the profiler's own sampling error.",
            state->untested < state->pairs ? "without a p " : "", state->threshold_pct);
    if (!state->gate_lines.gate)
        return true;
    if (!lf_find_uncompared(&state->gate_lines, &state->selection.groups))
        return false;
    lf_note_gate(&state->gate_lines, "config");
    return true;
}

static bool select_pairs(comparing *state, const lf_compare_request *request)
{
    const lf_answer *answer = &state->answer;
    if (!request->given)
        return lf_select_comparisons(answer->query, &request->groups, answer->arena,
                                     &state->selection, answer->error);
    state->selection.query = answer->query;
    for (size_t i = 0; i < request->given->list.count; i++)
        LF_PUSH(state->selection.groups.list, request->given->list.items[i]);
    return true;
}

lf_answer_status lf_ask_compare(const lf_query *query, const lf_compare_request *request,
                                lf_result *result, lf_app_findings *findings, lf_error *error)
{
    comparing state = {.answer = lf_answer_start(query, result, error),
                       .omits_ledgers = request->omits_ledgers};
    state.answer.findings = findings;
    state.gate_lines = (lf_gate_lines){.answer = &state.answer, .gate = request->criteria.gate};
    state.is_baseline_stated = lf_is_baseline_stated(&state.answer, &request->groups);
    bool done = select_pairs(&state, request);
    lf_answer_use(&state.answer, state.selection.query);
    done = done && lf_add_compare_fields(&state.answer) &&
           lf_choose_threshold(&state.answer, &request->criteria, &state.threshold_pct) &&
           lf_parse_required(&state.answer, request->criteria.require_same, &state.required);
    lf_answer_add_ledger_fields(&state.answer);
    lf_adopt_groups(&state.answer, &state.selection.groups);
    for (size_t i = 0; i < state.selection.groups.list.count; i++)
        state.pairs += state.selection.groups.list.items[i].count - 1;
    if (done && !state.pairs)
        done = nothing_to_compare(&state.answer, &request->groups);
    done = done && add_comparisons(&state) &&
           (request->given ||
            lf_explain_baseline(&state.answer, &state.selection.groups, &request->groups)) &&
           conclude(&state);
    lf_selection_free(&state.selection);
    lf_gate_lines_free(&state.gate_lines);
    return lf_answer_finish(&state.answer, done);
}
