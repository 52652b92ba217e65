/* Stage 4: ranks exchange their distinct sites, and share out the joining of them into loops. */
#ifndef LF_AGGREGATE_MATCH_H
#define LF_AGGREGATE_MATCH_H

#include "aggregate/catalog.h"
#include "aggregate/renumbering.h"

/* Initialise with {0}. */
typedef struct {
    lf_sites sites;
    lf_loops loops;           /* without `run_count` */
    lf_renumbering own_sites; /* from this rank's site numbers to rows of /sites; -1 if unused */
    lf_arena arena;
} lf_matching;

void lf_stage_match(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                    lf_matching *matching);
void lf_matching_free(lf_matching *matching);

#endif
