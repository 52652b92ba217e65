/* `compare --fail-over`: which pairs fail it, and what it cannot judge. */
#ifndef LF_QUERY_QUESTIONS_COMPARE_GATE_H
#define LF_QUERY_QUESTIONS_COMPARE_GATE_H

#include "query/answer/gates.h"
#include "query/fetch/config_pairs.h"

/* Judges one pair, and adds what it finds to `lines`. `is_baseline_stated` says whether the
 * question or the job names the baseline. */
bool lf_apply_gate(lf_gate_lines *lines, const lf_config_pair *pair, bool is_baseline_stated);

/* Tells of the runs that are rejected, missing or in none of the groups. */
bool lf_find_uncompared(lf_gate_lines *lines, const lf_groups *groups);

#endif
