/* Gives the runs of a store the labels that study/declared.h finds. */
#ifndef LF_AGGREGATE_DECLARED_H
#define LF_AGGREGATE_DECLARED_H

#include "aggregate/entries.h"
#include "model/catalog.h"

/* `entries` has an item for each run of the catalog. Where the job says which runs are repeats, its
 * labels are taken to be complete, and none is added. */
void lf_add_declared_labels(lf_catalog *catalog, lf_run_entry *entries);

#endif
