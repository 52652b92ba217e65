/* Root gets the statistics that the cross-run tables are made from. */
#ifndef LF_AGGREGATE_COLLECT_H
#define LF_AGGREGATE_COLLECT_H

#include "aggregate/reduce.h"

/* On every other rank. It returns once root has taken them. */
void lf_send_statistics(const lf_reduction reductions[LF_STORED_BREAKDOWNS]);
/* On root, for each rank in turn. Its spools of statistics then have a block for every config. */
void lf_receive_statistics(const lf_reduction reductions[LF_STORED_BREAKDOWNS], int from);

#endif
