#include "analyze/findings/step_causes.h"
#include "query/answer/caveats.h"
#include "query/answer/gates.h"
#include "query/answer/hints.h"
#include "query/answer/ledger_rows.h"
#include "query/answer/locate.h"
#include "query/answer/sources.h"
#include "query/answer/titles.h"
#include "query/questions/history/sections.h"
#include "study/copies.h"
#include "study/tracks.h"

enum { MOST_IN_DETAIL = 4 };

/* Adds, for people, the ledger of the whole run's largest step. */
static bool add_why(const lf_history_state *state, const lf_history *history)
{
    const lf_step *steps = history->steps.items, *largest = steps;
    if (!state->answer.result->view.for_people || !history->is_whole || !history->steps.count)
        return true;
    for (const lf_step *it = steps; it < steps + history->steps.count; it++)
        if (fabs(it->after_s - it->before_s) > fabs(largest->after_s - largest->before_s))
            largest = it;
    lf_ledger ledger = {0};
    bool read = lf_draw_step_ledger(lf_ledgers_of(state->answer.query, state->answer.error),
                                    history, largest, &ledger);
    if (read)
        lf_add_brief_ledger_of(&state->answer, &ledger);
    lf_ledger_free(&ledger);
    return read;
}

static bool keep_step_ledgers(const lf_answer *answer, const lf_history *history)
{
    lf_app_findings *findings = lf_findings_of(answer, history->track->app);
    return !findings || !history->is_whole ||
           lf_add_step_ledgers(lf_ledgers_of(answer->query, answer->error), history,
                               &findings->step_ledgers);
}

static bool is_seen(const lf_timeline *line)
{
    for (size_t at = 0; at < line->history.track->count; at++)
        if (line->times[at].n)
            return true;
    return false;
}

/* The best source of parts that any two neighbouring points of the track share. */
static lf_source source_of(const lf_history_state *state, const lf_group *track)
{
    lf_source best = LF_FROM_NOTHING;
    for (size_t at = 1; at < track->count; at++) {
        lf_source common =
            lf_common_source(state->answer.query, track->configs[at - 1], &track->configs[at], 1);
        best = LF_MIN(best, common);
    }
    lf_tell_sources(&state->answer, best, track->configs, track->count);
    return best;
}

static lf_timeline new_timeline(const lf_answer *answer, const lf_group *track, int32_t part)
{
    return (lf_timeline){
        .history = {.track = track,
                    .part = part,
                    .is_whole = answer->catalog->parts.kind[part] == LF_PART_APPLICATION,
                    .points = lf_arena_alloc(answer->arena, track->count, sizeof(lf_leveled))},
        .times = lf_arena_alloc(answer->arena, track->count, sizeof(lf_summary))};
}

static bool follow_tracks(lf_history_state *state, const lf_groups *tracks,
                          const lf_part_list *parts)
{
    const lf_catalog *catalog = state->answer.catalog;
    for (const lf_group *track = tracks->list.items;
         track < tracks->list.items + tracks->list.count; track++) {
        size_t first = state->timelines.count;
        for (size_t i = 0; i < parts->count; i++)
            if (lf_same(catalog->parts.app[parts->items[i]], track->app))
                LF_PUSH(state->timelines, new_timeline(&state->answer, track, parts->items[i]));
        for (size_t at = 0; at < track->count; at++)
            lf_warn_about_config(&state->answer, track->configs[at]);
        if (state->timelines.count > first &&
            !lf_fetch_timelines(state->answer.query, source_of(state, track), state->threshold_pct,
                                state->timelines.items + first, state->timelines.count - first,
                                state->answer.error))
            return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < state->timelines.count; i++)
        if (is_seen(&state->timelines.items[i])) {
            state->timelines.items[kept] = state->timelines.items[i];
            state->timelines.items[kept].number = kept;
            kept++;
        }
    state->timelines.count = kept;
    return kept ||
           LF_UNANSWERED(&state->answer,
                         "it has no time in the chosen configs that follow each other in %s",
                         state->request->over);
}

static int largest_step_first(const void *left, const void *right)
{
    const lf_timeline *a = left, *b = right;
    int order = LF_ORDER(b->largest_step, a->largest_step);
    return order ? order : LF_ORDER(a->number, b->number);
}

/* Fills an app's findings from its timelines. */
static void put_findings(lf_app_findings *findings, const lf_timeline *lines, size_t count)
{
    const lf_timeline *largest = lines;
    for (const lf_timeline *line = lines; line < lines + count; line++) {
        for (size_t i = 0; i < line->history.steps.count; i++)
            LF_PUSH(findings->steps, line->history.steps.items[i]);
        if (largest_step_first(line, largest) < 0)
            largest = line;
    }
    findings->has_step = largest->history.steps.count > 0;
    findings->step_config = largest->history.track->configs[0];
}

static void lead_with_steps(const lf_history_state *state)
{
    const lf_timeline *lines = state->timelines.items;
    for (size_t first = 0, end = 0; first < state->timelines.count; first = end) {
        const char *app = lines[first].history.track->app;
        while (end < state->timelines.count && lf_same(lines[end].history.track->app, app))
            end++;
        if (state->answer.findings)
            put_findings(lf_findings_of(&state->answer, app), lines + first, end - first);
        if (state->answer.result->view.for_people)
            lf_add_steps(state, lines + first, end - first);
    }
}

/* Adds notes on the timelines that get no table: which of them drift, and how to see them. */
static void note_others(const lf_history_state *state, const lf_timeline *lines, size_t count)
{
    enum { NAMED = 5 };
    const lf_answer *answer = &state->answer;
    lf_texts drifting = {0};
    for (const lf_timeline *line = lines; line < lines + count; line++) {
        const lf_history *history = &line->history;
        const char *part =
            history->is_whole ? history->track->app : lf_part_title(answer, history->part);
        if (history->drift_pct != 0 && lf_is_worth_telling(state, line->share_pct))
            LF_PUSH(drifting, lf_arena_format(answer->arena, "%s by %+.1f%%",
                                              lf_title(answer, part, history->track->name),
                                              history->drift_pct));
    }
    if (drifting.count)
        lf_result_note(answer->result, "These drift: %s.",
                       lf_list(answer->arena, drifting.items, drifting.count, NAMED));
    free(drifting.items);
    const char *hint =
        lf_where_hint(answer, lines->history.track->configs[0], state->request->over);
    lf_result_note(answer->result,
                   "--top 0 adds the points of the %zu other histories; to choose one, %s%s.",
                   count, *hint ? "add conditions such as " : "name its part", hint);
}

static bool add_timelines(lf_history_state *state)
{
    size_t count = state->timelines.count, shown = count;
    if (lf_result_is_summary(state->answer.result)) {
        LF_SORT(state->timelines, largest_step_first);
        if (count > MOST_IN_DETAIL)
            shown = 1;
    }
    for (size_t i = 0; i < shown; i++) {
        lf_add_points(state, &state->timelines.items[i]);
        const lf_history *history = &state->timelines.items[i].history;
        if (!add_why(state, history) || !keep_step_ledgers(&state->answer, history))
            return false;
    }
    if (shown < count)
        note_others(state, state->timelines.items + shown, count - shown);
    return true;
}

static void find_tracks(lf_history_state *state)
{
    lf_groups *tracks = &state->tracks;
    state->singles.list.count = 0;
    const lf_query *query = state->answer.query;
    const lf_catalog *catalog = &query->catalog;
    bool *is_followed = lf_arena_alloc(state->answer.arena, catalog->configs.rows, sizeof(bool));
    size_t left_out = 0;
    for (const lf_app *app = query->apps; app < query->apps + query->app_count; app++) {
        size_t first = tracks->list.count;
        lf_find_tracks(catalog, app->configs, app->config_count, state->request->over,
                       state->column, tracks, &state->singles);
        for (const lf_group *it = tracks->list.items + first;
             it < tracks->list.items + tracks->list.count; it++)
            for (size_t i = 0; i < it->count; i++)
                is_followed[lf_original_config(catalog, it->configs[i])] = true;
        for (size_t i = 0; tracks->list.count > first && i < app->config_count; i++)
            left_out += !is_followed[lf_original_config(catalog, app->configs[i])];
    }
    if (left_out && tracks->list.count && !state->request->criteria.gate)
        lf_result_warn(state->answer.result,
                       "configs left out, as they lack %s or no comparable run comes before or "
                       "after them: %zu",
                       state->request->over, left_out);
}

static bool no_tracks(lf_history_state *state)
{
    const lf_answer *answer = &state->answer;
    const char *varying = lf_varying_labels(answer);
    const lf_app *app = answer->query->apps;
    const lf_caveat caveat =
        lf_find_caveat(answer->catalog, app->configs[0], app->configs[app->config_count - 1],
                       lf_varied_along(state->request->over));
    if (lf_is_unlike(caveat.differs))
        return LF_UNANSWERED(
            &state->answer,
            "there is no history: the configs are not like for like (%s). If that is meant, add "
            "--across %s",
            lf_caveat_text(answer, &caveat),
            lf_name_conditions(answer->arena, caveat.differs & ~(1U << LF_WORKERS)));
    return LF_UNANSWERED(
        &state->answer,
        "there is no history: no two chosen configs of an app follow each other in %s. "
        "%s%s",
        state->request->over,
        *varying ? "These labels differ: "
                 : "Aggregate the runs under one --label app=NAME, with a label such "
                   "as night",
        varying);
}

static bool choose_parts(lf_history_state *state, lf_part_list *parts)
{
    const lf_history_request *request = state->request;
    const lf_query *query = state->answer.query;
    if (request->where || !request->of_every_part)
        return lf_locate(&state->answer, request->where ? request->where : "<application>", parts);
    for (const lf_app *app = query->apps; app < query->apps + query->app_count; app++)
        for (int32_t part = app->application + 1; part < app->part_end; part++)
            LF_PUSH(*parts, part);
    return true;
}

static bool follow_times(lf_history_state *state)
{
    lf_part_list parts = {0};
    bool done = lf_add_history_fields(state) && choose_parts(state, &parts) &&
                follow_tracks(state, &state->tracks, &parts);
    if (done)
        lead_with_steps(state);
    done = done && add_timelines(state) && lf_gate_history(state);
    for (size_t i = 0; i < state->timelines.count; i++)
        free(state->timelines.items[i].history.steps.items);
    free(state->timelines.items);
    free(parts.items);
    return done;
}

lf_answer_status lf_ask_history(const lf_query *query, const lf_history_request *request,
                                lf_result *result, lf_app_findings *findings, lf_error *error)
{
    const char *over = request->over;
    lf_history_state state = {.answer = lf_answer_start(query, result, error),
                              .request = request,
                              .column = lf_key_column(query->stored, over, &result->arena, error)};
    state.answer.findings = findings;
    if (!state.column ||
        !lf_choose_threshold(&state.answer, &request->criteria, &state.threshold_pct))
        return LF_QUESTION_FAILED;
    if (!lf_same(over, "repeat"))
        find_tracks(&state);
    /* The repeats of a config are normally one point. If that gives no track, or the key is
     * `repeat`, split the configs by the key and look again. */
    if (!state.tracks.list.count) {
        lf_answer_use(&state.answer,
                      lf_query_split(query, &(lf_keys){&over, &state.column, 1}, &result->arena));
        find_tracks(&state);
    }
    lf_adopt_groups(&state.answer, &state.tracks);
    bool done = lf_require_runs(&state.answer) && (state.tracks.list.count || no_tracks(&state)) &&
                (request->metric
                     ? lf_follow_metric(&state.answer, request->metric, &state.tracks, state.column)
                     : follow_times(&state));
    lf_groups_free(&state.tracks);
    lf_groups_free(&state.singles);
    return lf_answer_finish(&state.answer, done);
}
