/* --fail-over: what the gates of `compare` and `history` share. */
#ifndef LF_QUERY_ANSWER_GATES_H
#define LF_QUERY_ANSWER_GATES_H

#include "query/answer/answer.h"
#include "query/answer/criteria.h"

/* Sets the least change that counts, which is no more than what the gate must catch. */
bool lf_choose_threshold(const lf_answer *answer, const lf_criteria *criteria,
                         double *threshold_pct);
bool lf_is_over(const lf_gate *gate, double change_pct);
/* Notes the first `failures`, and the outcome over `all` of what the noun names. */
void lf_note_gate(const lf_answer *answer, const lf_gate *gate, size_t all, const char *noun,
                  const lf_lines *failures);

#endif
