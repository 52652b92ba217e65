#include "read/caliper/times.h"

#include "read/oneview/breakdown/named_parts.h"

typedef struct {
    double sum_s, longest_s; /* of its own times, over the workers; longest_s may be NaN */
    bool is_listed, is_mpi;
} region_total;

typedef struct {
    double time_s, mpi_s;
} worker_total;

typedef struct {
    const lf_region_rows *rows;
    lf_time_kind kind; /* the one that the times are taken from */
    double scale;
    int32_t ranks;   /* that have rows of their own */
    int32_t workers; /* likewise, with their threads; 1 if there are none */
    region_total *regions;
    worker_total *by_worker;
} totals;

static lf_time_kind best_kind(const lf_region_rows *rows)
{
    lf_time_kind kind = 0;
    while (!rows->has_kind[kind])
        kind++;
    return kind;
}

/* Old versions of Caliper counted whole microseconds, and their sums have no unit. Times in seconds
 * are not all whole and large. */
static bool is_in_microseconds(const lf_region_rows *rows, lf_time_kind kind)
{
    const double large = 1000;
    for (size_t i = 0; rows->may_be_microseconds && i < rows->times.count; i++)
        if (rows->times.items[i].times_s[kind] >= large)
            return true;
    return false;
}

/* Time before MPI_Init has no rank. Beside rows that have one, it is of all ranks together. */
static bool is_worker(const totals *all, lf_row_worker worker)
{
    return worker.rank >= 0 || !all->ranks;
}

static void count_workers(totals *all)
{
    const lf_region_rows *rows = all->rows;
    lf_interner ranks = {0};
    for (size_t w = 0; w < rows->workers.count; w++)
        if (rows->workers.items[w].rank >= 0)
            (void)lf_intern(&ranks, LF_TUPLE(rows->workers.items[w].rank));
    all->ranks = (int32_t)ranks.keys.count;
    lf_interner_free(&ranks);
    for (size_t w = 0; w < rows->workers.count; w++)
        all->workers += is_worker(all, rows->workers.items[w]);
}

/* Whether a name has the form of MPI's own functions, as MPI_Comm_dup has and MPI_myPhase has not.
 */
static bool is_named_like_mpi_call(const char *name)
{
    if (!lf_starts_with(name, "MPI_"))
        return false;
    name += strlen("MPI_");
    return *name >= 'A' && *name <= 'Z' &&
           !name[1 + strspn(name + 1, "abcdefghijklmnopqrstuvwxyz_")];
}

/* Where Caliper did not intercept MPI, people put regions around its calls by hand. */
static void mark_mpi(totals *all)
{
    const lf_region_rows *rows = all->rows;
    for (size_t r = 1; r < rows->regions.count; r++) {
        const lf_marked_region *it = &rows->regions.items[r];
        all->regions[r].is_mpi = rows->has_mpi_calls
                                     ? it->is_mpi_call || all->regions[it->parent].is_mpi
                                     : !it->has_children && is_named_like_mpi_call(it->name);
    }
}

/* The times of the same worker in the nearest enclosing region that has any, or -1. The row without
 * a path encloses nothing, even where times are inclusive. */
static int32_t enclosing_times(const totals *all, const lf_region_times *inner)
{
    const lf_region_rows *rows = all->rows;
    for (int32_t region = rows->regions.items[inner->region].parent; region > LF_ROOT_REGION;
         region = rows->regions.items[region].parent) {
        const int32_t found = lf_intern_find(&rows->times_keys, LF_TUPLE(region, inner->worker));
        if (found >= 0 && !isnan(rows->times.items[found].times_s[all->kind]))
            return found;
    }
    return -1;
}

/* Returns the exclusive time of each item of rows->times, in a list that the caller frees. */
static double *own_times(const totals *all)
{
    const lf_region_rows *rows = all->rows;
    double *own_s = lf_zalloc(rows->times.count, sizeof *own_s);
    for (size_t i = 0; i < rows->times.count; i++) {
        const double time_s = fmax(rows->times.items[i].times_s[all->kind], 0) * all->scale;
        const int32_t outer =
            lf_is_inclusive(all->kind) ? enclosing_times(all, &rows->times.items[i]) : -1;
        own_s[i] += time_s;
        if (outer >= 0)
            own_s[outer] -= time_s;
    }
    return own_s;
}

/* The longest own time among the ranks that a row sums up, or NaN. Maxima cannot be subtracted, so
 * an inclusive one serves only if there is no region inside. */
static double longest_of_summary(const totals *all, const lf_region_times *it)
{
    if (!isnan(it->times_s[LF_TIME_MAX]) || all->rows->regions.items[it->region].has_children)
        return it->times_s[LF_TIME_MAX] * all->scale;
    return it->times_s[LF_TIME_MAX_INCLUSIVE] * all->scale;
}

static bool is_summary(const totals *all)
{
    return all->rows->is_over_ranks && !all->ranks;
}

static void add_up(totals *all)
{
    const lf_region_rows *rows = all->rows;
    double *own_s = own_times(all);
    for (size_t i = 0; i < rows->times.count; i++) {
        const lf_region_times *it = &rows->times.items[i];
        region_total *region = &all->regions[it->region];
        /* Rounded times of the inner regions can add up to more than that of the outer one. */
        const double time_s = own_s[i] >= rows->step_s * all->scale / 2 ? own_s[i] : 0;
        const double longest_s = is_summary(all) ? longest_of_summary(all, it)
                                 : is_worker(all, rows->workers.items[it->worker]) ? time_s
                                                                                   : NAN;
        region->longest_s = region->is_listed ? fmax(region->longest_s, longest_s) : longest_s;
        region->is_listed = true;
        region->sum_s += time_s;
        all->by_worker[it->worker].time_s += time_s;
        all->by_worker[it->worker].mpi_s += region->is_mpi ? time_s : 0;
    }
    free(own_s);
}

static const char *path_of(const lf_region_rows *rows, size_t region, lf_arena *arena)
{
    const lf_marked_region *it = &rows->regions.items[region];
    char *path = lf_arena_alloc(arena, it->path_size + 1, 1);
    for (; it->depth; it = &rows->regions.items[it->parent]) {
        const size_t size = strlen(it->name), start = it->path_size - size;
        memcpy(path + start, it->name, size);
        if (start)
            path[start - 1] = '/';
    }
    return path;
}

static int by_name(const void *left, const void *right)
{
    const lf_listed_part *a = left, *b = right;
    const int order = strcmp(a->name, b->name);
    return order ? order : LF_ORDER(a->time_s, b->time_s);
}

/* A name may have a slash in it, so two regions may have one path. They become one function. */
static void merge_equal_paths(lf_listed_parts *functions)
{
    lf_sort(functions->items, functions->count, sizeof *functions->items, by_name);
    lf_listed_part *items = functions->items;
    size_t kept = 0;
    for (size_t i = 0; i < functions->count; i++) {
        if (kept && lf_same(items[kept - 1].name, items[i].name)) {
            items[kept - 1].time_s += items[i].time_s;
            items[kept - 1].coverage_pct += items[i].coverage_pct;
            items[kept - 1].max_time_s = NAN;
        } else {
            items[kept++] = items[i];
        }
    }
    functions->count = kept;
}

static void set_functions(const totals *all, double sum_s, double divisor, lf_run *run,
                          lf_arena *arena)
{
    const size_t count = all->rows->regions.count;
    run->functions.items = lf_arena_alloc(arena, count, sizeof(lf_listed_part));
    for (size_t r = 1; r < count; r++) {
        const region_total *it = &all->regions[r];
        if (!it->is_listed)
            continue;
        lf_listed_part part =
            lf_named_part(path_of(all->rows, r, arena), (float)(it->sum_s / divisor),
                          sum_s > 0 ? (float)(100 * it->sum_s / sum_s) : 0);
        part.category = it->is_mpi ? "MPI" : "Binary";
        part.max_time_s = (float)it->longest_s;
        run->functions.items[run->functions.count++] = part;
    }
    merge_equal_paths(&run->functions);
    run->has_functions = true;
    lf_derive_named_parts(run, arena);
}

static int thread_order(const void *left, const void *right)
{
    const lf_thread *a = left, *b = right;
    return a->process != b->process ? LF_ORDER(a->process, b->process)
                                    : LF_ORDER(a->thread, b->thread);
}

/* Lists the workers, and returns the time of the longest. The file has no ids of the system's, so
 * the rank stands for the process. */
static double list_threads(const totals *all, lf_thread_times *threads, lf_arena *arena)
{
    const lf_region_rows *rows = all->rows;
    worker_total shared = {0};
    for (size_t w = 0; w < rows->workers.count; w++)
        if (!is_worker(all, rows->workers.items[w])) {
            shared.time_s += all->by_worker[w].time_s / all->workers;
            shared.mpi_s += all->by_worker[w].mpi_s / all->workers;
        }
    double longest_s = 0;
    threads->items = lf_arena_alloc(arena, (size_t)all->workers, sizeof(lf_thread));
    for (size_t w = 0; w < rows->workers.count; w++) {
        const lf_row_worker it = rows->workers.items[w];
        if (!is_worker(all, it))
            continue;
        const double time_s = all->by_worker[w].time_s + shared.time_s;
        threads->items[threads->count++] = (lf_thread){
            .node = "",
            .process = LF_MAX(it.rank, 0),
            .thread = it.thread,
            .rank = it.rank,
            .time_s = (float)time_s,
            .useful_s = (float)fmax(time_s - all->by_worker[w].mpi_s - shared.mpi_s, 0)};
        longest_s = fmax(longest_s, time_s);
    }
    lf_sort(threads->items, threads->count, sizeof(lf_thread), thread_order);
    return longest_s;
}

/* A summary does not say which rank took how long, and the maxima of two regions may be of
 * different ranks, one of which waited for the other. So they are not added up. */
static double longest_region(const totals *all)
{
    double longest_s = 0;
    for (size_t i = 0; i < all->rows->times.count; i++) {
        const double *times_s = all->rows->times.items[i].times_s;
        longest_s = fmax(longest_s, fmax(times_s[LF_TIME_MAX], times_s[LF_TIME_MAX_INCLUSIVE]));
    }
    return longest_s * all->scale;
}

/* How many ranks a summary adds up. Every rank has some time outside the regions, so a count on
 * that row shows if each rank wrote a file of its own. */
static int32_t ranks_in_summary(const lf_region_rows *rows, int32_t world_size, const lf_run *run)
{
    if (world_size > 0 && !rows->outside_ranks)
        return world_size;
    return rows->most_ranks ? rows->most_ranks : LF_MAX(run->stated_processes, 1);
}

static bool has_all_ranks(int32_t ranks, const lf_run *run, lf_interner *warnings)
{
    if (ranks < run->stated_processes)
        (void)lf_intern_text(warnings, "a Caliper file has the times of only some of its run's "
                                       "ranks; they stand for the whole run");
    return ranks >= run->stated_processes;
}

/* Returns the time of the longest worker. */
static double set_workers(const totals *all, lf_run *run, lf_interner *warnings, lf_arena *arena)
{
    lf_thread_times threads = {0};
    const double longest_s = list_threads(all, &threads, arena);
    const int32_t ranks = LF_MAX(all->ranks, 1);
    if (has_all_ranks(ranks, run, warnings) && (all->ranks || all->workers > 1)) {
        run->stated_processes = ranks;
        run->thread_times = threads;
        /* Threads that enter no region have no rows, and are workers all the same. */
        if (all->workers >= (int64_t)ranks * run->stated_threads)
            run->observed_workers = all->workers;
    }
    return longest_s;
}

void lf_set_region_times(const lf_region_rows *rows, int32_t world_size, lf_run *run,
                         lf_interner *warnings, lf_arena *arena)
{
    const double microsecond = 1e-6, nanosecond = 1e-9;
    totals all = {.rows = rows,
                  .kind = best_kind(rows),
                  .scale = 1,
                  .regions = lf_zalloc(rows->regions.count, sizeof(region_total)),
                  .by_worker = lf_zalloc(rows->workers.count, sizeof(worker_total))};
    if (is_in_microseconds(rows, all.kind)) {
        all.scale = microsecond;
        (void)lf_intern_text(warnings, "a Caliper file has whole times without a unit; they are "
                                       "taken for microseconds");
    }
    count_workers(&all);
    mark_mpi(&all);
    add_up(&all);
    double sum_s = 0, divisor = all.workers;
    for (size_t r = 0; r < rows->regions.count; r++)
        sum_s += all.regions[r].sum_s;
    if (is_summary(&all)) {
        const int32_t ranks = ranks_in_summary(rows, world_size, run);
        divisor *= all.kind < LF_TIME_MEAN ? ranks : 1;
        if (has_all_ranks(ranks, run, warnings))
            run->stated_processes = ranks;
        run->total_time_s = fmax(longest_region(&all), sum_s / divisor);
    } else {
        run->stated_processes = LF_MAX(run->stated_processes, 1);
        run->total_time_s = fmax(set_workers(&all, run, warnings, arena), sum_s / divisor);
    }
    run->profiled_time_s = sum_s / divisor;
    set_functions(&all, sum_s, divisor, run, arena);

    /* Caliper leaves out trailing zeros, but its timers all count microseconds at least. */
    run->time_step_s = fmax(fmin(rows->step_s * all.scale, microsecond), nanosecond);
    run->sample_period_s = !rows->is_sampled                 ? 0
                           : rows->samples >= 1 && sum_s > 0 ? sum_s / rows->samples
                                                             : NAN;
    run->has_regions = 1;
    free(all.regions);
    free(all.by_worker);
}
