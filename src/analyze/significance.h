/* Welch's test and the Benjamini-Hochberg correction. */
#ifndef LF_ANALYZE_SIGNIFICANCE_H
#define LF_ANALYZE_SIGNIFICANCE_H

#include <stddef.h>

typedef struct {
    double n, mean, variance; /* n >= 2, variance > 0 */
} lf_moments;

/* The probability that Student's t with `freedom` degrees is further from 0 than sqrt(t_squared).
 */
double lf_student_tails(double t_squared, double freedom);
/* Two-sided. */
double lf_welch(lf_moments a, lf_moments b);
/* Replaces p-values with adjusted ones. NaNs stay, and are not counted as tests. */
void lf_adjust_false_discovery(double *p, size_t count);

#endif
