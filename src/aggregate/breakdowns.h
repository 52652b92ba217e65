/* Stage 6: ranks exchange the distinct functions, modules, categories, hosts and texts that they
 * have read, and all give them the same numbers. From here on, loops are one breakdown among four.
 */
#ifndef LF_AGGREGATE_BREAKDOWNS_H
#define LF_AGGREGATE_BREAKDOWNS_H

#include "aggregate/detail.h"
#include "aggregate/match.h"

typedef struct {
    lf_of of;
    lf_parts parts;        /* without `run_count`; an app that lists none has no rows */
    int32_t *applications; /* by app: its <application> part */
    /* This rank's observations. `own_parts` gives the part of each of their sites. */
    lf_spool *observations;
    const lf_renumbering *site_rows; /* if set, maps those sites to indexes of `own_parts` */
    int32_t *own_parts;
    lf_interner sightings; /* this and the arena own the texts of `parts` */
    lf_arena arena;
} lf_numbered_parts;

/* Initialise with {0}. */
typedef struct {
    lf_numbered_parts of[LF_STORED_BREAKDOWNS];
    lf_hosts hosts;
    int32_t *own_hosts; /* by host that this rank has read: its row in /hosts */
    lf_interner host_names;
    lf_numbered_detail detail;
} lf_numbered_breakdowns;

void lf_stage_break_down(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                         const lf_matching *matching, lf_numbered_breakdowns *breakdowns);
void lf_numbered_breakdowns_free(lf_numbered_breakdowns *breakdowns);

#endif
