#include "model/workers.h"

#include "base/memory.h"
#include "model/catalog.h"

static int32_t count_or(lf_pairs labels, const char *key, int32_t stated)
{
    const char *label = lf_pairs_get(labels, key);
    return label ? lf_to_count(label) : stated;
}

int32_t lf_count_workers(const lf_run *run, lf_pairs labels)
{
    int32_t given = lf_to_count(lf_pairs_get(labels, "workers"));
    int32_t processes = count_or(labels, "processes", run->stated_processes);
    int32_t threads = count_or(labels, "threads", run->stated_threads);
    int32_t observed = run->observed_workers > 0 ? run->observed_workers : run->observed_threads;
    if (given > 0 || observed > 0)
        return given > 0 ? given : observed;
    if (threads > 0)
        return (int32_t)LF_MIN((int64_t)LF_MAX(processes, 1) * threads, INT32_MAX);
    int32_t most = processes;
    for (size_t row = 0; run->observations.nb_threads && row < run->observations.rows; row++)
        most = LF_MAX(most, run->observations.nb_threads[row]);
    return most > 0 ? most : -1;
}
