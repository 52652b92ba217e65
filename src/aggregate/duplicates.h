/* Exports that would count a run twice: copies, and what is left of an experiment elsewhere. */
#ifndef LF_AGGREGATE_DUPLICATES_H
#define LF_AGGREGATE_DUPLICATES_H

#include "aggregate/entries.h"
#include "aggregate/plan.h"

/* For each entry, the one whose runs stand for it: itself, unless it is a duplicate. The few pairs
 * that may be one execution are read again. The caller frees the result. */
size_t *lf_find_originals(const lf_plan *plan, const lf_export_entry *entries, size_t count);

#endif
