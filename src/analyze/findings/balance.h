/* Which worker of a run has most to do, and which least. */
#ifndef LF_ANALYZE_FINDINGS_BALANCE_H
#define LF_ANALYZE_FINDINGS_BALANCE_H

#include "model/catalog.h"

/* A process, with the mean useful time of its workers; or a thread of the only process. */
typedef struct {
    int32_t node, process, rank; /* as in /threads */
    int32_t thread;              /* -1 for a process */
    double useful_s;
} lf_load;

/* From a run's rows of /threads. False unless it has two loads that differ. */
bool lf_find_extremes(const lf_threads *threads, lf_load *busiest, lf_load *idlest);

/* How many workers a run's command line and environment ask for, if that is not how many worked;
 * else 0. */
int32_t lf_unmet_request(const lf_catalog *catalog, int32_t run);

/* Caches can explain a little more than 1. */
#define LF_DOUBTFUL_EFFICIENCY 1.25

#endif
