/* Telling the user what a job does to each export. */
#ifndef LF_AGGREGATE_CHANGES_H
#define LF_AGGREGATE_CHANGES_H

#include "aggregate/inventory.h"

/* For --dry-run, on standard output: every export, with its labels and what would become of it. */
void lf_print_intentions(const lf_plan *plan, const lf_inventory *inventory);
/* Once the store is published: the exports whose runs it no longer has or counts, and new copies.
 */
void lf_print_changes(const lf_plan *plan, const lf_inventory *inventory);

/* One line that counts them all. */
void lf_print_export_counts(const lf_plan *plan, const lf_inventory *inventory);

#endif
