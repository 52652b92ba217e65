/* Welch's test and the Benjamini-Hochberg correction. */
#ifndef LF_ANALYZE_STATISTICS_SIGNIFICANCE_H
#define LF_ANALYZE_STATISTICS_SIGNIFICANCE_H

#include <math.h>
#include <stddef.h>

typedef struct {
    double n, mean, variance; /* n >= 2, variance > 0 */
} lf_moments;

typedef struct {
    double t_squared; /* NaN for no test */
    double freedom;
} lf_student;

static inline lf_student lf_welch(lf_moments a, lf_moments b)
{
    /* The squared standard errors, times both counts: that leaves two divisions of six. */
    double u = a.variance * b.n, v = b.variance * a.n, difference = a.mean - b.mean;
    return (lf_student){difference * difference * a.n * b.n / (u + v),
                        (u + v) * (u + v) * (a.n - 1) * (b.n - 1) /
                            (u * u * (b.n - 1) + v * v * (a.n - 1))};
}

/* Student's test of the ratio of two positive means, whose spreads are the same share of them. */
static inline lf_student lf_pooled_ratio(lf_moments a, lf_moments b)
{
    double freedom = a.n + b.n - 2, difference = log(a.mean / b.mean);
    double squares =
        (a.n - 1) * a.variance / (a.mean * a.mean) + (b.n - 1) * b.variance / (b.mean * b.mean);
    return (lf_student){difference * difference * freedom / (squares * (1 / a.n + 1 / b.n)),
                        freedom};
}

/* Whether a single value could be one more of these. */
static inline lf_student lf_one_more(lf_moments of, double value)
{
    double difference = value - of.mean;
    return (lf_student){difference * difference / (of.variance * (1 + 1 / of.n)), of.n - 1};
}

/* For each test, the two-sided probability of a t as far from 0. */
void lf_student_tails(const lf_student *tests, size_t count, double *p);
/* Replaces p-values with adjusted ones. NaNs stay, and are not counted as tests. */
void lf_adjust_false_discovery(double *p, size_t count);

#endif
