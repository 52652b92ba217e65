/* From the rows of regions to the functions, threads and clocks of a run.
 *
 * A function is a region without the regions inside it, and its time is that of the mean worker.
 * Profiled Time is the sum of these and of the time outside every region. Total Time is that of the
 * longest worker, as far as the file shows it. */
#ifndef LF_READ_CALIPER_TIMES_H
#define LF_READ_CALIPER_TIMES_H

#include "model/export.h"
#include "read/caliper/rows.h"

/* `world_size` is the count of ranks that Caliper recorded, or -1. Sets the run's processes too, if
 * it has none. Adds to `warnings` what it had to assume. */
void lf_set_region_times(const lf_region_rows *rows, int32_t world_size, lf_run *run,
                         lf_interner *warnings, lf_arena *arena);

#endif
