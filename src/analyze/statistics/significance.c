#include "analyze/statistics/significance.h"

#include "base/memory.h"

#include <math.h>
#include <stdbool.h>

/* Tests are computed this many at a time, in loops that the compiler vectorises. One alone is a
 * long chain of dependent operations that ends in a mispredicted branch. */
enum { LANES = 8 };

/* Gamma(a + 1/2) / Gamma(a): the asymptotic series, after the recurrence has raised a. */
static void gamma_half_ratios(const double a[LANES], double ratio[LANES])
{
    enum { RAISE = 12 };
    static const double series[] = {
        39325.0 / 33554432, 869.0 / 4194304, -399.0 / 262144, -21.0 / 32768,
        5.0 / 1024,         1.0 / 128,       -1.0 / 8,        1};
    for (int lane = 0; lane < LANES; lane++) {
        double above = 1, below = 1, raised = a[lane] + RAISE, inverse = 1 / raised, sum = 0;
        for (int i = 0; i < RAISE; i++) {
            above *= a[lane] + i;
            below *= a[lane] + (i + 0.5);
        }
        for (size_t i = 0; i < LF_COUNT(series); i++)
            sum = sum * inverse + series[i];
        ratio[lane] = sqrt(raised) * sum * above / below;
    }
}

/* The continued fraction of the incomplete beta function (DLMF 8.17.22), by the forward recurrence.
 */
typedef struct {
    double a[LANES], b[LANES], x[LANES];
    double top[LANES], bottom[LANES], top_before[LANES], bottom_before[LANES];
} fractions;

static inline void advance(fractions *f, double m)
{
    /* If GCC unrolled this loop first, it would no longer vectorise it. */
#pragma GCC unroll 1
    for (int i = 0; i < LANES; i++) {
        double middle = f->a[i] + 2 * m, scale = f->x[i] / ((middle - 1) * middle * (middle + 1));
        double even = m * (f->b[i] - m) * (middle + 1) * scale;
        double odd = (f->a[i] + m) * (f->a[i] + f->b[i] + m) * (middle - 1) * scale;
        f->top_before[i] = f->top[i] + even * f->top_before[i];
        f->bottom_before[i] = f->bottom[i] + even * f->bottom_before[i];
        f->top[i] = f->top_before[i] - odd * f->top[i];
        f->bottom[i] = f->bottom_before[i] - odd * f->bottom[i];
    }
}

/* Scales every bottom to 1, which leaves the value in `top`, and says whether all have settled. */
static inline bool settle(fractions *f)
{
    double change[LANES], most = 0;
    for (int i = 0; i < LANES; i++) {
        double scale = 1 / f->bottom[i];
        f->top[i] *= scale;
        f->top_before[i] *= scale;
        f->bottom_before[i] *= scale;
        f->bottom[i] = 1;
        change[i] = fabs(f->top_before[i] / (f->top[i] * f->bottom_before[i]) - 1);
    }
    for (int i = 0; i < LANES; i++)
        most = LF_MAX(change[i], most);
    return most <= 1e-9;
}

static void student_tails(const lf_student tests[LANES], double p[LANES])
{
    enum { FEWEST_STEPS = 6, MAX_STEPS = 10000 };
    const double sqrt_pi = 1.7724538509055160273;
    double half[LANES], x[LANES], y[LANES], ratio[LANES];
    fractions f;
    for (int i = 0; i < LANES; i++) {
        double t_squared = LF_MIN(1e300, tests[i].t_squared), sum = tests[i].freedom + t_squared;
        half[i] = tests[i].freedom / 2;
        x[i] = tests[i].freedom / sum;
        y[i] = t_squared / sum;
        /* The fraction converges fast for the tails if they are small. Otherwise it is computed for
         * the middle, and the result is taken from 1. */
        bool is_tails = x[i] * (half[i] + 2.5) < half[i] + 1;
        f.a[i] = is_tails ? half[i] : 0.5;
        f.b[i] = is_tails ? 0.5 : half[i];
        f.x[i] = is_tails ? x[i] : y[i];
        f.top[i] = f.top_before[i] = f.bottom_before[i] = 1;
        f.bottom[i] = 1 - (half[i] + 0.5) * f.x[i] / (f.a[i] + 1);
        p[i] = is_tails ? 0 : 1;
    }
    for (int step = 1; step < MAX_STEPS; step++) {
        advance(&f, step);
        if (step >= FEWEST_STEPS && step % 2 == 0 && settle(&f))
            break;
    }
    gamma_half_ratios(half, ratio);
    for (int i = 0; i < LANES; i++)
        x[i] = log(x[i]);
    for (int i = 0; i < LANES; i++)
        x[i] = exp(half[i] * x[i]);
    for (int i = 0; i < LANES; i++)
        p[i] = fabs(p[i] - x[i] * sqrt(y[i]) * ratio[i] * f.top[i] / (sqrt_pi * f.a[i]));
}

void lf_student_tails(const lf_student *tests, size_t count, double *p)
{
    for (size_t first = 0; first < count; first += LANES) {
        size_t used = LF_MIN(count - first, (size_t)LANES);
        lf_student lanes[LANES];
        double tails[LANES] = {0};
        bool has_test = false;
        for (size_t i = 0; i < LANES; i++) {
            bool is_test = i < used && tests[first + i].t_squared >= 0;
            lanes[i] = is_test ? tests[first + i] : (lf_student){0, 1};
            has_test |= is_test;
        }
        if (has_test)
            student_tails(lanes, tails);
        for (size_t i = 0; i < used; i++)
            p[first + i] = tests[first + i].t_squared >= 0 ? tails[i] : NAN;
    }
}

typedef struct {
    double p;
    size_t at;
} test;

static int by_p(const void *a, const void *b)
{
    return LF_ORDER(((const test *)a)->p, ((const test *)b)->p);
}

/* Finishes sorting tests that are already in order of bucket. A crowded bucket, such as the one
 * near 0 when much changed, gets a full sort. One insertion sort then orders the rest. */
static void sort_buckets(test *tests, const size_t *ends, size_t buckets)
{
    enum { CROWDED = 16 };
    for (size_t bucket = 0, start = 0; bucket < buckets; start = ends[bucket++])
        if (ends[bucket] - start > CROWDED)
            lf_sort(tests + start, ends[bucket] - start, sizeof *tests, by_p);
    for (size_t i = 1; i < ends[buckets - 1]; i++) {
        test moved = tests[i];
        size_t j = i;
        for (; j > 0 && tests[j - 1].p > moved.p; j--)
            tests[j] = tests[j - 1];
        tests[j] = moved;
    }
}

void lf_adjust_false_discovery(double *p, size_t count)
{
    /* A bucket sort: where little changed, p-values are nearly uniform, so most buckets hold
     * few. */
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
    sort_buckets(tests, ends, count + 1);

    double lowest = 1;
    for (size_t rank = tested; rank > 0; rank--) {
        double scaled = tests[rank - 1].p * (double)tested / (double)rank;
        lowest = LF_MIN(lowest, scaled);
        p[tests[rank - 1].at] = lowest;
    }
    free(tests);
    free(ends);
}

double lf_binomial_tail(size_t some, size_t all, double chance)
{
    const double n = (double)all;
    double p = 0;
    for (size_t i = some; chance < 1 && i <= all; i++) {
        const double k = (double)i;
        p += exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * log(chance) +
                 (n - k) * log1p(-chance));
    }
    return chance < 1 ? p : 1;
}
