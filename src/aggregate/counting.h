/* Root's decisions on which runs count: what a re-run supersedes, and what is a duplicate or a
 * copy.
 */
#ifndef LF_AGGREGATE_COUNTING_H
#define LF_AGGREGATE_COUNTING_H

#include "aggregate/plan.h"
#include "update/duplicates.h"

/* If some repeats of a config were run again and the others are gone from disk, those others are
 * taken to be of an earlier build. Marks their entries as superseded. */
void lf_supersede_stale_repeats(const lf_plan *plan, lf_export_entry *entries, size_t count);

typedef struct {
    size_t *holders; /* by entry: see lf_duplicates */
    /* By run, numbered over all entries: the run that it is a copy of, or itself. The runs of
     * duplicates and of superseded exports take no part. A copy has the same app as its
     * original. */
    size_t *originals;
} lf_counting;

/* Finds the duplicates and copies. It reads again the few pairs of exports that may be one
 * execution. If a duplicate is superseded, its holder becomes so too. The caller frees both
 * lists. */
lf_counting lf_count_executions(const lf_plan *plan, lf_export_entry *entries, size_t count);

#endif
