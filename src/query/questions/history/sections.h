/* What `history` is made of: tables of steps and of points, and the gate. */
#ifndef LF_QUERY_QUESTIONS_HISTORY_SECTIONS_H
#define LF_QUERY_QUESTIONS_HISTORY_SECTIONS_H

#include "query/answer/answer.h"
#include "query/fetch/timelines.h"
#include "query/questions/questions.h"

typedef struct {
    lf_answer answer;
    const lf_history_request *request;
    const char *const *column; /* each run's value of the key */
    double threshold_pct;
    lf_groups tracks, singles;        /* see lf_find_tracks */
    LF_VECTOR(lf_timeline) timelines; /* those of an app are consecutive, until they are sorted */
} lf_history_state;

enum {
    LF_HISTORY_TRACK = LF_PART_FIELDS,
    LF_HISTORY_CLOCK,
    LF_HISTORY_WORKERS,
    LF_HISTORY_N,
    LF_HISTORY_RUNS,
    LF_HISTORY_TIME,
    LF_HISTORY_SPREAD,
    LF_HISTORY_CHANGE,
    LF_HISTORY_SINCE_FIRST,
    LF_HISTORY_CULPRIT,
    LF_HISTORY_CHANGED,
    LF_HISTORY_LEVEL,
    LF_HISTORY_STEP,
    LF_HISTORY_OUTLIER,
    LF_HISTORY_STEP_SIZE,
    LF_HISTORY_CONFIRMED,
    LF_HISTORY_BEFORE, /* this and what follows is for people */
    LF_HISTORY_AFTER,
    LF_HISTORY_REMARK,
    LF_HISTORY_FIELDS
};

bool lf_add_history_fields(lf_history_state *state);
/* `step` is the one at that point, or NULL. */
lf_cell *lf_add_history_row(const lf_history_state *state, const lf_timeline *line, size_t at,
                            const lf_step *step);
/* Shows the key in the latest section, and the config if its name says more. */
void lf_show_points(const lf_history_state *state, const lf_group *track);
/* "night=42". */
const char *lf_point_title(const lf_history_state *state, const lf_group *track, size_t at);
/* "app: <application> over night at threads=8, in Total Time". */
const char *lf_timeline_title(const lf_history_state *state, const lf_timeline *line);
lf_caveat lf_caveat_between(const lf_history_state *state, const lf_group *track, size_t before,
                            size_t at);
/* Whether to report a part with this share of the run. Only when every part is followed are those
 * under LF_LEAST_REPORTED_SHARE_PCT left out. */
bool lf_is_worth_telling(const lf_history_state *state, double share_pct);

/* A section for the points of a timeline. */
void lf_add_points(const lf_history_state *state, const lf_timeline *line);
/* For people, a section for the steps of some timelines of one app, if they have any. */
void lf_add_steps(const lf_history_state *state, const lf_timeline *lines, size_t count);
/* Under the latest section: what happened at a step, and what else changed there. */
void lf_note_step(const lf_history_state *state, const lf_timeline *line, const lf_step *step);

/* Applies --require-same and --fail-over. */
bool lf_gate_history(lf_history_state *state);

/* `history --metric`: a column of /metrics along each track, instead of all the above. */
bool lf_follow_metric(lf_answer *answer, const char *metric, const lf_groups *tracks,
                      const char *const *column);

#endif
