/* Root's tables of the exports, runs and configs, made from the entries of all ranks. */
#ifndef LF_AGGREGATE_INVENTORY_H
#define LF_AGGREGATE_INVENTORY_H

#include "aggregate/plan.h"
#include "model/catalog.h"

typedef struct {
    lf_catalog catalog;      /* without loops, and without the ranges of samples and statistics */
    LF_VECTOR(int32_t) rows; /* by run read, on any rank: its row in /runs, or -1 */
    lf_freshness freshness;
    size_t rejected; /* by this job */
    LF_VECTOR(lf_export_entry) entries;
    size_t *holders;     /* by entry: see lf_duplicates */
    int32_t *first_runs; /* by entry: the row of its first run in /runs, or -1 */
    lf_buffer message;   /* owns the texts of the entries */
} lf_inventory;

/* Makes the inventory from the packed entries of all ranks, and prints the rejections. It takes
 * ownership of `message`. */
lf_inventory *lf_inventory_create(const lf_plan *plan, lf_buffer message);
/* Accepts NULL. */
void lf_inventory_destroy(lf_inventory *inventory);

#endif
