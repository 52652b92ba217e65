/* The tails of Student's t and of the binomial distribution, and the Benjamini-Hochberg correction.
 */
#ifndef LF_ANALYZE_STATISTICS_SIGNIFICANCE_H
#define LF_ANALYZE_STATISTICS_SIGNIFICANCE_H

#include <stddef.h>

typedef struct {
    double t_squared; /* NaN for no test */
    double freedom;
} lf_student;

/* For each test, the two-sided probability of a t as far from 0. */
void lf_student_tails(const lf_student *tests, size_t count, double *p);
/* The probability of at least `some` successes in `all` trials that each have this chance. */
double lf_binomial_tail(size_t some, size_t all, double chance);
/* Replaces p-values with adjusted ones. NaNs stay, and are not counted as tests. */
void lf_adjust_false_discovery(double *p, size_t count);

#endif
