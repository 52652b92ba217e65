/* Stage 8: every rank writes its rows of /observations, /samples and /stats, collectively. */
#ifndef LF_AGGREGATE_WRITE_H
#define LF_AGGREGATE_WRITE_H

#include "aggregate/reduce.h"
#include "store/write/writer.h"

/* Returns the writer, for the scribe to resume. The spools of observations and samples are freed as
 * they are written, and cannot be read again. */
lf_writer *lf_stage_write(const lf_writer_options *options, const lf_staging *output,
                          const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                          const lf_matching *matching, const lf_numbered_breakdowns *breakdowns,
                          const lf_reduction reductions[LF_STORED_BREAKDOWNS]);

#endif
