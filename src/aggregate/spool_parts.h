/* Spools what a run lists besides its loops. */
#ifndef LF_AGGREGATE_SPOOL_PARTS_H
#define LF_AGGREGATE_SPOOL_PARTS_H

#include "aggregate/rank_runs.h"
#include "match/parts.h"

/* Adds a row block to each of the spools of functions, modules, categories and threads. */
void lf_spool_parts(lf_rank_runs *rank_runs, const char *app, lf_run *run);

/* Unpacks a key of `sightings`; such a key means the same on every rank. The texts point into the
 * key. The app's name goes to *app, and the caller sets its number. */
lf_sighting lf_unpack_sighting(lf_span key, const char **app);

#endif
