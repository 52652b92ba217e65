/* Step 4: ranks exchange their distinct sites, and each joins them into the same loops. */
#ifndef LF_AGGREGATE_MATCH_H
#define LF_AGGREGATE_MATCH_H

#include "aggregate/catalog.h"

/* Zero one to start. */
typedef struct {
    lf_sites sites;
    lf_loops loops;     /* without `run_count` */
    int32_t *own_sites; /* by site of this rank's share: its row in /sites, or -1 if unused */
    lf_arena arena;
} lf_matching;

void lf_step_match(const lf_share *share, const lf_numbering *numbering, lf_matching *matching);
void lf_matching_free(lf_matching *matching);

#endif
