/* Which runs are repeats of one experiment, and what to call it. */
#ifndef LF_AGGREGATE_CONFIGS_H
#define LF_AGGREGATE_CONFIGS_H

#include "aggregate/entries.h"
#include "model/catalog.h"

/* Fills catalog->configs, less their statistics, and the runs' `config`. There is an entry for each
 * run of the catalog. */
void lf_assign_configs(lf_catalog *catalog, const lf_run_entry *entries);

#endif
