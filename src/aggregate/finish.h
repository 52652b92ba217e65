/* Stage 11: root alone writes the tables with text, which parallel HDF5 cannot write. */
#ifndef LF_AGGREGATE_FINISH_H
#define LF_AGGREGATE_FINISH_H

#include "aggregate/reduce.h"
#include "store/write/writer.h"

/* Writes those tables and what users added to the old stores, and closes the file. */
void lf_stage_finish(const lf_plan *plan, const lf_inventory *inventory,
                     const lf_matching *matching, const lf_numbered_breakdowns *breakdowns,
                     const lf_reduction reductions[LF_STORED_BREAKDOWNS], lf_writer *writer);

#endif
