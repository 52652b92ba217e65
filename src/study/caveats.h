/* In which conditions two configs are not alike. */
#ifndef LF_STUDY_CAVEATS_H
#define LF_STUDY_CAVEATS_H

#include "study/groups.h"

/* The conditions that are varied on purpose along a series, and between two configs of a ranking.
 */
lf_conditions lf_varied_in_series(const lf_group *series);
lf_conditions lf_varied_in_ranking(const lf_catalog *catalog, int32_t fastest, int32_t config);

typedef struct {
    lf_conditions differs;
    /* The command or the CPU, if the cohorts agree in it but one config does not state it. */
    lf_conditions unchecked;
    /* The two values of each condition that differs. Those of the workers follow. */
    const char *before[LF_WORKERS], *after[LF_WORKERS];
    int32_t base_workers, workers;
} lf_caveat;

/* Whether these differences put two configs in different cohorts. The workers alone do not. */
static inline bool lf_is_unlike(lf_conditions differs)
{
    return differs & ~(1U << LF_WORKERS);
}

lf_caveat lf_find_caveat(const lf_catalog *catalog, int32_t base_config, int32_t config,
                         lf_conditions varied);
/* What differs among the repeats of one config, other than the workers. */
lf_caveat lf_find_unlike_repeats(const lf_catalog *catalog, int32_t config);

/* Whether a run of one config has a value that no run of the other has. If so, `before` and `after`
 * receive a value of each config to show. */
bool lf_values_differ(const lf_catalog *catalog, const char *const *column, int32_t base_config,
                      int32_t config, const char **before, const char **after);

#endif
