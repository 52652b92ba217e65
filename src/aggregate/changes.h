/* Telling the user what a job does to each export. */
#ifndef LF_AGGREGATE_CHANGES_H
#define LF_AGGREGATE_CHANGES_H

#include "aggregate/listing.h"

/* For --dry-run, on standard output: every export, with its labels and what would become of it. */
void lf_print_intentions(const lf_plan *plan, const lf_listing *listing);
/* Once the store is published: the exports whose runs it no longer has. */
void lf_print_losses(const lf_plan *plan, const lf_listing *listing);

/* Exports whose runs the old store has too, but under another path or other labels. */
typedef struct {
    size_t moved, relabelled;
} lf_change_counts;

lf_change_counts lf_count_changes(const lf_plan *plan, const lf_listing *listing);

#endif
