/* Gives runs their functions, threads, categories, modules and loops' issues. A damaged file costs
 * only what it holds, with a warning. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_BREAKDOWNS_H
#define LF_READ_ONEVIEW_EXPERIMENT_BREAKDOWNS_H

#include "read/oneview/experiment/folders.h"

/* Reads a run's breakdowns from the files in its folder. The run must have its times and loops.
 * `main_module` is as lf_main_module gives it. */
void lf_read_run_breakdowns(const lf_experiment *e, const lf_run_folder *folder,
                            const char *main_module, lf_run *run);
/* Reads the breakdowns that runs still lack from the pages beside the page of loops. */
void lf_read_paged_breakdowns(const lf_experiment *e, lf_export *export);

#endif
