#include "analyze/groups/tracks.h"
#include "query/answer/differences.h"
#include "query/answer/hints.h"
#include "query/answer/ledger_rows.h"
#include "query/answer/locate.h"
#include "query/answer/sources.h"
#include "query/answer/titles.h"
#include "query/fetch/timelines.h"
#include "query/questions/metric_history.h"
#include "query/questions/questions.h"

#include <math.h>

enum {
    TRACK = LF_PART_FIELDS,
    CLOCK,
    WORKERS,
    N,
    RUNS,
    TIME,
    SPREAD,
    CHANGE,
    SINCE_FIRST,
    P,
    VERDICT,
    CULPRIT,
    CHANGED,
    FIELD_COUNT
};

static const lf_field fields[FIELD_COUNT] = {
    [TRACK] = {.name = "track"},
    [CLOCK] = {.name = "clock"},
    [WORKERS] = {.name = "workers", .style = LF_STYLE_COUNT},
    [N] = {.name = "n", .style = LF_STYLE_COUNT},
    [RUNS] = {.heading = "runs", .spare = 5},
    [TIME] = {.name = "time_s", .heading = "time (s)", .style = LF_STYLE_HUNDREDTHS},
    [SPREAD] = {"spread_pct", "spread (%)", LF_STYLE_HUNDREDTHS, .spare = 3},
    [CHANGE] = {.name = "change_pct", .heading = "step (%)", .style = LF_STYLE_SIGNED_TENTHS},
    [SINCE_FIRST] = {"since_first_pct", "since first (%)", LF_STYLE_SIGNED_TENTHS, .spare = 2},
    [P] = {"p_adjusted", "p", LF_STYLE_PROBABILITY, .spare = 4},
    [VERDICT] = {.name = "verdict", .style = LF_STYLE_VERDICT},
    [CULPRIT] = {.name = "mostly_in", .heading = "mostly in", .spare = 1},
    [CHANGED] = {.name = "changed"}};

enum { MOST_IN_DETAIL = 4, POINTS_SHOWN = 20, STEPS_TOLD = 5 };

typedef struct {
    lf_answer answer;
    const char *over;
    const char *const *column;
    double threshold_pct;
    LF_VECTOR(lf_timeline) timelines;
} following;

static double change_at(const lf_timeline *line, size_t from, size_t to)
{
    return to ? lf_change_pct(line->points[from].time.median, line->points[to].time.median) : NAN;
}

static void add_point(const following *state, const lf_timeline *line, size_t at)
{
    const lf_answer *answer = &state->answer;
    const lf_timeline_point *it = &line->points[at];
    int32_t config = line->track->configs[at];
    lf_cell *row = lf_add_part_row(answer, config, line->part);
    row[TRACK].text = line->track->name;
    row[CLOCK].text = lf_clock_name(line->track->clock);
    row[WORKERS].number = lf_count_cell(answer->catalog->configs.workers[config]);
    row[N].number = it->time.n;
    row[RUNS].text = lf_runs_cell(answer, (size_t)it->time.n,
                                  (size_t)answer->catalog->configs.run_count[config]);
    row[TIME].number = it->time.median;
    row[SPREAD].number = lf_spread_pct(it->time.mean, it->time.stddev);
    row[CHANGE].number = change_at(line, at - 1, at);
    row[SINCE_FIRST].number = change_at(line, 0, at);
    row[P].number = it->p_adjusted;
    row[VERDICT].text = it->verdict == LF_NO_VERDICT ? "" : lf_enum_member("verdict", it->verdict);
    row[CULPRIT].text = it->cause.name ? it->cause.name : "";
    if (answer->result->view.for_people)
        row[CULPRIT].text = lf_cause_name(answer, it->cause);
    row[CHANGED].text = lf_changes_cell(answer, line->track, at);
}

static void note_step(const following *state, const lf_timeline *line, size_t at)
{
    const lf_answer *answer = &state->answer;
    int verdict = line->points[at].verdict;
    lf_lines changed = lf_changes_at(answer, line->track, at);
    const char *what = "it is gone";
    if (verdict == LF_ONLY_TEST)
        what = "it appears";
    else if (verdict == LF_MOVED)
        what = "its work changed, or moved";
    else if (verdict != LF_ONLY_BASE)
        what = lf_arena_format(answer->arena, "%s, from %.2f to %.2f s",
                               lf_enum_member("verdict", verdict), line->points[at - 1].time.median,
                               line->points[at].time.median);
    lf_section_note(answer->result, "At %s=%s: %s. %s", state->over,
                    lf_config_value(answer->catalog, state->column, line->track->configs[at]), what,
                    changed.count ? "Changed there:" : "No recorded fact changed.");
    for (size_t i = 0; i < changed.count; i++)
        lf_section_note(answer->result, "- %s", changed.items[i]);
    free(changed.items);
}

static void note_steps(const following *state, const lf_timeline *line)
{
    lf_result *result = state->answer.result;
    size_t count = line->track->count, steps = 0;
    for (size_t at = 0; at < count; at++)
        steps += lf_is_change(line->points[at].verdict);
    size_t skipped = lf_result_is_summary(result) && steps > STEPS_TOLD ? steps - STEPS_TOLD : 0;
    if (skipped)
        lf_section_note(result, "The last %d of %zu steps:", STEPS_TOLD, steps);
    for (size_t at = 0, seen = 0; at < count; at++)
        if (lf_is_change(line->points[at].verdict) && seen++ >= skipped)
            note_step(state, line, at);
    if (!steps && (line->overall == LF_SLOWER || line->overall == LF_FASTER))
        lf_section_note(result,
                        "No one step is a change, but it drifts: %+.1f%% from first to last.",
                        change_at(line, 0, count - 1));
    else if (!steps)
        lf_section_note(result, "No change beyond %g%% and noise.", state->threshold_pct);
}

/* Of too many points, keeps the latest steps with the points before them, then the latest others.
 */
static bool *choose_points(const following *state, const lf_timeline *line, size_t *left_out)
{
    size_t count = line->track->count;
    size_t room = LF_MIN(count, lf_result_limit(state->answer.result, POINTS_SHOWN));
    bool *kept = lf_arena_alloc(state->answer.arena, count, sizeof *kept);
    *left_out = count - room;
    for (int pass = 0; pass < 2; pass++)
        for (size_t at = count; room && at-- > 0;) {
            bool telling_point = at + 1 == count || lf_is_change(line->points[at].verdict) ||
                                 lf_is_change(line->points[at + 1].verdict);
            if (!kept[at] && (pass || telling_point)) {
                kept[at] = true;
                room--;
            }
        }
    return kept;
}

/* Of the step that gained or lost most. */
static bool add_why(const following *state, const lf_timeline *line)
{
    size_t largest = 0;
    double most_s = 0;
    for (size_t at = 1; at < line->track->count; at++) {
        double step_s = fabs(line->points[at].time.median - line->points[at - 1].time.median);
        if (lf_is_change(line->points[at].verdict) && step_s > most_s) {
            largest = at;
            most_s = step_s;
        }
    }
    if (!largest)
        return true;
    const lf_ledger_subject subject = lf_subject_of_step(line->track, largest);
    return lf_add_why(&state->answer, &subject);
}

static bool add_timeline(const following *state, const lf_timeline *line)
{
    const lf_answer *answer = &state->answer;
    const int shown[] = {lf_key_field(answer, state->over, state->column),
                         RUNS,
                         TIME,
                         SPREAD,
                         CHANGE,
                         SINCE_FIRST,
                         P,
                         VERDICT,
                         CULPRIT,
                         LF_NO_FIELD};
    bool whole = answer->catalog->parts.kind[line->part] == LF_PART_APPLICATION;
    const char *name = line->track->name;
    lf_section_begin(answer->result, shown, "%s over %s%s%s%s%s", lf_part_title(answer, line->part),
                     state->over, *name ? " at " : "", name, whole ? ", in " : "",
                     whole ? lf_clock_title(line->track->clock) : "");
    size_t left_out = 0;
    const bool *kept = answer->result->view.sort ? NULL : choose_points(state, line, &left_out);
    for (size_t at = 0; at < line->track->count; at++)
        if (!kept || kept[at])
            add_point(state, line, at);
    lf_section_latest(answer->result)->omitted = left_out;
    lf_section_end(answer->result, LF_NO_FIELD, POINTS_SHOWN);
    note_steps(state, line);
    return !whole || add_why(state, line);
}

static bool is_seen(const lf_timeline *line)
{
    for (size_t at = 0; at < line->track->count; at++)
        if (line->points[at].time.n)
            return true;
    return false;
}

/* The best that two points of the track share. */
static lf_source source_of(const following *state, const lf_group *track)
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

static bool follow_tracks(following *state, const lf_groups *tracks, const lf_part_list *parts)
{
    const lf_catalog *catalog = state->answer.catalog;
    for (const lf_group *track = tracks->list.items;
         track < tracks->list.items + tracks->list.count; track++) {
        size_t first = state->timelines.count;
        for (size_t i = 0; i < parts->count; i++)
            if (lf_same(catalog->parts.app[parts->items[i]], track->app))
                LF_PUSH(state->timelines,
                        (lf_timeline){.track = track,
                                      .part = parts->items[i],
                                      .points = lf_arena_alloc(state->answer.arena, track->count,
                                                               sizeof(lf_timeline_point))});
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
                         state->over);
}

static int largest_step_first(const void *left, const void *right)
{
    const lf_timeline *a = left, *b = right;
    int order = LF_ORDER(b->largest_step, a->largest_step);
    return order ? order : LF_ORDER(a->number, b->number);
}

static void find_largest_steps(const following *state)
{
    const lf_timeline *lines = state->timelines.items, *largest = NULL;
    for (size_t i = 0; state->answer.findings && i < state->timelines.count; i++) {
        lf_app_findings *findings = lf_findings_of(&state->answer, lines[i].track->app);
        /* An app's timelines are consecutive. */
        if (lines[i].largest_step > 0 &&
            (!findings->has_step || !largest || largest_step_first(&lines[i], largest) < 0)) {
            largest = &lines[i];
            findings->has_step = true;
            findings->step_config = largest->track->configs[0];
        }
    }
}

static bool add_timelines(following *state)
{
    lf_result *result = state->answer.result;
    size_t count = state->timelines.count, shown = count;
    if (lf_result_is_summary(result)) {
        LF_SORT(state->timelines, largest_step_first);
        if (count > MOST_IN_DETAIL)
            shown = 1;
    }
    for (size_t i = 0; i < shown; i++)
        if (!add_timeline(state, &state->timelines.items[i]))
            return false;
    size_t stepping = 0;
    for (size_t i = shown; i < count; i++)
        stepping += state->timelines.items[i].largest_step > 0;
    if (shown < count)
        lf_result_note(result,
                       "No step is larger in the %zu other histories, of which %zu have one. "
                       "--top 0 shows all; choose one with conditions such as %s.",
                       count - shown, stepping,
                       lf_where_hint(&state->answer,
                                     state->timelines.items[shown].track->configs[0], state->over));
    return true;
}

static void find_tracks(const following *state, lf_groups *tracks)
{
    const lf_query *query = state->answer.query;
    size_t left_out = 0;
    for (const lf_app *app = query->apps; app < query->apps + query->app_count; app++) {
        size_t first = tracks->list.count;
        lf_find_tracks(&query->catalog, app->configs, app->config_count, state->over, state->column,
                       tracks);
        left_out += tracks->list.count > first ? app->config_count : 0;
        for (size_t i = first; i < tracks->list.count; i++)
            left_out -= tracks->list.items[i].count;
    }
    if (left_out)
        lf_result_warn(
            state->answer.result,
            "configs left out, as they lack %s or nothing like them comes before or after: %zu",
            state->over, left_out);
}

static bool no_tracks(following *state)
{
    const char *varying = lf_varying_labels(&state->answer);
    return LF_UNANSWERED(
        &state->answer,
        "there is no history: no two chosen configs of an app follow each other in %s. "
        "%s%s",
        state->over,
        *varying ? "These labels differ: "
                 : "Aggregate the runs under one --label app=NAME, with a label such "
                   "as night",
        varying);
}

static bool choose_parts(following *state, const lf_history_request *request, lf_part_list *parts)
{
    const lf_query *query = state->answer.query;
    if (request->where || !request->of_every_part)
        return lf_locate(&state->answer, request->where ? request->where : "<application>", parts);
    for (const lf_app *app = query->apps; app < query->apps + query->app_count; app++)
        for (int32_t part = app->application + 1; part < app->part_end; part++)
            LF_PUSH(*parts, part);
    return true;
}

static bool follow_times(following *state, const lf_history_request *request,
                         const lf_groups *tracks)
{
    lf_part_list parts = {0};
    bool done = lf_answer_add_fields(&state->answer, LF_PART_FIELDS, fields, FIELD_COUNT) &&
                choose_parts(state, request, &parts) && follow_tracks(state, tracks, &parts);
    if (done) {
        lf_answer_add_key(&state->answer, state->over, state->column);
        lf_answer_add_ledger_fields(&state->answer);
        find_largest_steps(state);
        done = add_timelines(state);
    }
    free(state->timelines.items);
    free(parts.items);
    return done;
}

lf_answer_status lf_ask_history(const lf_query *query, const lf_history_request *request,
                                lf_result *result, lf_app_findings *findings, lf_error *error)
{
    const char *over = request->over;
    following state = {.answer = lf_answer_start(query, result, error),
                       .over = over,
                       .column = lf_key_column(query->stored, over, &result->arena, error)};
    state.answer.findings = findings;
    const lf_job_requests *job = state.column ? lf_read_requests(query->contents, error) : NULL;
    if (!job)
        return LF_QUESTION_FAILED;
    state.threshold_pct = job->threshold_pct;
    lf_groups tracks = {0};
    if (!lf_same(over, "repeat"))
        find_tracks(&state, &tracks);
    /* Repeats are one point, unless the history is theirs. */
    if (!tracks.list.count) {
        lf_answer_use(&state.answer,
                      lf_query_split(query, &(lf_keys){&over, &state.column, 1}, &result->arena));
        find_tracks(&state, &tracks);
    }
    lf_adopt_groups(&state.answer, &tracks);
    bool done =
        lf_require_runs(&state.answer) && (tracks.list.count || no_tracks(&state)) &&
        (request->metric ? lf_follow_metric(&state.answer, request->metric, &tracks, state.column)
                         : follow_times(&state, request, &tracks));
    lf_groups_free(&tracks);
    return lf_answer_finish(&state.answer, done);
}
