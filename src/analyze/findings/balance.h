/* Which worker of a run has most to do, and which least. */
#ifndef LF_ANALYZE_FINDINGS_BALANCE_H
#define LF_ANALYZE_FINDINGS_BALANCE_H

#include "model/catalog.h"

/* The useful time of one process, as the mean over its workers. In a run with only one process, it
 * is that of one thread. */
typedef struct {
    int32_t node, process, rank; /* as in /threads */
    int32_t thread;              /* -1 for a process */
    double useful_s;
} lf_load;

/* Finds the busiest and the idlest load in a run's rows of /threads. False if no two loads
 * differ. */
bool lf_find_extremes(const lf_threads *threads, lf_load *busiest, lf_load *idlest);

/* How many workers a run's command line and environment asked for, if another number worked. 0 if
 * the request was met or is unknown. */
int32_t lf_unmet_request(const lf_catalog *catalog, int32_t run);

/* An efficiency above this gets a warning. Cache effects can explain one that is a little above
 * 1. */
#define LF_DOUBTFUL_EFFICIENCY 1.25

#endif
