/* What a run lists besides its loops, on its way into a rank's share. */
#ifndef LF_AGGREGATE_LISTED_H
#define LF_AGGREGATE_LISTED_H

#include "aggregate/share.h"
#include "analyze/parts.h"

/* Adds a piece to the spools of the functions, modules, categories and threads. */
void lf_spool_listed(lf_share *share, const char *app, lf_run *run);

/* A key of `sightings`, which means the same on every rank. Texts point into it. The number of the
 * app is left to the caller. */
lf_sighting lf_unpack_sighting(lf_span key, const char **app);

#endif
