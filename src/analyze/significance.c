#include "analyze/significance.h"

#include "base/memory.h"

#include <math.h>
#include <stdint.h>

/* Gamma(a + 1/2) / Gamma(a): the asymptotic series, after the recurrence has raised a. */
static double gamma_half_ratio(double a)
{
    enum { RAISE = 12 };
    double above = 1, below = 1;
    for (int i = 0; i < RAISE; i++) {
        above *= a + i;
        below *= a + i + 0.5;
    }
    static const double series[] = {
        39325.0 / 33554432, 869.0 / 4194304, -399.0 / 262144, -21.0 / 32768,
        5.0 / 1024,         1.0 / 128,       -1.0 / 8,        1};
    double raised = a + RAISE, inverse = 1 / raised, sum = 0;
    for (size_t i = 0; i < LF_COUNT(series); i++)
        sum = sum * inverse + series[i];
    return sqrt(raised) * sum * above / below;
}

/* The continued fraction of the incomplete beta function (DLMF 8.17.22), by the forward recurrence,
 * which keeps divisions out of the chain of dependent operations. */
static double beta_fraction(double a, double b, double x)
{
    enum { MAX_STEPS = 10000 };
    double top_before = 1, top = 1, bottom_before = 1, bottom = 1 - (a + b) * x / (a + 1);
    for (int step = 1; step < MAX_STEPS; step++) {
        double m = step, middle = a + 2 * m;
        double scale = x / ((middle - 1) * middle * (middle + 1));
        double even = m * (b - m) * (middle + 1) * scale;
        double odd = -(a + m) * (a + b + m) * (middle - 1) * scale;
        top_before = top + even * top_before;
        bottom_before = bottom + even * bottom_before;
        top = top_before + odd * top;
        bottom = bottom_before + odd * bottom;
        if (fabs(top * bottom_before - top_before * bottom) <= 1e-13 * fabs(top * bottom_before))
            break;
        if (fabs(bottom) < 1e-100) {
            top *= 1e100;
            bottom *= 1e100;
            top_before *= 1e100;
            bottom_before *= 1e100;
        }
    }
    return top / bottom;
}

double lf_student_tails(double t_squared, double freedom)
{
    const double sqrt_pi = 1.7724538509055160273;
    if (!(t_squared > 0))
        return t_squared == 0 ? 1 : NAN;
    if (isinf(t_squared))
        return 0;
    double a = freedom / 2, x = freedom / (freedom + t_squared);
    double y = t_squared / (freedom + t_squared);
    double front = pow(x, a) * sqrt(y) * gamma_half_ratio(a) / sqrt_pi;
    if (x * (a + 2.5) < a + 1)
        return front * beta_fraction(a, 0.5, x) / a;
    return 1 - 2 * front * beta_fraction(0.5, a, y);
}

double lf_welch(lf_moments a, lf_moments b)
{
    double u = a.variance / a.n, v = b.variance / b.n, difference = a.mean - b.mean;
    double freedom = (u + v) * (u + v) / (u * u / (a.n - 1) + v * v / (b.n - 1));
    return lf_student_tails(difference * difference / (u + v), freedom);
}

typedef struct {
    double p;
    size_t at;
} test;

static int by_p(const void *a, const void *b)
{
    return LF_ORDER(((const test *)a)->p, ((const test *)b)->p);
}

static void sort_bucket(test *tests, size_t count)
{
    enum { FEW = 16 };
    if (count > FEW) {
        lf_sort(tests, count, sizeof *tests, by_p);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        test moved = tests[i];
        size_t j = i;
        for (; j > 0 && tests[j - 1].p > moved.p; j--)
            tests[j] = tests[j - 1];
        tests[j] = moved;
    }
}

void lf_adjust_false_discovery(double *p, size_t count)
{
    /* Where little changed, p-values are near uniform, and buckets all but sort them. */
    size_t *ends = lf_zalloc(count + 3, sizeof *ends), tested = 0;
    test *tests = lf_zalloc(count, sizeof *tests);
    for (size_t i = 0; i < count; i++)
        if (!isnan(p[i])) {
            ends[(size_t)(p[i] * (double)count) + 1]++;
            tested++;
        }
    for (size_t bucket = 1; bucket <= count; bucket++)
        ends[bucket] += ends[bucket - 1];
    for (size_t i = 0; i < count; i++)
        if (!isnan(p[i]))
            tests[ends[(size_t)(p[i] * (double)count)]++] = (test){p[i], i};
    for (size_t bucket = 0, start = 0; bucket <= count; start = ends[bucket++])
        sort_bucket(tests + start, ends[bucket] - start);

    double lowest = 1;
    for (size_t rank = tested; rank > 0; rank--) {
        double scaled = tests[rank - 1].p * (double)tested / (double)rank;
        lowest = LF_MIN(lowest, scaled);
        p[tests[rank - 1].at] = lowest;
    }
    free(tests);
    free(ends);
}
