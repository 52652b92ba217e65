#include "analyze/findings/waiting.h"

#include <math.h>

typedef enum { WORKS, SPINS_IN_OPENMP, SPINS_IN_MPI, ROLES } role;

/* Atomics and locks are in OpenMP's library too, but their time is their own cost. */
static role role_of(const lf_parts *parts, int32_t part)
{
    const char *category = parts->category ? parts->category[part] : "", *name = parts->name[part];
    if (lf_same(category, "OMP") && !strstr(name, "atomic") && !strstr(name, "lock") &&
        !strstr(name, "critical"))
        return SPINS_IN_OPENMP;
    return lf_same(category, "MPI") ? SPINS_IN_MPI : WORKS;
}

double lf_own_time(const lf_waiting_shares *waiting, const lf_profile *profile, size_t row)
{
    return waiting->activity * profile->stats.mean_s[row] * lf_presence(profile, row);
}

/* How much longer a part's longest thread takes than the mean worker. The longest of several
 * threads always has a few samples more, so an excess that sampling explains is 0. */
static double excess_of(const lf_waiting_shares *waiting, const lf_profile *profile, size_t row)
{
    const lf_stats *stats = &profile->stats;
    const double period_s = profile->sample_period_s,
                 mean_s = waiting->activity * stats->mean_s[row];
    double excess_s = (stats->max_time_s ? stats->max_time_s[row] : NAN) - mean_s;
    double noise_s = 3 * sqrt(period_s * fmax(mean_s, period_s) * LF_MAX(stats->versions[row], 1));
    /* A thread that took longer than all the workers together is none of them, but a helper. */
    bool is_worker = excess_s + mean_s <= 1.1 * mean_s * profile->workers + noise_s;
    return is_worker && excess_s > noise_s ? excess_s * lf_presence(profile, row) : 0;
}

/* Whether half of the workers, or fewer, would do all of the part in the time of its longest. */
static bool is_serial(double own_s, double excess_s)
{
    const double rounding = 0.98;
    return excess_s >= rounding * own_s;
}

static double share(double part_s, double whole_s)
{
    return whole_s > 0 ? part_s / whole_s : 0;
}

lf_waiting_shares lf_find_waiting(const lf_parts *parts, const lf_profile *profile)
{
    const double profiled_s = profile->whole[LF_CLOCK_PROFILED].mean;
    lf_waiting_shares it = {.activity = profile->active_time_s / profiled_s};
    double own_s[ROLES] = {0}, excess_s = 0, serial_excess_s = 0;
    for (size_t row = 0; row < profile->stats.rows; row++) {
        int32_t part = profile->stats.part[row];
        if (parts->kind[part] != LF_PART)
            continue;
        const role its_role = role_of(parts, part);
        double time_s = lf_own_time(&it, profile, row);
        double more_s = its_role == WORKS ? excess_of(&it, profile, row) : 0;
        own_s[its_role] += time_s;
        excess_s += more_s;
        serial_excess_s += is_serial(time_s, more_s) ? more_s : 0;
    }
    it.from_idle_s = fmin(excess_s, fmax(profiled_s - profile->active_time_s, 0));
    /* Time in a runtime is not all waiting. No more is taken than uneven work can have caused, and
     * from MPI, where ranks also communicate, only for the serial parts. */
    const double spinning_s = fmax(profile->imbalance_s - it.from_idle_s, 0);
    const double openmp_s =
        fmin(fmin(excess_s - it.from_idle_s, spinning_s), own_s[SPINS_IN_OPENMP]);
    it.of_excess = share(it.from_idle_s + openmp_s, excess_s);
    const double mpi_s = fmin(fmin(serial_excess_s * (1 - it.of_excess), spinning_s - openmp_s),
                              own_s[SPINS_IN_MPI]);
    it.more_if_serial = share(mpi_s, serial_excess_s);
    it.of_openmp = share(openmp_s, own_s[SPINS_IN_OPENMP]);
    it.of_mpi = share(mpi_s, own_s[SPINS_IN_MPI]);
    return it;
}

double lf_blamed_time(const lf_waiting_shares *waiting, const lf_parts *parts,
                      const lf_profile *profile, size_t row)
{
    int32_t part = profile->stats.part[row];
    if (parts->kind[part] != LF_PART || waiting->of_excess + waiting->more_if_serial == 0)
        return 0;
    const double own_s = lf_own_time(waiting, profile, row);
    const role its_role = role_of(parts, part);
    if (its_role != WORKS)
        return -own_s * (its_role == SPINS_IN_MPI ? waiting->of_mpi : waiting->of_openmp);
    const double excess_s = excess_of(waiting, profile, row);
    return excess_s *
           (waiting->of_excess + (is_serial(own_s, excess_s) ? waiting->more_if_serial : 0));
}
