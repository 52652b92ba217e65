/* --fail-over: what the gates of `compare` and `history` share. A gate fails for a regression.
 * Otherwise it passes only if it has judged everything that it should have. */
#ifndef LF_QUERY_ANSWER_GATES_H
#define LF_QUERY_ANSWER_GATES_H

#include "query/answer/answer.h"
#include "query/answer/criteria.h"
#include "query/rejections.h"

/* Sets the threshold: the question's, or else the job's. It is lowered to the gate's limit if that
 * is less, so that the gate can catch such a change. */
bool lf_choose_threshold(const lf_answer *answer, const lf_criteria *criteria,
                         double *threshold_pct);
bool lf_is_over(const lf_gate *gate, double change_pct);
/* Whether a slowdown that noise could explain is still too large to pass. */
bool lf_is_far_over(const lf_gate *gate, double change_pct);

/* Gathers the lines that end a gate's answer. To start, set `answer` and `gate` and zero the
 * rest. */
typedef struct {
    lf_answer *answer;
    lf_gate *gate;
    lf_texts judged, regressions, unjudged;
    const char *to_accept; /* how to accept the regressions; or NULL */
} lf_gate_lines;

void lf_gate_lines_free(lf_gate_lines *lines);
/* Counts a pair or a history, whose regressions are the lines from `first_regression` on. */
void lf_count_judged(lf_gate_lines *lines, const char *subject, size_t first_regression);
/* Counts something that cannot be judged, and returns whether the caller should describe it with
 * lf_tell_unjudged. Only the first few are described, as a description may need a search. */
bool lf_count_unjudged(lf_gate_lines *lines);
/* Describes something that cannot be judged, in two sentences: what it is and why, then the option
 * or action that would settle it. */
void lf_tell_unjudged(lf_gate_lines *lines, const char *format, ...) LF_PRINTF(2, 3);
/* Counts a rejected export as unjudged, and describes it. `run` is its row in `rejections`. */
void lf_tell_rejection(lf_gate_lines *lines, const lf_rejections *rejections, size_t run);

/* Adds all the lines, and the gate's outcome, as notes. `noun` names what was judged. */
void lf_note_gate(const lf_gate_lines *lines, const char *noun);

#endif
