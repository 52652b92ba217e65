/* `history --fail-over`: the latest level of each history against its best. */
#include "query/questions/history/gate.h"

#include "query/answer/caveats.h"
#include "query/answer/hints.h"
#include "query/answer/titles.h"
#include "query/fetch/programs.h"

/* One history, as it is judged. */
typedef struct {
    lf_history_gate *gating;
    const lf_history *history;
    const char *subject;
    size_t first;    /* the first point that counts; see lf_first_judged */
    bool is_current; /* no other track of its lineage goes on later */
} trial;

static const char *subject_of(const lf_answer *answer, const lf_history *history)
{
    const lf_group *track = history->track;
    const char *first_app = answer->catalog->configs.app[*track->configs];
    const char *name = history->is_whole ? track->app : lf_part_title(answer, history->part);
    if (!lf_same(first_app, track->app))
        name = LF_JOIN(answer->arena, name, ", formerly ", first_app, ",");
    return lf_title(answer, name, track->name);
}

static const char *point_title(const trial *it, size_t at)
{
    return lf_point_title(it->gating->state, it->history->track, at);
}

/* Records a regression. `at` is the point since which the history has been as slow as it is now. */
static void add_regression(const trial *it, size_t at, const char *text)
{
    lf_history_gate *gating = it->gating;
    int32_t config = it->history->track->configs[at];
    if (!gating->lines.regressions.count ||
        gating->positions[config] > gating->positions[gating->latest_regression])
        gating->latest_regression = config;
    LF_PUSH(gating->lines.regressions, text);
}

static void add_setback(const trial *it, const lf_setback *setback)
{
    const lf_answer *answer = &it->gating->state->answer;
    const lf_step *worst = NULL, *unclear = NULL;
    for (size_t i = 0; i < it->history->steps.count; i++) {
        const lf_step *step = &it->history->steps.items[i];
        if (step->at > setback->best && step->verdict == LF_SLOWER &&
            (!worst || step->after_s - step->before_s > worst->after_s - worst->before_s))
            worst = step;
        if (step->at > setback->best && step->verdict == LF_UNCLEAR)
            unclear = step;
    }
    if (unclear && !worst) {
        if (lf_count_unjudged(&it->gating->lines))
            lf_tell_unjudged(
                &it->gating->lines,
                "%s seems %.1f%% slower since %s, but idle threads could explain that. Give the "
                "experiments' directories, which have the threads' times.",
                it->subject, setback->change_pct, point_title(it, unclear->at));
        return;
    }
    const char *how = "and has drifted there";
    if (worst)
        how = lf_arena_format(answer->arena, "with a step at %s%s%s%s", point_title(it, worst->at),
                              worst->cause.name ? " in " : "", lf_cause_name(answer, worst->cause),
                              worst->is_confirmed ? "" : " that is not yet confirmed");
    size_t level = setback->latest;
    while (worst && level > worst->at && !it->history->points[level].starts_level)
        level--;
    add_regression(it, level,
                   lf_arena_format(answer->arena,
                                   "%s is %.1f%% slower%s than its steady time at %s, %s",
                                   it->subject, setback->change_pct,
                                   it->is_current ? ""
                                                  : LF_JOIN(answer->arena, ", as of ",
                                                            point_title(it, setback->latest), ","),
                                   point_title(it, setback->best), how));
}

/* Judges the newest point by its own time. The levels ignore an outlier, as the history may come
 * back after it, but for the newest point that cannot be known yet. */
static void judge_newest_point(const trial *it, const lf_setback *setback, size_t at)
{
    lf_gate_lines *lines = &it->gating->lines;
    const lf_leveled *point = &it->history->points[at];
    double best_s = it->history->points[setback->best].level_s;
    double change_pct = lf_change_pct(best_s, point->time_s);
    if (!lf_is_over(lines->gate, change_pct))
        return;
    const char *what =
        lf_arena_format(lines->answer->arena, "%s is %.1f%% slower at %s than at %s", it->subject,
                        change_pct, point_title(it, at), point_title(it, setback->best));
    if (point->is_outlier && lf_is_over(lines->gate, lf_change_pct(best_s, point->fastest_s))) {
        add_regression(it, at,
                       LF_JOIN(lines->answer->arena, what, ", and every repeat is over the limit"));
    } else if (lf_is_far_over(lines->gate, change_pct)) {
        if (lf_count_unjudged(lines))
            lf_tell_unjudged(lines,
                             "%s, but noise or a disturbed run could explain that. Add repeats of "
                             "that run, or wait for the next.",
                             what);
    } else if (point->is_outlier) {
        lf_result_warn_of(lines->answer->result, "last point", it->subject,
                          "%s but passes the gate, as a disturbed run can explain that; the next "
                          "point will tell",
                          what);
    }
}

/* A first point that is an outlier may have been the true level, as no earlier point shows
 * otherwise. So if the latest level is far slower than it, the history counts as unjudged. */
static void judge_first_point(const trial *it, const lf_setback *setback)
{
    lf_gate_lines *lines = &it->gating->lines;
    const lf_leveled *points = it->history->points;
    double change_pct = lf_change_pct(points->time_s, points[setback->latest].level_s);
    if (!it->first && it->history->is_whole && points->is_outlier &&
        lf_is_far_over(lines->gate, change_pct) && lf_count_unjudged(lines))
        lf_tell_unjudged(
            lines,
            "%s is %.1f%% slower than at %s, but that one point may have been a fluke. "
            "If it was, add %s.",
            it->subject, change_pct, point_title(it, 0),
            lf_since_hint(it->gating, it->history->track->configs[1]));
}

/* A counter of builds may start again, which sorts the newest runs among the oldest. So if the run
 * with the latest date is not the last point, and is slower than that by more than the limit, the
 * history counts as unjudged. */
static void judge_last_run(const trial *it, const lf_setback *setback)
{
    lf_gate_lines *lines = &it->gating->lines;
    const lf_catalog *catalog = lines->answer->catalog;
    const char *const *dates = lf_keyed_column(&catalog->facts, "date");
    const int32_t *configs = it->history->track->configs;
    const lf_leveled *points = it->history->points;
    if (!dates || !it->history->is_whole || lf_varied_along(it->history->track->key))
        return;
    size_t last_run = setback->latest;
    for (size_t at = it->first; at < setback->latest; at++)
        if (strcmp(lf_config_value(catalog, dates, configs[at]),
                   lf_config_value(catalog, dates, configs[last_run])) > 0)
            last_run = at;
    const lf_leveled *point = &points[last_run];
    double change_pct = lf_change_pct(points[setback->latest].level_s,
                                      point->is_outlier ? point->time_s : point->level_s);
    if (last_run != setback->latest && lf_is_over(lines->gate, change_pct) &&
        lf_count_unjudged(lines))
        lf_tell_unjudged(lines,
                         "%s is %.1f%% slower at %s, which was run last, than at %s. If that is an "
                         "old build, add %s; if not, use --over date.",
                         it->subject, change_pct, point_title(it, last_run),
                         point_title(it, setback->latest),
                         lf_since_hint(it->gating, configs[last_run + 1]));
}

/* Whether point `at` has other workers than the last point. If so, reports the history as
 * unjudged. */
static bool has_other_workers(const trial *it, size_t at)
{
    const lf_group *track = it->history->track;
    lf_gate_lines *lines = &it->gating->lines;
    size_t change = track->count - 1;
    const lf_caveat caveat = lf_caveat_between(it->gating->state, track, at, change);
    if (!caveat.differs)
        return false;
    while (!lf_caveat_between(it->gating->state, track, change - 1, track->count - 1).differs)
        change--;
    if (lf_count_unjudged(lines))
        lf_tell_unjudged(
            lines,
            "%s from %s to %s; %s. If that is meant, add --across workers; or accept all "
            "that came before with %s.",
            it->subject, point_title(it, at), point_title(it, track->count - 1),
            lf_caveat_text(lines->answer, &caveat),
            lf_since_hint(it->gating, track->configs[change]));
    return true;
}

/* Judges the levels of a history. Returns false if it has no time, or its workers changed. */
static bool judge_levels(const trial *it)
{
    const lf_group *track = it->history->track;
    const lf_setback setback = lf_find_setback(it->history, it->first);
    if (isnan(setback.change_pct))
        return false;
    if (lf_is_over(it->gating->lines.gate, setback.change_pct)) {
        if (has_other_workers(it, setback.best))
            return false;
        add_setback(it, &setback);
        return true;
    }
    if (has_other_workers(it, it->first))
        return false;
    judge_first_point(it, &setback);
    judge_last_run(it, &setback);
    const int32_t *positions = it->gating->positions;
    for (size_t at = setback.latest; it->is_current && at > it->first; at--)
        if (positions[track->configs[at]] == positions[track->configs[setback.latest]])
            judge_newest_point(it, &setback, at);
    return true;
}

static bool has_two_clocks(const lf_catalog *catalog, const lf_group *track)
{
    size_t with_total = 0;
    for (size_t at = 0; at < track->count; at++)
        with_total += lf_has_total_time(catalog, track->configs[at]);
    return with_total && with_total < track->count;
}

/* Judges the whole run again by the other clock. Where only some points have Total Time, a step may
 * show in just one of the two. */
static void judge_in_other_clock(const trial *it)
{
    const lf_history_state *state = it->gating->state;
    lf_group track = *it->history->track;
    track.clock = track.clock == LF_CLOCK_TOTAL ? LF_CLOCK_PROFILED : LF_CLOCK_TOTAL;
    lf_history history = lf_whole_run_history(state->answer.catalog, &track, state->threshold_pct);
    trial other = *it;
    other.history = &history;
    other.subject = LF_JOIN(state->answer.arena, "the ",
                            lf_measure_title(it->gating->state->answer.query, track.clock), " of ",
                            it->subject);
    const lf_setback setback = lf_find_setback(&history, it->first);
    if (lf_is_over(it->gating->lines.gate, setback.change_pct))
        add_setback(&other, &setback);
    lf_history_free(&history);
}

static void tell_if_untimed(const trial *it)
{
    const lf_group *track = it->history->track;
    size_t last = track->count - 1;
    /* Parts may come and go. But if one that was asked for by name is missing from the last point,
     * that is reported. */
    const lf_leveled *point = &it->history->points[last];
    bool is_gone = it->gating->state->request->where && point->time_s == 0;
    if (it->is_current && is_gone && lf_count_unjudged(&it->gating->lines))
        lf_tell_unjudged(&it->gating->lines, "%s is not in the run at %s. Name it as it is there.",
                         it->subject, point_title(it, last));
    const lf_answer *answer = &it->gating->state->answer;
    const lf_profile newest = lf_profile_of(answer->catalog, track->configs[last]);
    if (it->is_current && lf_is_by_metric(answer->query) && lf_lacks_values(&newest)) {
        if (lf_count_unjudged(&it->gating->lines))
            lf_tell_unjudged(&it->gating->lines, "%s at %s: %s", it->subject, point_title(it, last),
                             lf_advice_on_lacking_values(answer->query, answer->arena));
        return;
    }
    if (it->is_current && isnan(point->level_s) && lf_count_unjudged(&it->gating->lines))
        lf_tell_unjudged(&it->gating->lines,
                         "%s has no %s at %s. Aggregate the whole report of that run, or run it "
                         "again.",
                         it->subject, it->history->is_whole ? lf_clock_title(track->clock) : "time",
                         point_title(it, last));
}

/* Whether the order of the points is only a guess. If so, reports the history as unjudged, as in
 * the wrong order a regression would look like a gain. */
static bool has_guessed_order(const trial *it)
{
    lf_gate_lines *lines = &it->gating->lines;
    const lf_group *track = it->history->track;
    const char *guess =
        lf_is_layout_key(track->key)
            ? NULL
            : lf_why_order_is_a_guess(lines->answer->catalog, &it->gating->order,
                                      track->configs + it->first, track->count - it->first,
                                      lines->answer->arena);
    if (guess && lf_count_unjudged(lines))
        lf_tell_unjudged(lines, "%s; %s. Give --over a label that numbers the builds.", it->subject,
                         guess);
    return guess != NULL;
}

/* "app from night=3 up to night=8". The start is left out if it is the first point. */
static const char *judged_range(const trial *it)
{
    lf_arena *arena = it->gating->state->answer.arena;
    const size_t latest = lf_find_setback(it->history, it->first).latest;
    if (it->first && it->first >= latest)
        return LF_JOIN(arena, it->subject, " at ", point_title(it, latest),
                       " alone, as --since accepts all before it");
    const char *start = it->first ? LF_JOIN(arena, " from ", point_title(it, it->first)) : "";
    return LF_JOIN(arena, it->subject, start, " up to ", point_title(it, latest));
}

static void judge(lf_history_gate *gating, const lf_history *history, bool is_current)
{
    const lf_answer *answer = &gating->state->answer;
    const lf_group *track = history->track;
    const trial it = {gating, history, subject_of(answer, history), lf_first_judged(gating, track),
                      is_current};
    if (it.first == track->count)
        return;
    size_t regressions = gating->lines.regressions.count;
    tell_if_untimed(&it);
    if (!judge_levels(&it))
        return;
    if (history->is_whole && gating->lines.regressions.count == regressions &&
        has_two_clocks(answer->catalog, track))
        judge_in_other_clock(&it);
    if (gating->lines.regressions.count > regressions || !has_guessed_order(&it))
        lf_count_judged(&gating->lines, judged_range(&it), regressions);
}

static bool follows_whole_runs(const lf_history_state *state)
{
    return !state->request->where && !state->request->of_every_part;
}

/* Judges the histories along a track. `first_lines` is by config: 1 + the index of the first
 * timeline that starts there, or 0. */
static void judge_track(lf_history_gate *gating, const lf_group *track, const size_t *first_lines,
                        bool is_current)
{
    const lf_history_state *state = gating->state;
    const lf_timeline *end = state->timelines.items + state->timelines.count;
    const lf_timeline *line = first_lines[*track->configs]
                                  ? &state->timelines.items[first_lines[*track->configs] - 1]
                                  : end;
    /* The whole run's history is computed here in two cases. A track that goes on under another
     * app's name is longer than its timeline. And with --of the whole run has no timeline, but must
     * be judged too, as a new part has no earlier level to be slower than. */
    bool lacks_timeline =
        follows_whole_runs(state) && (line == end || line->history.track->count < track->count);
    if (lacks_timeline || (!state->request->where && state->request->of_every_part)) {
        lf_history history =
            lf_whole_run_history(state->answer.catalog, track, state->threshold_pct);
        judge(gating, &history, is_current);
        lf_history_free(&history);
    }
    for (; !lacks_timeline && line < end && line->history.track->configs == track->configs; line++)
        if (lf_is_worth_telling(state, line->share_pct))
            judge(gating, &line->history, is_current);
}

static void count_fresh_start(lf_history_gate *gating, const lf_group *track)
{
    const lf_answer *answer = &gating->state->answer;
    lf_count_judged(&gating->lines,
                    LF_JOIN(answer->arena, lf_title(answer, track->app, track->name),
                            ", which starts afresh at ", lf_point_title(gating->state, track, 0)),
                    gating->lines.regressions.count);
}

static void judge_lineage(lf_history_gate *gating, const lf_lineage *lineage,
                          const size_t *first_lines)
{
    const int32_t *positions = gating->positions;
    for (const lf_group *it = lineage->tracks; it < lineage->tracks + lineage->track_count; it++) {
        int32_t last = positions[it->configs[it->count - 1]];
        if (positions[*it->configs] == last && last == positions[gating->newest] &&
            lf_is_accepted(gating, *it->configs))
            count_fresh_start(gating, it);
        if (positions[*it->configs] < last)
            judge_track(gating, it, first_lines,
                        last == positions[lineage->configs[lineage->count - 1]]);
    }
}

static bool find_lineages(lf_history_gate *gating)
{
    const lf_history_state *state = gating->state;
    const lf_answer *answer = &state->answer;
    const lf_query *query = answer->query;
    int32_t *configs =
        lf_arena_alloc(answer->arena, answer->catalog->configs.rows, sizeof *configs);
    size_t count = 0;
    for (int32_t config = 0; (size_t)config < answer->catalog->configs.rows; config++)
        if (query->config_chosen[config])
            configs[count++] = config;
    gating->positions =
        lf_number_positions(answer->catalog, &gating->order, configs, count, answer->arena);

    /* Only the whole run can be followed from one app to another. */
    int32_t *of_app = lf_arena_alloc(answer->arena, query->app_count, sizeof *of_app);
    for (size_t i = 0; i < query->app_count; i++)
        of_app[i] = (int32_t)i;
    if (follows_whole_runs(state) && !lf_fetch_programs(query, of_app, answer->error))
        return false;
    size_t longer = state->tracks.list.count;
    count = longer + state->singles.list.count;
    lf_group *tracks = lf_arena_alloc(answer->arena, count, sizeof *tracks);
    int32_t *programs = lf_arena_alloc(answer->arena, count, sizeof *programs);
    for (size_t i = 0; i < count; i++) {
        tracks[i] =
            i < longer ? state->tracks.list.items[i] : state->singles.list.items[i - longer];
        programs[i] = of_app[lf_find_app(query, tracks[i].app) - query->apps];
        int32_t last = tracks[i].configs[tracks[i].count - 1];
        if (!i || gating->positions[last] > gating->positions[gating->newest])
            gating->newest = last;
    }
    gating->lineages = lf_find_lineages(answer->catalog, tracks, count, programs, gating->positions,
                                        answer->arena);
    return true;
}

static int by_number(const void *left, const void *right)
{
    return LF_ORDER(((const lf_timeline *)left)->number, ((const lf_timeline *)right)->number);
}

static bool apply_gate(lf_history_gate *gating)
{
    lf_history_state *state = gating->state;
    lf_answer *answer = &state->answer;
    const lf_gate *gate = gating->lines.gate;
    if (!find_lineages(gating))
        return false;
    LF_SORT(state->timelines, by_number);
    size_t *first_lines =
        lf_arena_alloc(answer->arena, answer->catalog->configs.rows, sizeof *first_lines);
    for (size_t i = state->timelines.count; i > 0; i--)
        first_lines[*state->timelines.items[i - 1].history.track->configs] = i;
    for (size_t i = 0; i < gating->lineages.count; i++)
        judge_lineage(gating, &gating->lineages.items[i], first_lines);
    if (!lf_find_unjudged(gating))
        return false;
    if (!gate->judged && !gate->unjudged)
        return LF_UNANSWERED(answer, "the gate has nothing to judge: no history has a time%s%s",
                             gating->since ? " at or after " : "",
                             gating->since ? state->request->since : "");
    if (gate->failed)
        gating->lines.to_accept = LF_JOIN(answer->arena, "If that is intended, add ",
                                          lf_since_hint(gating, gating->latest_regression),
                                          " to judge only later changes.");
    lf_note_gate(&gating->lines, "history");
    return true;
}

static bool apply_require_same(const lf_history_gate *gating)
{
    lf_history_state *state = gating->state;
    lf_keys required;
    bool same = lf_parse_required(&state->answer, state->request->criteria.require_same, &required);
    for (size_t i = 0; same && required.count && i < state->timelines.count; i++) {
        const lf_group *track = state->timelines.items[i].history.track;
        for (size_t at = lf_first_judged(gating, track) + 1; same && at < track->count; at++)
            same = lf_require_same(&state->answer, &required, track->configs[at - 1],
                                   track->configs[at]);
    }
    return same;
}

bool lf_gate_history(lf_history_state *state)
{
    lf_answer *answer = &state->answer;
    const lf_history_request *request = state->request;
    if (!request->criteria.gate && !request->criteria.require_same)
        return true;
    lf_history_gate gating = {
        .state = state,
        .order = lf_order_runs(answer->catalog, request->over, state->column, true, answer->arena),
        .lines = {.answer = answer, .gate = request->criteria.gate}};
    bool done = lf_place_since(&gating) && apply_require_same(&gating) &&
                (!request->criteria.gate || apply_gate(&gating));
    lf_gate_lines_free(&gating.lines);
    return done;
}
