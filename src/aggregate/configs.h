/* Which runs are repeats of one experiment, and what to call it. */
#ifndef LF_AGGREGATE_CONFIGS_H
#define LF_AGGREGATE_CONFIGS_H

#include "aggregate/entries.h"
#include "model/catalog.h"

/* Sets `key` to what a run shares with the repeats of it in other exports. False if it has no
 * `repeat` label, and so no such repeats. */
bool lf_key_of_repeats(const lf_export_entry *export, int32_t run, lf_buffer *key);

/* Fills catalog->configs, less their statistics, and the runs' `config`. There is an entry for each
 * run of the catalog. Superseded runs, and copies among the repeats of one config, are set apart in
 * configs that are `excluded`. */
void lf_assign_configs(lf_catalog *catalog, const lf_run_entry *entries);

#endif
