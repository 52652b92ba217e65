/* Where a job's time went, phase by phase and rank by rank. */
#ifndef LF_PARALLEL_TIMINGS_H
#define LF_PARALLEL_TIMINGS_H

#include <stdbool.h>
#include <stddef.h>

enum { LF_MAX_PHASES = 16 };

typedef struct {
    double wall, cpu, waited, peak_mib;
} lf_usage;

typedef struct {
    const char *names[LF_MAX_PHASES];
    bool root_only[LF_MAX_PHASES];
    lf_usage marks[LF_MAX_PHASES + 1]; /* running totals: phase i lies between i and i + 1 */
    size_t count;
} lf_timings;

lf_timings lf_timings_start(void);
/* Ends a phase. Every rank ends the same ones. */
void lf_timings_mark(lf_timings *timings, const char *name, bool root_only);
double lf_timings_elapsed(const lf_timings *timings);
/* Collective; root prints the table on stderr. */
void lf_timings_print(const lf_timings *timings);

#endif
