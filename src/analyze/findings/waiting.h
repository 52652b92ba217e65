/* While a few workers run a part, the others wait for them: asleep, or spinning in OpenMP or MPI.
 * That waiting is counted under the part that causes it, so a serial phase shows at its full
 * length.
 *
 * Reports do not say when a thread waited. A part is therefore blamed for the amount by which its
 * longest thread exceeds the mean worker, as far as there is that much waiting to account for. */
#ifndef LF_ANALYZE_FINDINGS_WAITING_H
#define LF_ANALYZE_FINDINGS_WAITING_H

#include "analyze/profile.h"

/* How a config's waiting is shared out. Zeros, with an `activity`, share out none. */
typedef struct {
    double activity; /* from a part's Time w.r.t. Wall Time to the time of the mean worker */
    double from_idle_s;
    double of_excess; /* the share of its excess that a part is blamed for */
    double more_if_serial;
    double of_openmp, of_mpi; /* the shares that are taken from the functions that spin */
} lf_waiting_shares;

/* The profile must have LF_COMPARE_NEEDS, and an active time. */
lf_waiting_shares lf_find_waiting(const lf_parts *parts, const lf_profile *profile);

/* The mean worker's time in a row of the stats. A repeat that lacks the part counts as 0. */
double lf_own_time(const lf_waiting_shares *waiting, const lf_profile *profile, size_t row);
/* The waiting that is added to that. It is negative for a function in which workers spin. */
double lf_blamed_time(const lf_waiting_shares *waiting, const lf_parts *parts,
                      const lf_profile *profile, size_t row);

#endif
