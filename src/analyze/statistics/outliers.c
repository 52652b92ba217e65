#include "analyze/statistics/outliers.h"

#include <math.h>

enum { FEWEST_WITH_AN_OUTLIER = 3 };

/* The moments of the logarithms, as they are for a log-normal distribution. */
static lf_steady on_logarithms(double n, double mean, double variance, double outlier_s)
{
    double log_variance = log1p(variance / (mean * mean));
    return (lf_steady){n, log(mean) - log_variance * (n - 1) / (2 * n), log_variance, outlier_s};
}

static lf_steady all_of(const lf_repeats *repeats)
{
    const lf_summary *all = &repeats->all;
    double variance = all->n > 1 ? all->stddev * all->stddev : 0;
    return on_logarithms(all->n, all->mean, variance + repeats->rounding_variance, NAN);
}

/* The statistics without the repeat that is most likely an outlier. That is the slowest, as
 * disturbances slow a run down. But it is the fastest if that took under half the median and is
 * further off, as it was probably cut short. */
static lf_steady without_suspect(const lf_repeats *repeats)
{
    const lf_summary *all = &repeats->all;
    if (all->n < FEWEST_WITH_AN_OUTLIER)
        return all_of(repeats);
    bool was_cut_short =
        2 * all->min < all->median && all->max * all->min < all->median * all->median;
    double suspect = was_cut_short ? all->min : all->max;
    double n = all->n, mean = (n * all->mean - suspect) / (n - 1);
    double squares = (n - 1) * all->stddev * all->stddev - (suspect - all->mean) * (suspect - mean);
    return on_logarithms(n - 1, mean, fmax(squares, 0) / (n - 2) + repeats->rounding_variance,
                         suspect);
}

static double least_ratio(const lf_repeats *repeats)
{
    const double gross = 1.5, mild = 1.05;
    return repeats->only_gross ? gross : mild;
}

static bool may_have_outlier(const lf_repeats *repeats)
{
    return repeats->all.n >= FEWEST_WITH_AN_OUTLIER &&
           repeats->all.max > least_ratio(repeats) * repeats->all.min;
}

double lf_pooled_variance(const lf_steady steady[2])
{
    return ((steady[0].n - 1) * steady[0].log_variance +
            (steady[1].n - 1) * steady[1].log_variance) /
           (steady[0].n + steady[1].n - 2);
}

void lf_steady_pair(const lf_repeats *const sides[2], lf_steady steady[2])
{
    const double deviations = 5;
    steady[0] = all_of(sides[0]);
    steady[1] = all_of(sides[1]);
    if (!may_have_outlier(sides[0]) && !may_have_outlier(sides[1]))
        return;
    const lf_steady rests[] = {without_suspect(sides[0]), without_suspect(sides[1])};
    double noise = sqrt(lf_pooled_variance(rests));
    for (int side = 0; side < 2; side++)
        if (fabs(log(rests[side].outlier_s) - rests[side].log_mean) >
            log(least_ratio(sides[side])) + deviations * noise)
            steady[side] = rests[side];
}

lf_steady lf_steady_repeats(const lf_repeats *repeats)
{
    lf_steady steady[2];
    lf_steady_pair((const lf_repeats *const[]){repeats, repeats}, steady);
    return steady[0];
}
