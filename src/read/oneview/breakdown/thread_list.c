#include "read/oneview/breakdown/thread_list.h"

void lf_add_run_row(lf_thread_list *list, const lf_time_row *row)
{
    list->has_run_row = true;
    list->time_s = fmax(list->time_s, row->time_s);
    for (size_t i = 0; i < row->width; i++)
        if (row->categories[i])
            LF_PUSH(list->categories, (lf_listed_category){row->categories[i], row->shares_pct[i]});
}

enum { POLLING_OR_WAITING = 1, RUNTIME = 2, PROGRAM = 4, THREADING = 8 };

int lf_traits_of_category(const char *category)
{
    static const struct {
        const char *name;
        int traits;
    } known[] = {{"Binary", PROGRAM},
                 {"MPI", POLLING_OR_WAITING | RUNTIME},
                 {"Pthread", POLLING_OR_WAITING | RUNTIME},
                 {"OMP", RUNTIME | THREADING},
                 {"TBB", RUNTIME | THREADING},
                 {"IO", POLLING_OR_WAITING},
                 {"System", POLLING_OR_WAITING},
                 {"String", POLLING_OR_WAITING},
                 {"Memory", POLLING_OR_WAITING}};
    for (size_t i = 0; i < LF_COUNT(known); i++)
        if (lf_same(category, known[i].name))
            return known[i].traits;
    return 0;
}

static double share_in(const lf_time_row *row, int trait)
{
    double share_pct = 0;
    for (size_t i = 0; i < row->width; i++)
        if (row->traits[i] & trait)
            share_pct += row->shares_pct[i];
    return share_pct;
}

void lf_add_thread_row(lf_thread_list *list, lf_thread thread, const lf_time_row *row)
{
    /* A thread can compute without entering the executable, as those of a BLAS or of TensorFlow do.
     * So it counts as working unless nearly all its time is in the POLLING_OR_WAITING categories,
     * as that of a thread which polls or waits is. */
    const double least_serving_pct = 90;
    double serving_pct = share_in(row, POLLING_OR_WAITING);
    double runtime_pct = share_in(row, RUNTIME);
    thread.time_s = (float)row->time_s;
    thread.useful_s = (float)(row->time_s * fmax(0, 1 - runtime_pct / 100));
    LF_PUSH(list->threads,
            (lf_listed_thread){thread, row->samples, share_in(row, PROGRAM) > 0,
                               share_in(row, THREADING) > 0 || serving_pct < least_serving_pct});
    list->time_s = fmax(list->time_s, row->time_s);
    list->elapsed_s = fmax(list->elapsed_s, row->elapsed_s);
    for (size_t i = 0; !list->has_run_row && i < row->width; i++)
        if (row->categories[i] && row->shares_pct[i] > 0)
            LF_PUSH(list->spent, lf_named_part(row->categories[i],
                                               (float)(row->time_s * row->shares_pct[i] / 100), 0));
}

static int thread_order(const void *left, const void *right)
{
    const lf_thread *a = &((const lf_listed_thread *)left)->thread;
    const lf_thread *b = &((const lf_listed_thread *)right)->thread;
    int order = strcmp(a->node, b->node);
    if (!order)
        order = LF_ORDER(a->process, b->process);
    return order ? order : LF_ORDER(a->thread, b->thread);
}

bool lf_check_threads(lf_thread_list *list, const lf_run *run, lf_rows *rows)
{
    LF_SORT(list->threads, thread_order);
    const lf_listed_thread *threads = list->threads.items;
    size_t count = list->threads.count;
    for (size_t i = 1; i < count; i++)
        if (!thread_order(&threads[i - 1], &threads[i]))
            return lf_rows_fail(rows, "the table has thread %d of process %d twice",
                                threads[i].thread.thread, threads[i].thread.process);
    if ((count || (!list->has_run_row && run->profiled_time_s > 0)) &&
        (int64_t)count < run->observed_threads)
        return lf_rows_fail(rows, "the table ends with %zu of the %d threads of %s", count,
                            run->observed_threads, run->name);
    return true;
}

/* The oldest pages have no row for the whole run, so its categories are summed from its threads. */
static void add_categories_of_threads(lf_thread_list *list)
{
    lf_add_up_named_parts(&list->spent);
    double sum_s = 0;
    for (size_t i = 0; i < list->spent.count; i++)
        sum_s += list->spent.items[i].time_s;
    for (size_t i = 0; i < list->spent.count; i++) {
        lf_listed_part part = list->spent.items[i];
        LF_PUSH(list->categories, (lf_listed_category){part.name, part.time_s / sum_s * 100});
    }
}

/* Whether a thread is a helper rather than a worker. MPI libraries start such threads: most sleep,
 * but some poll all through the run. */
static bool is_helper(const lf_listed_thread *listed, double profiled_time_s)
{
    const double idle_share = 0.05;
    return listed->thread.thread != listed->thread.process && !listed->runs_program &&
           (listed->thread.time_s < idle_share * profiled_time_s || !listed->does_work);
}

/* Estimates the sampling period from a count of samples. A rate near one of LProf's own is taken to
 * be that one. Returns NaN if the samples are too few. */
static double period_of(double time_s, double samples)
{
    static const double rates[] = {10, 50, 200, 1000, 2000};
    const double least_samples = 20, nearness = 0.15;
    if (!(samples >= least_samples && time_s > 0))
        return NAN;
    for (size_t i = 0; i < LF_COUNT(rates); i++)
        if (fabs(samples / time_s / rates[i] - 1) < nearness)
            return 1 / rates[i];
    return time_s / samples;
}

void lf_finish_threads(lf_thread_list *list, lf_run *run, lf_arena *arena)
{
    size_t count = list->threads.count, workers = 0;
    if (isnan(run->profiled_time_s) && list->time_s > 0)
        run->profiled_time_s = list->time_s;
    if (list->elapsed_s > 0)
        run->elapsed_time_s = list->elapsed_s;
    if (!list->has_run_row)
        add_categories_of_threads(list);
    lf_part_vector parts = {0};
    for (size_t i = 0; i < list->categories.count; i++) {
        lf_listed_category it = list->categories.items[i];
        double share_s = it.coverage_pct / 100 * fmax(run->profiled_time_s, 0);
        LF_PUSH(parts, lf_named_part(it.name, (float)share_s, (float)it.coverage_pct));
    }
    run->categories = lf_finish_named_parts(&parts, arena);

    lf_thread *threads = lf_arena_alloc(arena, count, sizeof *threads);
    double time_s = 0, samples = 0;
    for (size_t i = 0; i < count; i++)
        workers += !is_helper(&list->threads.items[i], run->profiled_time_s);
    for (size_t i = 0; i < count; i++) {
        const lf_listed_thread *listed = &list->threads.items[i];
        threads[i] = listed->thread;
        /* If all threads look like helpers, as when a filter has dropped the main ones, none is
         * marked as one: some thread did the work. */
        threads[i].helper = workers && is_helper(listed, run->profiled_time_s);
        time_s += threads[i].helper ? 0 : threads[i].time_s;
        samples += threads[i].helper ? 0 : listed->samples;
    }
    run->thread_times = (lf_thread_times){threads, count};
    run->observed_workers = count ? (int32_t)(workers ? workers : count) : -1;
    if (isnan(run->sample_period_s))
        run->sample_period_s = period_of(time_s, samples);
}

void lf_thread_list_free(lf_thread_list *list)
{
    free(list->threads.items);
    free(list->categories.items);
    free(list->spent.items);
}
