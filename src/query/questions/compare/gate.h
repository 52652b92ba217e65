/* --fail-over: which pairs fail it, and what to say of that. */
#ifndef LF_QUERY_QUESTIONS_COMPARE_GATE_H
#define LF_QUERY_QUESTIONS_COMPARE_GATE_H

#include "query/answer/answer.h"
#include "query/fetch/config_pairs.h"
#include "query/questions/questions.h"

/* Counts the pair in the gate's outcome, and adds a line for each regression to `failures`. */
void lf_apply_gate(const lf_answer *answer, const lf_config_pair *pair, lf_gate *gate,
                   lf_lines *failures);

/* Notes the outcome over all `pairs` of the groups. There is no answer if none could be judged. */
bool lf_conclude_gate(lf_answer *answer, const lf_groups *groups, size_t pairs, const lf_gate *gate,
                      const lf_lines *failures);

#endif
