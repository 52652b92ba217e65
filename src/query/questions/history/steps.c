/* The table that `history` leads with, and what it says of each step. */
#include "query/answer/caveats.h"
#include "query/answer/differences.h"
#include "query/questions/history/sections.h"

enum { STEPS_SHOWN = 15 };

typedef struct {
    const lf_timeline *line;
    const lf_step *step;
} entry;

typedef LF_VECTOR(entry) entries;

/* Steps that are not yet confirmed come first, as the newest need attention whatever their size.
 * The others follow, the largest first. */
static int weightiest_first(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = LF_ORDER(a->step->is_confirmed, b->step->is_confirmed);
    order = order ? order : LF_ORDER(fmax(b->step->share_pct, 0), fmax(a->step->share_pct, 0));
    order = order ? order : LF_ORDER(a->line->number, b->line->number);
    return order ? order : LF_ORDER(a->step->at, b->step->at);
}

static int in_order_of_time(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = LF_ORDER(a->line->history.track, b->line->history.track);
    order = order ? order : LF_ORDER(a->step->at, b->step->at);
    return order ? order : weightiest_first(a, b);
}

static void note_changes(const lf_history_state *state, const lf_group *track, const lf_step *step,
                         const lf_texts *changed, const char *what)
{
    const lf_answer *answer = &state->answer;
    const lf_caveat caveat = lf_caveat_between(state, track, step->before, step->at);
    lf_section_note(answer->result, "At %s%s%s. %s", lf_point_title(state, track, step->at), what,
                    lf_caveat_aside(answer, &caveat),
                    changed->count ? "Changed there:" : "No label or fact changed.");
    for (size_t i = 0; i < changed->count; i++)
        lf_section_note(answer->result, "- %s", changed->items[i]);
}

static const char *what_happened(const lf_answer *answer, const lf_step *step)
{
    const char *before = lf_measure_text(answer->query, step->before_s, answer->result);
    return lf_arena_format(answer->arena, ": %s, from %.*s to %s%s",
                           lf_enum_member("verdict", step->verdict), (int)strcspn(before, " "),
                           before, lf_measure_text(answer->query, step->after_s, answer->result),
                           step->is_confirmed ? "" : ", not yet confirmed");
}

void lf_note_step(const lf_history_state *state, const lf_timeline *line, const lf_step *step)
{
    const lf_group *track = line->history.track;
    lf_texts changed = lf_changes_between(&state->answer, track, step->before, step->at);
    note_changes(state, track, step, &changed, what_happened(&state->answer, step));
    free(changed.items);
}

static bool is_same_point(const entry *a, const entry *b)
{
    return a->line->history.track == b->line->history.track && a->step->at == b->step->at;
}

static void note_steps(const lf_history_state *state, const entries *shown, bool of_one_timeline)
{
    const lf_answer *answer = &state->answer;
    size_t told = 0, untold = 0;
    for (const entry *it = shown->items; it < shown->items + shown->count; it++) {
        if (it > shown->items && is_same_point(it - 1, it))
            continue;
        const lf_group *track = it->line->history.track;
        lf_texts changed = lf_changes_between(answer, track, it->step->before, it->step->at);
        const char *what =
            of_one_timeline
                ? what_happened(answer, it->step)
                : lf_arena_format(answer->arena, "%s%s%s", *track->name ? ", " : "", track->name,
                                  it->step->is_confirmed ? "" : ", not yet confirmed");
        bool tells = changed.count || it->step->differs || !it->step->is_confirmed;
        if (tells)
            note_changes(state, track, it->step, &changed, what);
        told += tells;
        untold += !tells;
        free(changed.items);
    }
    if (untold)
        lf_section_note(answer->result, "No label or fact changed %s.",
                        told ? "at the others" : "there");
}

/* Begins the table of steps. `all` must be sorted by weightiest_first. */
static void begin_section(const lf_history_state *state, const entries *all, bool of_one_timeline)
{
    const lf_answer *answer = &state->answer;
    const lf_history *first = &all->items->line->history, *largest = first;
    bool tracks_vary = false;
    double largest_step = 0;
    for (const entry *it = all->items; it < all->items + all->count; it++) {
        tracks_vary |= it->line->history.track != first->track;
        if (it->line->largest_step > largest_step) {
            largest_step = it->line->largest_step;
            largest = &it->line->history;
        }
    }
    const lf_group *track = largest->track;
    const char *steps = lf_counted(answer->arena, all->count, "step");
    const int none[] = {LF_NO_FIELD};
    if (of_one_timeline)
        lf_section_begin(answer->result, none, "%s: %s in %s",
                         lf_timeline_title(state, all->items->line), steps,
                         lf_counted(answer->arena, track->count, "point"));
    else
        lf_section_begin(answer->result, none, "%s: %s over %s%s%s%s", track->app, steps,
                         track->key, tracks_vary && *track->name ? ", the largest" : "",
                         *track->name ? " at " : "", track->name);
    lf_show_points(state, track);
    if (tracks_vary)
        lf_section_show(answer->result, LF_HISTORY_TRACK);
    if (!of_one_timeline && !first->is_whole) {
        lf_section_show(answer->result, LF_FIELD_PART);
        lf_section_show(answer->result, lf_place_field(answer));
    }
    const int figures[] = {LF_HISTORY_BEFORE, LF_HISTORY_AFTER,   LF_HISTORY_STEP_SIZE,
                           LF_HISTORY_STEP,   LF_HISTORY_CULPRIT, answer->differs_field,
                           LF_HISTORY_REMARK};
    for (size_t i = 0; i < LF_COUNT(figures); i++)
        lf_section_show(answer->result, figures[i]);
}

void lf_add_steps(const lf_history_state *state, const lf_timeline *lines, size_t count)
{
    lf_result *result = state->answer.result;
    entries all = {0};
    size_t minor = 0;
    bool of_one_timeline = true;
    for (const lf_timeline *line = lines; line < lines + count; line++)
        for (size_t i = 0; i < line->history.steps.count; i++) {
            const lf_step *step = &line->history.steps.items[i];
            if (lf_result_is_summary(result) && !lf_is_worth_telling(state, step->share_pct)) {
                minor++;
                continue;
            }
            LF_PUSH(all, (entry){line, step});
            of_one_timeline = of_one_timeline && all.items->line == line;
        }
    if (all.count) {
        LF_SORT(all, weightiest_first);
        begin_section(state, &all, of_one_timeline);
        size_t room = LF_MIN(all.count, lf_result_limit(result, STEPS_SHOWN));
        lf_section_latest(result)->omitted = all.count - room;
        all.count = room;
        LF_SORT(all, in_order_of_time);
        for (const entry *it = all.items; it < all.items + all.count; it++)
            lf_add_history_row(state, it->line, it->step->at, it->step);
        lf_section_end(result, LF_NO_FIELD, LF_UNCUT);
        note_steps(state, &all, of_one_timeline);
    }
    if (minor)
        lf_result_note(result, "%s: --top 0 adds %s of less than %g%% of the run.",
                       lines->history.track->app, lf_counted(&result->arena, minor, "step"),
                       LF_LEAST_REPORTED_SHARE_PCT);
    free(all.items);
}
