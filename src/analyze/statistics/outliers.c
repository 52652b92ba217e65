#include "analyze/statistics/outliers.h"

#include <math.h>

static lf_steady all_of(const lf_repeats *repeats)
{
    const lf_summary *all = &repeats->all;
    return (lf_steady){all->n, all->mean, all->stddev * all->stddev + repeats->rounding_variance,
                       NAN};
}

static double least_excess(const lf_repeats *repeats)
{
    const double gross = 0.5, among_three = 0.15, among_more = 0.1;
    return repeats->only_gross ? gross : repeats->all.n == 3 ? among_three : among_more;
}

static double spread_of(const lf_steady *it)
{
    return sqrt(it->variance) / it->mean;
}

static bool stands_out(const lf_repeats *repeats, const lf_steady *rest)
{
    const double deviations = 4;
    double ratio = fmax(rest->outlier / rest->mean, rest->mean / rest->outlier);
    return ratio - 1 > least_excess(repeats) + deviations * spread_of(rest);
}

/* Of three repeats or more. */
static lf_steady without(const lf_repeats *repeats, double outlier)
{
    const lf_summary *all = &repeats->all;
    double n = all->n, mean = (n * all->mean - outlier) / (n - 1);
    double squares = (n - 1) * all->stddev * all->stddev - (outlier - all->mean) * (outlier - mean);
    return (lf_steady){n - 1, mean, fmax(squares, 0) / (n - 2) + repeats->rounding_variance,
                       outlier};
}

lf_steady lf_steady_repeats(const lf_repeats *repeats)
{
    const lf_summary *all = &repeats->all;
    if (all->n < 3 || !(all->max > all->min * (1 + least_excess(repeats))))
        return all_of(repeats);
    const lf_steady rest =
        without(repeats, all->max * all->min >= all->median * all->median ? all->max : all->min);
    return stands_out(repeats, &rest) ? rest : all_of(repeats);
}

void lf_steady_pair(const lf_repeats *const sides[2], lf_steady steady[2])
{
    const lf_steady alone[] = {lf_steady_repeats(sides[0]), lf_steady_repeats(sides[1])};
    for (int side = 0; side < 2; side++) {
        lf_steady *it = &steady[side];
        *it = alone[side];
        if (isnan(it->outlier))
            continue;
        double deviation = spread_of(&alone[!side]) * it->mean;
        it->variance = fmax(it->variance, deviation * deviation);
        if (!stands_out(sides[side], it))
            *it = all_of(sides[side]);
    }
}

bool lf_trim_pair(const lf_repeats *const sides[2], lf_steady trimmed[2])
{
    const double far_apart = 1.2, disturbed = 1.1;
    const lf_summary *a = &sides[0]->all, *b = &sides[1]->all;
    if ((sides[0]->only_gross && sides[1]->only_gross) || a->n < 3 || b->n < 3 ||
        !(a->min > 0 && b->min > 0) ||
        fmax(a->median / b->median, b->median / a->median) <= far_apart)
        return false;
    for (int side = 0; side < 2; side++) {
        trimmed[side] = without(sides[side], sides[side]->all.max);
        if (trimmed[side].outlier <= disturbed * trimmed[side].mean)
            trimmed[side].outlier = NAN;
    }
    return !isnan(trimmed[0].outlier) || !isnan(trimmed[1].outlier);
}
