#include "analyze/pop.h"

#include "base/memory.h"
#include "model/catalog.h"

static lf_pop from_useful_times(const lf_run *run, double workers, double mean_s, double longest_s,
                                double profiled_s)
{
    if (!(longest_s > 0 && profiled_s > 0))
        return (lf_pop){NAN, NAN, NAN, NAN, NAN};
    /* POP divides by the elapsed time. Where that is unknown, Profiled Time stands in for it. Pages
     * round these apart from the threads' times, which could make a factor exceed 1. */
    const double runtime_s = fmax(fmax(run->elapsed_time_s, profiled_s), longest_s);
    return (lf_pop){NAN, workers * mean_s, (float)(mean_s / longest_s),
                    (float)(longest_s / runtime_s), (float)(mean_s / runtime_s)};
}

/* Estimates the factors from ONE View's speed-ups, for a run with no thread times. Those speed-ups
 * count helper threads, so they are used only if every thread seen is a worker. */
static lf_pop from_metrics(const lf_run *run, double profiled_s)
{
    int32_t requested = lf_to_count(lf_pairs_get(run->facts, "requested_threads"));
    int64_t workers = (int64_t)LF_MAX(run->stated_processes, 1) *
                      (run->stated_threads > 0 ? run->stated_threads : LF_MAX(requested, 1));
    if (workers != run->observed_threads)
        return (lf_pop){NAN, NAN, NAN, NAN, NAN};
    const float *metrics = run->metrics;
    double mean_s =
        profiled_s / metrics[LF_METRIC_speedup_if_perfect_mpi_omp_pthread_load_distribution];
    lf_pop pop = from_useful_times(
        run, (double)workers, mean_s,
        profiled_s / metrics[LF_METRIC_speedup_if_perfect_mpi_omp_pthread], profiled_s);
    if (metrics[LF_METRIC_average_active_time] > 0)
        pop.active_time_s = fmin(lf_printed(metrics[LF_METRIC_average_active_time]), profiled_s);
    return pop;
}

/* The mean active time as the loops imply it, or NaN. A loop's time in all threads, over its
 * coverage, is the active time of all threads. */
static double active_time_of_loops(const lf_run *run, int32_t workers, double profiled_s)
{
    /* The figures have two decimals, so a smaller idleness than this may be only their rounding. */
    const double least_idle = 0.03, least_s = 0.2;
    const lf_observations *loops = &run->observations;
    if (!loops->nb_threads)
        return NAN;
    double in_threads_s = 0, listed_s = 0;
    for (size_t row = 0; row < loops->rows; row++) {
        double mean_s = loops->mean_time_s ? loops->mean_time_s[row] : NAN;
        if (isnan(mean_s) && loops->max_time_s && loops->speedup_balanced)
            mean_s = loops->max_time_s[row] / loops->speedup_balanced[row];
        if (!(isfinite(mean_s) && loops->time_s[row] >= least_s && loops->nb_threads[row] > 0))
            continue;
        workers = LF_MAX(workers, loops->nb_threads[row]);
        in_threads_s += mean_s * loops->nb_threads[row];
        listed_s += loops->time_s[row];
    }
    const double activity = in_threads_s / workers / listed_s;
    if (!(workers > 1 && activity > 0 && activity < 1 + least_idle))
        return NAN;
    return activity > 1 - least_idle ? profiled_s : activity * profiled_s;
}

static lf_pop from_threads(const lf_run *run, double profiled_time_s)
{
    double workers = 0, active_s = 0, useful_s = 0, longest_s = 0;
    for (size_t i = 0; i < run->thread_times.count; i++) {
        const lf_thread *thread = &run->thread_times.items[i];
        if (thread->helper)
            continue;
        workers++;
        active_s += lf_printed(thread->time_s);
        useful_s += thread->useful_s;
        longest_s = fmax(longest_s, thread->useful_s);
    }
    if (workers == 0)
        return from_metrics(run, profiled_time_s);
    lf_pop pop = from_useful_times(run, workers, useful_s / workers, longest_s,
                                   run->has_regions ? run->total_time_s : profiled_time_s);
    if (active_s > 0)
        pop.active_time_s = fmin(active_s / workers, profiled_time_s);
    return pop;
}

lf_pop lf_find_pop(const lf_run *run, int32_t workers, double profiled_time_s)
{
    lf_pop pop = from_threads(run, profiled_time_s);
    /* The times of regions are those of the mean worker already. */
    if (run->has_regions)
        pop.active_time_s = profiled_time_s;
    /* Threads that entered no region have no rows, so their useful time is unknown. */
    if (run->has_regions && run->observed_workers < 0)
        pop.useful_time_s = NAN;
    if (isnan(pop.active_time_s))
        pop.active_time_s = active_time_of_loops(run, workers, profiled_time_s);
    return pop;
}
