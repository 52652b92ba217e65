/* What the profiled program printed. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_OUTPUT_H
#define LF_READ_ONEVIEW_EXPERIMENT_OUTPUT_H

#include "read/oneview/experiment/folders.h"

/* The output of the run with this number, from its log or else from outputs.html, less MAQAO's own
 * lines. It is empty if neither was loaded. `folder` may be NULL. */
lf_span lf_output_of_run(const lf_experiment *e, const lf_run_folder *folder, int32_t number);

#endif
