#include "analyze/statistics/ratio_test.h"

/* The least variance to assume for a side that lost an outlier. The repeats that remain agree
 * better than repeats really do, especially if they are few. */
static double least_variance(const lf_steady *it)
{
    const double noise_of_two = 0.065;
    return isnan(it->outlier_s) ? 0 : noise_of_two * noise_of_two / (it->n - 1);
}

lf_ratio_test lf_test_ratio(const lf_repeats *base, const lf_repeats *test)
{
    double freedom = base->all.n + test->all.n - 2;
    if (freedom < 1)
        return LF_NO_RATIO_TEST;
    /* Looking for outliers costs a degree of freedom, where there is one to spare. */
    if (freedom > 2)
        freedom--;
    lf_steady steady[2];
    lf_steady_pair((const lf_repeats *const[]){base, test}, steady);
    double variance = fmax(lf_pooled_variance(steady),
                           fmax(least_variance(&steady[0]), least_variance(&steady[1])));
    /* The medians' change is what is printed, so test the smaller of that and the means' change. */
    double change = fmin(fabs(steady[1].log_mean - steady[0].log_mean),
                         fabs(log(test->all.median / base->all.median)));
    double t_squared = change * change / (variance * (1 / steady[0].n + 1 / steady[1].n));
    return (lf_ratio_test){
        {t_squared, freedom}, variance, {steady[0].outlier_s, steady[1].outlier_s}};
}

double lf_repeats_to_show(double ratio, double variance)
{
    /* Lehr's rule, plus two repeats to make up for the few degrees of freedom of small samples. */
    const double lehr = 16, for_few = 2;
    return ceil(lehr * variance / (log(ratio) * log(ratio))) + for_few;
}
