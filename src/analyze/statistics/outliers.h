/* The logarithms of repeated times, with one cold or disturbed repeat set aside. All is worked out
 * from the statistics that the store keeps, without the repeats themselves. */
#ifndef LF_ANALYZE_STATISTICS_OUTLIERS_H
#define LF_ANALYZE_STATISTICS_OUTLIERS_H

#include "analyze/statistics/summary.h"

#include <stdbool.h>

/* The repeats of one time, and what it takes to be an outlier among them. */
typedef struct {
    lf_summary all;           /* its median is positive */
    double rounding_variance; /* is added to theirs */
    bool only_gross;          /* if nothing else says that a repeat was disturbed */
} lf_repeats;

typedef struct {
    double n, log_mean, log_variance; /* of the repeats that count */
    double outlier_s;                 /* the one that does not, or NaN */
} lf_steady;

/* A few repeats may agree by chance, so an outlier must stand out from the noise of both sides. */
void lf_steady_pair(const lf_repeats *const sides[2], lf_steady steady[2]);
lf_steady lf_steady_repeats(const lf_repeats *repeats);

/* The variance of a logarithm, from both sides. NaN if neither has two repeats. */
double lf_pooled_variance(const lf_steady steady[2]);

#endif
