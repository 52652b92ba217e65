/* The points of one timeline, and the remarks on it as a whole. */
#include "query/answer/caveats.h"
#include "query/questions/history/sections.h"

enum { POINTS_SHOWN = 15, OUTLIERS_NAMED = 6 };

/* Marks the points to show. If there are too many, it keeps the last point, then the latest steps
 * with the point before each, then the latest of the others. */
static bool *choose_points(const lf_history_state *state, const lf_history *history,
                           size_t *left_out)
{
    size_t count = history->track->count;
    size_t room = LF_MIN(count, lf_result_limit(state->answer.result, POINTS_SHOWN));
    bool *kept = lf_arena_alloc(state->answer.arena, count, sizeof *kept);
    *left_out = count - room;
    kept[count - 1] = true;
    room--;
    for (size_t i = history->steps.count; i-- > 0;) {
        const size_t both[] = {history->steps.items[i].at, history->steps.items[i].before};
        for (size_t side = 0; room && side < LF_COUNT(both); side++) {
            room -= !kept[both[side]];
            kept[both[side]] = true;
        }
    }
    for (size_t at = count; room && at-- > 0;) {
        room -= !kept[at];
        kept[at] = true;
    }
    return kept;
}

static void note_outliers(const lf_history_state *state, const lf_history *history)
{
    const lf_answer *answer = &state->answer;
    const lf_group *track = history->track;
    size_t last = track->count - 1;
    lf_texts values = {0};
    for (size_t at = 0; at < last; at++)
        if (history->points[at].is_outlier)
            LF_PUSH(values, lf_config_value(answer->catalog, state->column, track->configs[at]));
    if (values.count)
        lf_section_note(
            answer->result, "Set aside as outliers, since the time went straight back: %s=%s.",
            track->key, lf_list(answer->arena, values.items, values.count, OUTLIERS_NAMED));
    free(values.items);
    const lf_leveled *point = &history->points[last];
    if (point->is_outlier)
        lf_section_note(answer->result,
                        "The last point, %s, is at %s against a level of %s. That is not "
                        "yet confirmed, and may be a disturbed run.",
                        lf_point_title(state, track, last),
                        lf_measure_text(answer->query, point->time_s, answer->result),
                        lf_measure_text(answer->query, point->level_s, answer->result));
}

void lf_add_points(const lf_history_state *state, const lf_timeline *line)
{
    const lf_answer *answer = &state->answer;
    const lf_history *history = &line->history;
    const int figures[] = {LF_HISTORY_RUNS,    LF_HISTORY_TIME,      LF_HISTORY_SPREAD,
                           LF_HISTORY_CHANGE,  LF_HISTORY_LEVEL,     LF_HISTORY_STEP,
                           LF_HISTORY_OUTLIER, answer->differs_field};
    lf_section_begin(answer->result, (const int[]){LF_NO_FIELD}, "%s",
                     lf_timeline_title(state, line));
    lf_show_points(state, history->track);
    for (size_t i = 0; i < LF_COUNT(figures); i++)
        lf_section_show(answer->result, figures[i]);
    size_t left_out = 0, next = 0;
    const bool *kept = answer->result->view.sort ? NULL : choose_points(state, history, &left_out);
    for (size_t at = 0; at < history->track->count; at++) {
        bool steps = next < history->steps.count && history->steps.items[next].at == at;
        if (!kept || kept[at])
            lf_add_history_row(state, line, at, steps ? &history->steps.items[next] : NULL);
        next += steps;
    }
    lf_section_latest(answer->result)->omitted = left_out;
    lf_section_end(answer->result, LF_NO_FIELD, POINTS_SHOWN);

    /* People, and the report, have the steps in a table of their own. */
    const lf_view *view = &answer->result->view;
    for (size_t i = 0; !view->for_people && !view->for_report && i < history->steps.count; i++)
        lf_note_step(state, line, &history->steps.items[i]);
    if (history->drift_pct != 0)
        lf_section_note(answer->result, "%s it drifts: %+.1f%% from first to last.",
                        history->steps.count ? "Besides its steps," : "It has no step, but",
                        history->drift_pct);
    else if (!history->steps.count)
        lf_section_note(answer->result, "No lasting change is larger than both %g%% and the noise.",
                        state->threshold_pct);
    note_outliers(state, history);
    if (!history->steps.count)
        lf_note_caveats(answer, "the point before");
}
