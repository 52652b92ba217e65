/* All that scaling and comparing need to know of one config. */
#ifndef LF_ANALYZE_PROFILE_H
#define LF_ANALYZE_PROFILE_H

#include "analyze/statistics/summary.h"
#include "model/catalog.h"

/* What <application> stands for. */
typedef enum { LF_CLOCK_TOTAL, LF_CLOCK_PROFILED, LF_CLOCKS } lf_clock;
/* "total" or "profiled", as tables have it. */
const char *lf_clock_name(lf_clock clock);
lf_clock lf_clock_named(const char *name);
/* "Total Time" or "Profiled Time". */
const char *lf_clock_title(lf_clock clock);
/* The column of /runs that has it. */
const double *lf_clock_times(const lf_runs *runs, lf_clock clock);

/* Total Time if every run of these configs has it, else the clock that more of them have. */
lf_clock lf_choose_clock(const lf_catalog *catalog, const int32_t *configs, size_t count);

typedef struct {
    int32_t config, run_count, workers;
    int32_t application; /* the <application> loop */
    lf_summary whole[LF_CLOCKS];
    double profiled_error_s;    /* the largest among its runs */
    double listed_coverage_pct; /* mean */
    double observation_count;   /* mean */
    /* Its rows of /stats, which the caller supplies and owns. The first is <application>, for
     * which the analyses take `whole` instead. */
    lf_stats stats;
} lf_profile;

/* Everything but `stats`, which is left empty. */
lf_profile lf_profile_of(const lf_catalog *catalog, int32_t config);

/* The row of a loop in a sorted column of loops, or -1. */
ptrdiff_t lf_find_loop_row(const int32_t *loops, size_t rows, int32_t loop);

/* Rows [first, end) of a table. */
typedef struct {
    size_t first, end;
} lf_row_range;

/* The first consecutive rows with this config, from row `from` on. */
lf_row_range lf_config_rows(const int32_t *configs, size_t rows, size_t from, int32_t config);

/* The columns of /stats that the analyses read. */
#define LF_SCALING_NEEDS                                                                           \
    (LF_BIT(stats, loop) | LF_BIT(stats, median_s) | LF_BIT(stats, coverage_pct))
#define LF_COMPARE_NEEDS                                                                           \
    (LF_SCALING_NEEDS | LF_BIT(stats, n) | LF_BIT(stats, versions) | LF_BIT(stats, mean_s) |       \
     LF_BIT(stats, stddev_s) | LF_BIT(stats, gflops))

#endif
