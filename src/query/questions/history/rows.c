/* The fields of `history`, its rows, and what it calls things. */
#include "query/answer/caveats.h"
#include "query/answer/differences.h"
#include "query/answer/ledger_rows.h"
#include "query/answer/titles.h"
#include "query/questions/history/sections.h"

static const lf_field fields[LF_HISTORY_FIELDS] = {
    [LF_HISTORY_TRACK] = {.name = "track"},
    [LF_HISTORY_CLOCK] = {.name = "clock"},
    [LF_HISTORY_WORKERS] = {.name = "workers", .style = LF_STYLE_COUNT},
    [LF_HISTORY_N] = {.name = "n", .style = LF_STYLE_COUNT},
    [LF_HISTORY_RUNS] = {.heading = "runs", .spare = 5},
    [LF_HISTORY_TIME] = {.name = "time_s",
                         .heading = "time (s)",
                         .style = LF_STYLE_HUNDREDTHS,
                         .is_time = true},
    [LF_HISTORY_SPREAD] = {"spread_pct", "spread (%)", LF_STYLE_HUNDREDTHS, .spare = 3},
    [LF_HISTORY_CHANGE] = {"change_pct", "change (%)", LF_STYLE_SIGNED_TENTHS, .spare = 1},
    [LF_HISTORY_SINCE_FIRST] = {"since_first_pct", "since first (%)", LF_STYLE_SIGNED_TENTHS,
                                .spare = 2},
    [LF_HISTORY_CULPRIT] = {.name = "mostly_in", .heading = "mostly in", .spare = 1},
    [LF_HISTORY_CHANGED] = {.name = "changed"},
    [LF_HISTORY_LEVEL] = {"level_s", "steady (s)", LF_STYLE_HUNDREDTHS, .is_time = true},
    [LF_HISTORY_STEP] = {"step", "step", .style = LF_STYLE_VERDICT},
    [LF_HISTORY_OUTLIER] = {"outlier", "outlier", .style = LF_STYLE_FLAG},
    [LF_HISTORY_STEP_SIZE] = {"step_pct", "step (%)", .style = LF_STYLE_SIGNED_TENTHS},
    [LF_HISTORY_CONFIRMED] = {.name = "confirmed", .style = LF_STYLE_FLAG},
    [LF_HISTORY_BEFORE] = {NULL, "before (s)", LF_STYLE_HUNDREDTHS, .spare = 4, .is_time = true},
    [LF_HISTORY_AFTER] = {NULL, "after (s)", LF_STYLE_HUNDREDTHS, .spare = 2, .is_time = true},
    [LF_HISTORY_REMARK] = {.heading = "remark", .style = LF_STYLE_VERDICT, .spare = 3}};

bool lf_add_history_fields(lf_history_state *state)
{
    lf_answer *answer = &state->answer;
    if (!lf_answer_add_fields(answer, LF_PART_FIELDS, fields, LF_HISTORY_FIELDS))
        return false;
    lf_answer_add_key(answer, state->request->over, state->column);
    lf_answer_add_differs(answer);
    lf_answer_add_ledger_fields(answer);
    return true;
}

lf_caveat lf_caveat_between(const lf_history_state *state, const lf_group *track, size_t before,
                            size_t at)
{
    return lf_find_caveat(state->answer.catalog, track->configs[before], track->configs[at],
                          lf_varied_along(track->key));
}

static void put_step(const lf_step *step, lf_cell *row)
{
    row[LF_HISTORY_STEP].text = lf_enum_member("verdict", step->verdict);
    row[LF_HISTORY_STEP_SIZE].number = step->change_pct;
    row[LF_HISTORY_CONFIRMED].number = step->is_confirmed;
    row[LF_HISTORY_BEFORE].number = step->before_s;
    row[LF_HISTORY_AFTER].number = step->after_s;
    if (!step->is_confirmed)
        row[LF_HISTORY_REMARK].text = "not yet confirmed";
    else if (isnan(step->change_pct))
        row[LF_HISTORY_REMARK].text = step->verdict == LF_SLOWER ? "appears" : "is gone";
}

lf_cell *lf_add_history_row(const lf_history_state *state, const lf_timeline *line, size_t at,
                            const lf_step *step)
{
    const lf_answer *answer = &state->answer;
    const lf_group *track = line->history.track;
    const lf_summary *it = &line->times[at];
    const lf_leveled *level = &line->history.points[at];
    int32_t config = track->configs[at];
    lf_cell *row = lf_add_part_row(answer, config, line->history.part);
    row[LF_HISTORY_TRACK].text = track->name;
    row[LF_HISTORY_CLOCK].text = lf_clock_name(track->clock);
    row[LF_HISTORY_WORKERS].number = lf_count_cell(answer->catalog->configs.workers[config]);
    row[LF_HISTORY_N].number = it->n;
    row[LF_HISTORY_RUNS].text =
        lf_runs_cell(answer, (size_t)it->n, (size_t)answer->catalog->configs.run_count[config]);
    row[LF_HISTORY_TIME].number = it->median;
    row[LF_HISTORY_SPREAD].number = lf_spread_pct(it->mean, it->stddev);
    row[LF_HISTORY_LEVEL].number = level->level_s;
    row[LF_HISTORY_OUTLIER].number = level->is_outlier;
    if (!at)
        return row;
    row[LF_HISTORY_CHANGE].number = lf_change_pct(it[-1].median, it->median);
    row[LF_HISTORY_SINCE_FIRST].number = lf_change_pct(line->times->median, it->median);
    lf_cause cause = step ? step->cause : (lf_cause){0};
    if (cause.name)
        row[LF_HISTORY_CULPRIT].text =
            answer->result->view.for_people ? lf_cause_name(answer, cause) : cause.name;
    row[LF_HISTORY_CHANGED].text = lf_changes_cell(answer, track, at);
    const lf_caveat caveat = lf_caveat_between(state, track, step ? step->before : at - 1, at);
    lf_put_caveat(answer, row, &caveat);
    if (step)
        put_step(step, row);
    return row;
}

const char *lf_point_title(const lf_history_state *state, const lf_group *track, size_t at)
{
    return lf_arena_format(
        state->answer.arena, "%s=%s", track->key,
        lf_config_value(state->answer.catalog, state->column, track->configs[at]));
}

void lf_show_points(const lf_history_state *state, const lf_group *track)
{
    const lf_answer *answer = &state->answer;
    lf_section_show(answer->result, lf_key_field(answer, track->key, state->column));
    for (size_t at = 0; at < track->count; at++) {
        /* Show the config only if its name has more than the labels of the point and of its
         * track. */
        const char *name = answer->config_names[track->configs[at]];
        const char *point = lf_point_title(state, track, at);
        size_t others = *track->name ? strlen(track->name) + 1 : 0;
        if (!strstr(name, point) || strlen(name) != strlen(point) + others)
            lf_section_show(answer->result, LF_FIELD_CONFIG);
    }
}

const char *lf_timeline_title(const lf_history_state *state, const lf_timeline *line)
{
    const lf_group *track = line->history.track;
    bool whole = line->history.is_whole;
    return lf_arena_format(state->answer.arena, "%s over %s%s%s%s%s",
                           lf_part_title(&state->answer, line->history.part), track->key,
                           *track->name ? " at " : "", track->name, whole ? ", in " : "",
                           whole ? lf_measure_title(state->answer.query, track->clock) : "");
}

bool lf_is_worth_telling(const lf_history_state *state, double share_pct)
{
    return state->request->where || !state->request->of_every_part ||
           !(share_pct < LF_LEAST_REPORTED_SHARE_PCT);
}
