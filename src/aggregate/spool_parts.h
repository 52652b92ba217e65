/* What a run lists besides its loops, on its way into a rank's share. */
#ifndef LF_AGGREGATE_SPOOL_PARTS_H
#define LF_AGGREGATE_SPOOL_PARTS_H

#include "aggregate/rank_runs.h"
#include "analyze/parts.h"

/* Adds a block to the spools of the functions, modules, categories and threads. */
void lf_spool_parts(lf_rank_runs *rank_runs, const char *app, lf_run *run);

/* A key of `sightings`, which means the same on every rank. Texts point into it. The number of the
 * app is left to the caller. */
lf_sighting lf_unpack_sighting(lf_span key, const char **app);

#endif
