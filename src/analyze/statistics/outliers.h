/* The logarithms of repeated times, with one cold or disturbed repeat set aside. All is worked out
 * from the statistics that the store keeps, without the repeats themselves. */
#ifndef LF_ANALYZE_STATISTICS_OUTLIERS_H
#define LF_ANALYZE_STATISTICS_OUTLIERS_H

#include "analyze/statistics/summary.h"

#include <stdbool.h>

/* The repeats of one time, and what it takes to be an outlier among them. */
typedef struct {
    lf_summary all;           /* its median is positive */
    double rounding_variance; /* is added to the variance of the repeats */
    bool only_gross; /* set aside only a gross outlier, as nothing else shows a disturbed run */
} lf_repeats;

typedef struct {
    double n, log_mean, log_variance; /* of the repeats that count */
    double outlier_s;                 /* the time of the repeat that is set aside, or NaN */
} lf_steady;

/* Sets aside at most one outlier on each side of a pair. A few repeats may agree by chance, so an
 * outlier must stand out from the pooled noise of both sides. */
void lf_steady_pair(const lf_repeats *const sides[2], lf_steady steady[2]);
lf_steady lf_steady_repeats(const lf_repeats *repeats);

/* The variance of a logarithm, from both sides. NaN if neither has two repeats. */
double lf_pooled_variance(const lf_steady steady[2]);

#endif
