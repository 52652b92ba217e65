/* `history --fail-over`: the latest level of each history against its best. */
#include "query/answer/caveats.h"
#include "query/answer/gates.h"
#include "query/answer/titles.h"
#include "query/questions/history/sections.h"
#include "study/order.h"

typedef struct {
    lf_keys required;
    lf_run_order order;
    const char *since; /* as it is ordered; or NULL */
    lf_lines failures;
} judging;

/* The last point up to --since, or else the first; or the count, if all come before it. */
static size_t first_judged(const lf_catalog *catalog, const judging *gating, const lf_group *track)
{
    size_t first = 0;
    for (size_t at = 0; gating->since && at < track->count; at++) {
        const char *text = lf_config_value(catalog, gating->order.texts, track->configs[at]);
        int order = lf_value_order(text, gating->since);
        if (order <= 0)
            first = order && at + 1 == track->count ? track->count : at;
    }
    return first;
}

static bool place_since(const lf_following *state, judging *gating)
{
    const lf_answer *answer = &state->answer;
    const char *since = state->request->since, *over = state->request->over;
    if (!since)
        return true;
    gating->order = lf_order_runs(answer->catalog, over, state->column, true, answer->arena);
    gating->since = lf_order_text(answer->catalog, &gating->order, since, answer->arena);
    if (!gating->since)
        return LF_MISUSE(answer->error,
                         "--since: no run has %s=%s, which has no order to place it by", over,
                         since);
    /* Night 42 is night 0042. */
    double wanted, number;
    for (size_t run = 0; run < answer->catalog->runs.rows; run++)
        if (lf_to_number(gating->since, &wanted) &&
            lf_to_number(gating->order.texts[run], &number) && number == wanted)
            gating->since = gating->order.texts[run];
    return true;
}

static const char *subject_of(const lf_following *state, const lf_history *history)
{
    const lf_answer *answer = &state->answer;
    const lf_group *track = history->track;
    return lf_title(answer, history->is_whole ? track->app : lf_part_title(answer, history->part),
                    track->name);
}

static const char *describe(const lf_following *state, const lf_history *history,
                            const lf_setback *setback)
{
    const lf_answer *answer = &state->answer;
    const lf_step *worst = NULL;
    for (size_t i = 0; i < history->steps.count; i++) {
        const lf_step *step = &history->steps.items[i];
        if (step->at > setback->best && step->verdict == LF_SLOWER &&
            (!worst || step->after_s - step->before_s > worst->after_s - worst->before_s))
            worst = step;
    }
    const char *how = "with no one step";
    if (worst)
        how = lf_arena_format(answer->arena, "with a step at %s%s%s%s",
                              lf_point_title(state, history->track, worst->at),
                              worst->cause.name ? " in " : "", lf_cause_name(answer, worst->cause),
                              worst->is_confirmed ? "" : " that is not yet confirmed");
    const lf_caveat caveat =
        lf_caveat_between(state, history->track, setback->best, setback->latest);
    return lf_arena_format(answer->arena, "%s is %.1f%% slower than at %s, %s%s",
                           subject_of(state, history), setback->change_pct,
                           lf_point_title(state, history->track, setback->best), how,
                           lf_caveat_aside(answer, &caveat));
}

/* A point that the levels leave out may still be the start of a regression. */
static void warn_of_last_point(const lf_following *state, const lf_history *history,
                               const lf_setback *setback)
{
    const lf_leveled *last = &history->points[setback->latest];
    double change_pct = lf_change_pct(last->level_s, last->time_s);
    const char *subject = subject_of(state, history);
    if (last->is_outlier && lf_is_over(state->request->criteria.gate, change_pct))
        lf_result_warn_of(state->answer.result, "last point", subject,
                          "%s is %.1f%% slower at %s but passes the gate, as a disturbed run can "
                          "explain that; the next point will tell",
                          subject, change_pct,
                          lf_point_title(state, history->track, setback->latest));
}

static bool judge(lf_following *state, const lf_timeline *line, judging *gating)
{
    const lf_history *history = &line->history;
    const lf_group *track = history->track;
    lf_gate *gate = state->request->criteria.gate;
    size_t first = first_judged(state->answer.catalog, gating, track);
    for (size_t at = first + 1; at < track->count; at++)
        if (!lf_require_same(&state->answer, &gating->required, track->configs[at - 1],
                             track->configs[at]))
            return false;
    const lf_setback setback = lf_find_setback(history, first);
    if (!gate || isnan(setback.change_pct) || !lf_is_worth_telling(state, line->share_pct))
        return true;
    gate->judged++;
    if (lf_is_over(gate, setback.change_pct)) {
        gate->failed++;
        LF_PUSH(gating->failures, describe(state, history, &setback));
    } else {
        warn_of_last_point(state, history, &setback);
    }
    const lf_caveat caveat = lf_caveat_between(state, track, setback.best, setback.latest);
    const lf_caveat whole = lf_caveat_between(state, track, first, setback.latest);
    gate->unlike += caveat.differs || whole.differs;
    gate->differs |= caveat.differs | whole.differs;
    return true;
}

bool lf_gate_history(lf_following *state)
{
    lf_answer *answer = &state->answer;
    lf_gate *gate = state->request->criteria.gate;
    judging gating = {0};
    bool done =
        lf_parse_required(answer, state->request->criteria.require_same, &gating.required) &&
        place_since(state, &gating);
    for (size_t i = 0; done && i < state->timelines.count; i++)
        done = judge(state, &state->timelines.items[i], &gating);
    if (done && gate && !gate->judged)
        done = LF_UNANSWERED(answer, "the gate has nothing to judge: no history has a time%s%s",
                             state->request->since ? " at or after " : "",
                             state->request->since ? state->request->since : "");
    if (done && gate)
        lf_note_gate(answer, gate, gate->judged, "series", &gating.failures);
    if (done && gate && gate->failed)
        lf_result_note(answer->result, "To accept a step, give its %s to --since.",
                       state->request->over);
    free(gating.failures.items);
    return done;
}
