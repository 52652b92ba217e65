/* Which of a run's metrics differ enough between two configs to be told. */
#ifndef LF_ANALYZE_FINDINGS_METRICS_H
#define LF_ANALYZE_FINDINGS_METRICS_H

#include <stdbool.h>

/* Whether a metric changed enough to report. `column` is its index in /metrics. False if a value is
 * NaN. */
bool lf_metric_has_moved(int column, double before, double after);
/* Whether a higher value in that column of /metrics is the better one. */
bool lf_is_higher_better(int column);

#endif
