#include "analyze/statistics/summary.h"

#include "base/memory.h"

#include <math.h>

static int by_value(const void *a, const void *b)
{
    return LF_ORDER(*(const double *)a, *(const double *)b);
}

static void sort_values(double *values, size_t count)
{
    enum { FEW = 12 };
    if (count > FEW) {
        lf_sort(values, count, sizeof *values, by_value);
        return;
    }
    /* Repeats are few and in random order, so branches would be mispredicted. It is faster to make
     * every exchange without branching. */
    for (size_t i = 1; i < count; i++)
        for (size_t j = i; j > 0; j--) {
            double a = values[j - 1], b = values[j];
            values[j - 1] = a < b ? a : b;
            values[j] = b < a ? a : b;
        }
}

lf_summary lf_summarize(double *values, size_t count)
{
    size_t n = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[n++] = values[i];
    if (!n)
        return (lf_summary){0, NAN, NAN, NAN, NAN, NAN};
    sort_values(values, n);

    /* Summed from the minimum, so that equal values have exactly that mean and no deviation. */
    double excess = 0, squares = 0;
    for (size_t i = 0; i < n; i++)
        excess += values[i] - values[0];
    double mean = values[0] + excess / (double)n;
    for (size_t i = 0; i < n; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return (lf_summary){.n = (int32_t)n,
                        .mean = mean,
                        .stddev = n > 1 ? sqrt(squares / (double)(n - 1)) : NAN,
                        .min = values[0],
                        .median = (values[(n - 1) / 2] + values[n / 2]) / 2,
                        .max = values[n - 1]};
}

double lf_spread_pct(double mean, double stddev)
{
    return mean > 0 ? 100 * stddev / mean : NAN;
}
