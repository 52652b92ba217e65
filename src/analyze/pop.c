#include "analyze/pop.h"

#include "base/memory.h"
#include "model/catalog.h"

static lf_pop from_useful_times(double workers, double mean_s, double longest_s, double profiled_s)
{
    if (!(longest_s > 0 && profiled_s > 0))
        return (lf_pop){NAN, NAN, NAN, NAN, NAN};
    /* Pages round the threads' times and Profiled Time separately, so a thread may seem to be
     * longer than the run. */
    profiled_s = fmax(profiled_s, longest_s);
    return (lf_pop){NAN, workers * mean_s, (float)(mean_s / longest_s),
                    (float)(longest_s / profiled_s), (float)(mean_s / profiled_s)};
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
        (double)workers, mean_s, profiled_s / metrics[LF_METRIC_speedup_if_perfect_mpi_omp_pthread],
        profiled_s);
    if (metrics[LF_METRIC_average_active_time] > 0)
        pop.active_time_s = fmin(lf_printed(metrics[LF_METRIC_average_active_time]), profiled_s);
    return pop;
}

lf_pop lf_find_pop(const lf_run *run, double profiled_time_s)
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
    lf_pop pop = from_useful_times(workers, useful_s / workers, longest_s, profiled_time_s);
    if (active_s > 0)
        pop.active_time_s = fmin(active_s / workers, profiled_time_s);
    return pop;
}
