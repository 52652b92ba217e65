/* Stage 9: root collects what the cross-run tables are made from. */
#ifndef LF_AGGREGATE_COLLECT_H
#define LF_AGGREGATE_COLLECT_H

#include "aggregate/reduce.h"

/* Afterwards root's spools of statistics have a row block for every config, with at least the
 * columns of LF_COMPARE_NEEDS. */
void lf_stage_collect(const lf_reduction reductions[LF_STORED_BREAKDOWNS]);

#endif
