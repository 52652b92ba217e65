#include "analyze/findings/balance.h"

#include <math.h>

static int process_order(const lf_load *a, const lf_load *b)
{
    return a->node != b->node ? LF_ORDER(a->node, b->node) : LF_ORDER(a->process, b->process);
}

static int thread_order(const void *left, const void *right)
{
    const lf_load *a = left, *b = right;
    int order = process_order(a, b);
    return order ? order : LF_ORDER(a->thread, b->thread);
}

static size_t join_processes(lf_load *loads, size_t count)
{
    size_t processes = 0;
    for (size_t first = 0, end; first < count; first = end) {
        lf_load process = loads[first];
        for (end = first + 1; end < count && !process_order(&process, &loads[end]); end++)
            process.useful_s += loads[end].useful_s;
        process.useful_s /= (double)(end - first);
        process.thread = -1;
        loads[processes++] = process;
    }
    return processes;
}

bool lf_find_extremes(const lf_threads *threads, lf_load *busiest, lf_load *idlest)
{
    lf_load *loads = lf_alloc(threads->rows, sizeof *loads);
    size_t count = 0, most = 0, least = 0;
    for (size_t row = 0; row < threads->rows; row++)
        if (threads->helper[row] != 1 && !isnan(threads->useful_s[row]))
            loads[count++] =
                (lf_load){threads->node[row], threads->process[row], threads->rank[row],
                          threads->thread[row], threads->useful_s[row]};
    lf_sort(loads, count, sizeof *loads, thread_order);
    if (count && process_order(&loads[0], &loads[count - 1]))
        count = join_processes(loads, count);
    for (size_t i = 1; i < count; i++) {
        most = loads[i].useful_s > loads[most].useful_s ? i : most;
        least = loads[i].useful_s < loads[least].useful_s ? i : least;
    }
    if (most != least) {
        *busiest = loads[most];
        *idlest = loads[least];
    }
    free(loads);
    return most != least;
}

static int32_t count_fact(const lf_catalog *catalog, const char *key, int32_t run)
{
    const char *const *column = lf_keyed_column(&catalog->facts, key);
    return column ? lf_to_count(column[run]) : -1;
}

int32_t lf_unmet_request(const lf_catalog *catalog, int32_t run)
{
    const lf_runs *runs = &catalog->runs;
    int64_t processes = count_fact(catalog, "requested_processes", run);
    int64_t threads = count_fact(catalog, "requested_threads", run);
    int64_t seen_processes = runs->stated_processes[run], seen_threads = runs->stated_threads[run];
    if (seen_processes <= 0 || seen_threads <= 0)
        return 0;
    /* ONE View's default is one thread, which it does not pass on to the program. So a request for
     * one thread is taken as no request. */
    int64_t asked =
        (processes > 0 ? processes : seen_processes) * (threads > 1 ? threads : seen_threads);
    bool is_met = asked == runs->workers[run] ||
                  (threads <= 1 && (processes <= 0 || processes == seen_processes));
    return is_met ? 0 : (int32_t)LF_MIN(asked, INT32_MAX);
}
