/* Which baseline each config of a comparison is set against, where there are several: one for each
 * cohort, and one for each layout of processes and threads. Private to this folder. */
#ifndef LF_STUDY_PAIRING_H
#define LF_STUDY_PAIRING_H

#include "study/candidates.h"

/* Adds a group for each baseline of a candidate that lf_sort_by_cohort has sorted.
 *
 * A config takes a baseline of its own cohort if there is one. Among those it takes the one with
 * its layout, else one with as many workers, else the one with the nearest number. That last resort
 * is meant for a version that was parallelised. It is not used if another config with the same
 * values has a closer baseline, so a sweep leaves out the layouts that the baseline lacks. */
void lf_pair_with_baselines(const lf_catalog *catalog, const lf_group_candidate *candidate,
                            const lf_keys *shared, const char *by, const bool *chosen,
                            lf_groups *groups);

#endif
