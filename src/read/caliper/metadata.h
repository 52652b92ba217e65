/* From the metadata of a .cali file, which are whatever its program declared, to a run's facts. */
#ifndef LF_READ_CALIPER_METADATA_H
#define LF_READ_CALIPER_METADATA_H

#include "model/export.h"
#include "read/caliper/forest.h"

enum { LF_MAX_METADATA_KEYS = 4096 };

/* Sets the run's app, facts, processes and threads. `world_size` gets the count of ranks that
 * Caliper itself recorded, or -1. */
bool lf_read_globals(lf_records records, const lf_context_forest *forest, lf_run *run,
                     int32_t *world_size, lf_arena *arena);

#endif
