#include "analyze/findings/metrics.h"

#include "base/memory.h"
#include "base/text.h"

#include "model/schema.h"

#include <math.h>

bool lf_metric_has_moved(int column, double before, double after)
{
    const double least_points = 5, least_share = 0.1;
    const lf_column *metric = &lf_metrics_schema.columns[column];
    /* These are never reported: the active time just follows the run's time, and the counts of
     * loops only qualify another metric. */
    if (column == LF_METRIC_average_active_time || lf_starts_with(metric->name, "nb_loops_"))
        return false;
    double change = fabs(after - before);
    if (lf_same(metric->units, "%"))
        return change >= least_points;
    return change > least_share * fmax(fabs(before), fabs(after));
}

bool lf_is_higher_better(int column)
{
    /* A speed-up that is still to be had is a shortfall. */
    static const char *const costs[] = {"speedup_if_",      "nb_loops_",
                                        "total_",           "flow_complexity",
                                        "iterations_count", "average_active_time"};
    for (size_t i = 0; i < LF_COUNT(costs); i++)
        if (lf_starts_with(lf_metrics_schema.columns[column].name, costs[i]))
            return false;
    return true;
}
