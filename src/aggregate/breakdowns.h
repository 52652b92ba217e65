/* Stage 6: ranks exchange the distinct functions, modules, categories and hosts that they have
 * read, and each numbers them alike. From here on, loops are one breakdown among four. */
#ifndef LF_AGGREGATE_BREAKDOWNS_H
#define LF_AGGREGATE_BREAKDOWNS_H

#include "aggregate/match.h"

typedef struct {
    lf_of of;
    lf_parts parts;        /* without `run_count`; an app that lists none has no rows */
    int32_t *applications; /* by app: its <application> part */
    /* The share's observations, and the part of each site. */
    lf_spool *observations;
    const lf_renumbering *site_rows; /* if set, `own_parts` is by the rows that it gives */
    int32_t *own_parts;
    lf_interner sightings; /* which the texts point into */
} lf_numbered_parts;

/* Zero one to start. */
typedef struct {
    lf_numbered_parts of[LF_STORED_BREAKDOWNS];
    lf_hosts hosts;
    int32_t *own_hosts; /* by host of this rank's share: its row in /hosts */
    lf_interner host_names;
} lf_numbered_breakdowns;

void lf_stage_break_down(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                         const lf_matching *matching, lf_numbered_breakdowns *breakdowns);
void lf_numbered_breakdowns_free(lf_numbered_breakdowns *breakdowns);

#endif
