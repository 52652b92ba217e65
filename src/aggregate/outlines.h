/* The heart of the match step. Each source file is matched by one rank, which is sent the distinct
 * outlines that builds have of it; all ranks then learn the results. */
#ifndef LF_AGGREGATE_OUTLINES_H
#define LF_AGGREGATE_OUTLINES_H

#include "aggregate/catalog.h"
#include "aggregate/renumbering.h"
#include "match/match.h"

/* Collective. `places` are all distinct sites, sorted, and `heats` are by place. Returns a
 * placement for each row that /sites needs, whose `site` is its place. Changes `own_sites`
 * from places to those rows, and sets the exceptions. */
lf_placements lf_place_sites(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                             const lf_sites *places, const uint8_t *heats,
                             lf_renumbering *own_sites);

#endif
