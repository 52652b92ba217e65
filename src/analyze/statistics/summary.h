/* Statistics of one quantity over repeats. */
#ifndef LF_ANALYZE_STATISTICS_SUMMARY_H
#define LF_ANALYZE_STATISTICS_SUMMARY_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int32_t n;
    double mean, stddev, min, median, max;
} lf_summary;

/* NaNs are left out. With no value left all is NaN; with one, stddev is. Leaves the n values
 * sorted at the start of `values`. */
lf_summary lf_summarize(double *values, size_t count);

/* The coefficient of variation, in percent. */
double lf_spread_pct(double mean, double stddev);

#endif
