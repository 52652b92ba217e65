/* Setting one cold or disturbed repeat aside, from the statistics of the repeats alone. */
#ifndef LF_ANALYZE_STATISTICS_OUTLIERS_H
#define LF_ANALYZE_STATISTICS_OUTLIERS_H

#include "analyze/statistics/summary.h"

#include <stdbool.h>

typedef struct {
    double n, mean, variance; /* of the repeats that count */
    double outlier;           /* the one that does not, or NaN */
} lf_steady;

/* The repeats of one quantity, and what it takes to be an outlier among them. */
typedef struct {
    lf_summary all;
    double rounding_variance; /* is added to theirs */
    bool only_gross;          /* if nothing else says that a repeat was disturbed */
} lf_repeats;

lf_steady lf_steady_repeats(const lf_repeats *repeats);
/* The same for two sides that are to be tested. A few repeats may agree by chance, so a side's
 * outlier must also stand out from the spread of the other side, which it then takes if larger. */
void lf_steady_pair(const lf_repeats *const sides[2], lf_steady steady[2]);
/* Each side less its slowest repeat, if their medians are far apart and one of those repeats may
 * have been disturbed; else false. Only such a repeat is given as an outlier. */
bool lf_trim_pair(const lf_repeats *const sides[2], lf_steady trimmed[2]);

#endif
