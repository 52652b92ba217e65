#include "parallel/timings.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "parallel/team.h"

#include <sys/resource.h>

static lf_usage usage_now(void)
{
    struct rusage usage;
    return (lf_usage){lf_now(), lf_clock_seconds(CLOCK_PROCESS_CPUTIME_ID), lf_team_waited(),
                      getrusage(RUSAGE_SELF, &usage) == 0 ? (double)usage.ru_maxrss / 1024 : 0};
}

lf_timings lf_timings_start(void)
{
    return (lf_timings){.marks = {usage_now()}};
}

void lf_timings_mark(lf_timings *timings, const char *name, bool root_only)
{
    if (timings->count == LF_MAX_PHASES)
        lf_fatal("internal error: too many phases");
    timings->names[timings->count] = name;
    timings->root_only[timings->count] = root_only;
    timings->marks[++timings->count] = usage_now();
}

double lf_timings_elapsed(const lf_timings *timings)
{
    return lf_now() - timings->marks[0].wall;
}

/* Prints what lies between two marks, and returns the time that root was busy. */
static double print_span(const lf_usage *marks, const char *name, size_t from, size_t to,
                         bool root_only)
{
    double cpu = 0, busy = 0, busiest = 0, peak = 0, all_peaks = 0, root = 0;
    for (int r = 0; r < lf_team_size(); r++) {
        const lf_usage *before = &marks[r * (LF_MAX_PHASES + 1)] + from,
                       *after = before + (to - from);
        double own = after->wall - before->wall - (after->waited - before->waited);
        root = r ? root : own;
        cpu += after->cpu - before->cpu;
        busy += own;
        busiest = LF_MAX(busiest, own);
        peak = LF_MAX(peak, after->peak_mib);
        all_peaks += after->peak_mib;
    }
    lf_log_note("%-8s %8.3f %8.3f %10.2f %9.0f %8.0f%s", name, marks[to].wall - marks[from].wall,
                cpu, busy > 0 ? busiest * lf_team_size() / busy : 1, peak, all_peaks,
                root_only ? "  root" : "");
    return root;
}

void lf_timings_print(const lf_timings *timings)
{
    lf_buffer all = {0};
    LF_PACK(&all, timings->marks);
    lf_team_gather(&all);
    if (lf_is_root()) {
        const lf_usage *marks = (const void *)all.data;
        double alone = 0;
        lf_log_note("%-8s %8s %8s %10s %9s %8s", "phase", "wall_s", "cpu_s", "imbalance",
                    "peak_mib", "all_mib");
        for (size_t i = 0; i < timings->count; i++) {
            double root = print_span(marks, timings->names[i], i, i + 1, timings->root_only[i]);
            alone += timings->root_only[i] ? root : 0;
        }
        print_span(marks, "total", 0, timings->count, false);
        lf_log_note("root alone: %.3f s", alone);
    }
    lf_buffer_free(&all);
}
