/* --metric: judging runs by another figure than their time.
 *
 * Every analysis takes a lower time for better. So the metric takes the place of each run's time,
 * as a cost: its value, or the reciprocal of that where higher is better. The cost is scaled up, so
 * that the allowances for the rounding of times vanish beside it. The answer is turned back into
 * values before it is printed. Such runs have no parts. */
#ifndef LF_QUERY_MEASURE_H
#define LF_QUERY_MEASURE_H

#include "analyze/profile.h"
#include "query/query.h"
#include "render/result.h"

/* Makes a metric of the job, or one of ONE View's, stand for the times of all runs of the store.
 * Call it once, before any question. Fails if there is no such metric, or no chosen run has it.
 * Warns of the chosen runs that lack it. */
bool lf_measure_by(const lf_query *query, const char *metric, lf_result *result, lf_error *error);

/* Whether a metric stands for the times. */
static inline bool lf_is_by_metric(const lf_query *query)
{
    return query->contents->measure.name != NULL;
}

/* Whether some repeat has no value. It may be the worst of them, so a gate cannot pass the others.
 */
static inline bool lf_lacks_values(const lf_profile *profile)
{
    return profile->whole[LF_CLOCK_TOTAL].n < profile->run_count;
}
/* What a gate says of that, as a clause and a sentence. */
const char *lf_advice_on_lacking_values(const lf_query *query, lf_arena *arena);

/* The metric's name, or else the title of the clock. */
const char *lf_measure_title(const lf_query *query, lf_clock clock);
/* A whole run's time for a sentence, as "12.50 s", or the metric's value. */
const char *lf_measure_text(const lf_query *query, double time_s, lf_result *result);
/* Turns the times in an answer into the metric's values, and renames their columns. */
void lf_restate_in_metric(const lf_query *query, lf_result *result);

#endif
