/* Counting a run's workers. docs/job.md gives the order in which the sources are tried. */
#ifndef LF_MODEL_WORKERS_H
#define LF_MODEL_WORKERS_H

#include "model/export.h"

/* The run's workers, or -1 if neither the labels nor the run give them. */
int32_t lf_count_workers(const lf_run *run, lf_pairs labels);

#endif
