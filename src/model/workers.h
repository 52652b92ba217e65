/* What a run's efficiency is divided by. docs/job.md gives the order of the sources. */
#ifndef LF_MODEL_WORKERS_H
#define LF_MODEL_WORKERS_H

#include "model/export.h"

/* -1 if neither the labels nor the run say. */
int32_t lf_count_workers(const lf_run *run, lf_pairs labels);

#endif
