/* --fail-over: what the gates of `compare` and `history` share. A gate fails for a regression.
 * Otherwise it passes only if it has judged everything that it should have. */
#ifndef LF_QUERY_ANSWER_GATES_H
#define LF_QUERY_ANSWER_GATES_H

#include "query/answer/answer.h"
#include "query/answer/criteria.h"
#include "query/rejections.h"

/* Sets the least change that counts, which is no more than what the gate must catch. */
bool lf_choose_threshold(const lf_answer *answer, const lf_criteria *criteria,
                         double *threshold_pct);
bool lf_is_over(const lf_gate *gate, double change_pct);
/* Whether a slowdown that noise could explain is still too large to pass. */
bool lf_is_far_over(const lf_gate *gate, double change_pct);

/* The last lines of a gate's answer, as they are gathered. Set the first two to start. */
typedef struct {
    lf_answer *answer;
    lf_gate *gate;
    lf_texts judged, regressions, unjudged;
    const char *to_accept; /* how to accept the regressions; or NULL */
} lf_gate_lines;

void lf_gate_lines_free(lf_gate_lines *lines);
/* Counts a pair or a history, whose regressions are the lines from `first_regression` on. */
void lf_count_judged(lf_gate_lines *lines, const char *subject, size_t first_regression);
/* Counts something that cannot be judged. If this returns true, lf_tell_unjudged is to describe it:
 * only the first few are, as a description may take a search. */
bool lf_count_unjudged(lf_gate_lines *lines);
/* Two sentences: what it is and why, and the option or action that would settle it. */
void lf_tell_unjudged(lf_gate_lines *lines, const char *format, ...) LF_PRINTF(2, 3);
/* Both, for a run of the rejections. */
void lf_tell_rejection(lf_gate_lines *lines, const lf_rejections *rejections, size_t run);

/* Notes them all, and the outcome. The noun names what was judged. */
void lf_note_gate(const lf_gate_lines *lines, const char *noun);

#endif
