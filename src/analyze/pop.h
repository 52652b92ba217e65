/* The efficiency factors of the POP centre of excellence, from the times of a run's workers. */
#ifndef LF_ANALYZE_POP_H
#define LF_ANALYZE_POP_H

#include "model/export.h"

/* As in /runs and /metrics. What cannot be told is NaN. */
typedef struct {
    double active_time_s, useful_time_s;
    float load_balance, communication_efficiency, parallel_efficiency;
} lf_pop;

lf_pop lf_find_pop(const lf_run *run, int32_t workers, double profiled_time_s);

/* From the useful time of all workers. `work` is how many times the base's work a point has. */
static inline double lf_computation_scalability(double base_useful_s, double useful_s, double work)
{
    return useful_s > 0 ? work * base_useful_s / useful_s : NAN;
}

#endif
