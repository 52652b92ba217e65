/* `history --fail-over`. gate.c judges the histories, and unjudged.c finds what they leave out. */
#ifndef LF_QUERY_QUESTIONS_HISTORY_GATE_H
#define LF_QUERY_QUESTIONS_HISTORY_GATE_H

#include "query/answer/gates.h"
#include "query/questions/history/sections.h"
#include "study/lineages.h"
#include "study/order.h"

typedef struct {
    lf_history_state *state;
    lf_run_order order;
    const char *since;         /* the value of --since, as lf_order_text gives it; or NULL */
    const int32_t *positions;  /* by config; see lf_number_positions */
    lf_lineages lineages;      /* of all the chosen configs */
    int32_t newest;            /* a config at the last position that a track has */
    int32_t latest_regression; /* the config at which the latest regression began */
    lf_gate_lines lines;
} lf_history_gate;

/* Sets `since`, given `order`. */
bool lf_place_since(lf_history_gate *gating);
/* Whether --since accepts what came up to this config. */
bool lf_is_accepted(const lf_history_gate *gating, int32_t config);
/* The point of a track from which the gate judges: the last that --since accepts, or else the
 * first. It is the track's count if all points come before --since. */
size_t lf_first_judged(const lf_history_gate *gating, const lf_group *track);
/* "--since 42", which accepts all up to this config. */
const char *lf_since_hint(const lf_history_gate *gating, int32_t config);

/* Tells of the runs that are missing, rejected or in no history, and of the changes that no history
 * spans. */
bool lf_find_unjudged(lf_history_gate *gating);

#endif
