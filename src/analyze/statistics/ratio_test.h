/* The one test of whether two sets of repeated times differ: Student's, on their logarithms, as
 * noise grows with the time. docs/methods.md gives its measured rates of error. */
#ifndef LF_ANALYZE_STATISTICS_RATIO_TEST_H
#define LF_ANALYZE_STATISTICS_RATIO_TEST_H

#include "analyze/statistics/outliers.h"
#include "analyze/statistics/significance.h"

#include <math.h>

typedef struct {
    lf_student student;   /* no test if neither side has two repeats */
    double variance;      /* of the logarithm of one repeat; or NaN */
    double outliers_s[2]; /* the repeat that it leaves out on each side, or NaN */
} lf_ratio_test;

#define LF_NO_RATIO_TEST ((lf_ratio_test){{NAN, NAN}, NAN, {NAN, NAN}})

lf_ratio_test lf_test_ratio(const lf_repeats *base, const lf_repeats *test);

/* How many repeats each side needs for the test to detect this ratio four times in five, at this
 * variance. */
double lf_repeats_to_show(double ratio, double variance);

#endif
