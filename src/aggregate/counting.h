/* Root's decisions on which runs count: what a re-run supersedes, and what is a duplicate or a
 * copy.
 */
#ifndef LF_AGGREGATE_COUNTING_H
#define LF_AGGREGATE_COUNTING_H

#include "aggregate/plan.h"
#include "update/duplicates.h"

/* When some repeats of a config are run again and the others are gone from disk, those others are
 * of an earlier build. Marks their entries as superseded. */
void lf_supersede_stale_repeats(const lf_plan *plan, lf_export_entry *entries, size_t count);

typedef struct {
    size_t *holders; /* by entry: see lf_duplicates */
    /* By run, counted over all entries: the run that it is a copy of, or itself. Only the runs of
     * holders that are not superseded take part, and a copy has the app of its original. */
    size_t *originals;
} lf_counting;

/* The few pairs that may be one execution are read again. A holder is superseded if one of its
 * duplicates is. The caller frees both lists. */
lf_counting lf_count_executions(const lf_plan *plan, lf_export_entry *entries, size_t count);

#endif
