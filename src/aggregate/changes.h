/* Telling the user what a job does to each export. */
#ifndef LF_AGGREGATE_CHANGES_H
#define LF_AGGREGATE_CHANGES_H

#include "aggregate/inventory.h"

/* Prints every export on standard output, with its labels and what would become of it. This is the
 * output of --dry-run. */
void lf_print_intentions(const lf_plan *plan, const lf_inventory *inventory);
/* Once the store is published, names the exports that were removed, replaced, superseded or
 * restored, and warns of new copies. */
void lf_print_changes(const lf_plan *plan, const lf_inventory *inventory);

/* Prints one line that counts the exports by what became of them. */
void lf_print_export_counts(const lf_plan *plan, const lf_inventory *inventory);

#endif
