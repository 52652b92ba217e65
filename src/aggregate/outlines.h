/* The main work of the match stage. An outline is the sites that one build lists in one source
 * file. Each file is matched by one rank, which is sent its distinct outlines; all ranks then learn
 * the results. */
#ifndef LF_AGGREGATE_OUTLINES_H
#define LF_AGGREGATE_OUTLINES_H

#include "aggregate/catalog.h"
#include "aggregate/renumbering.h"
#include "match/match.h"

/* Collective. `places` are the distinct sites of all ranks, sorted, and `heats` has an item for
 * each. Returns a placement for each row of /sites, whose `site` is a row of `places`. On entry
 * `own_sites` maps to rows of `places`; on return it maps to rows of /sites, with its
 * exceptions. */
lf_placements lf_place_sites(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                             const lf_sites *places, const uint8_t *heats,
                             lf_renumbering *own_sites);

#endif
