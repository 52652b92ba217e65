/* `compare --fail-over`: which pairs fail it, and what it cannot judge. */
#ifndef LF_QUERY_QUESTIONS_COMPARE_GATE_H
#define LF_QUERY_QUESTIONS_COMPARE_GATE_H

#include "query/answer/gates.h"
#include "query/fetch/config_pairs.h"

/* `is_baseline_stated` if the question or the job names it. */
bool lf_apply_gate(lf_gate_lines *lines, const lf_config_pair *pair, bool is_baseline_stated);

/* Tells of the runs that are rejected, missing or in none of the groups. */
bool lf_find_uncompared(lf_gate_lines *lines, const lf_groups *groups);

#endif
