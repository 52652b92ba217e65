/* /modules and /categories: the samples of those breakdowns, under the names that each run gave. */
#ifndef LF_AGGREGATE_PORTIONS_H
#define LF_AGGREGATE_PORTIONS_H

#include "aggregate/breakdowns.h"

/* `samples` has those of all ranks. The caller frees the table. */
lf_table lf_tabulate_portions(const lf_runs *runs, const lf_breakdown *breakdown,
                              lf_spool *samples);

#endif
