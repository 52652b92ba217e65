/* The conditions under which runs were made, and in which two configs are not alike. A verdict on
 * such a pair may say nothing about the code. */
#ifndef LF_ANALYZE_FINDINGS_CAVEATS_H
#define LF_ANALYZE_FINDINGS_CAVEATS_H

#include "analyze/groups/groups.h"

typedef enum { LF_COMMAND, LF_DATASET, LF_CPU, LF_WORKERS, LF_CONDITIONS } lf_condition;
/* A set, with a bit for each. */
typedef unsigned lf_conditions;

/* "command" and so on: the label or fact that gives it. */
extern const char *const lf_condition_names[LF_CONDITIONS];
/* As the column `differs` has them: "command,cpu", or "". */
const char *lf_name_conditions(lf_arena *arena, lf_conditions conditions);

/* Those that a question varies on purpose: along these keys, which commas separate; along a series;
 * and between two configs of a ranking. */
lf_conditions lf_varied_along(const char *keys);
lf_conditions lf_varied_in_series(const lf_group *series);
lf_conditions lf_varied_in_ranking(const lf_catalog *catalog, int32_t fastest, int32_t config);

typedef struct {
    lf_conditions differs;
    /* Of those that differ. The workers are numbers instead. */
    const char *before[LF_WORKERS], *after[LF_WORKERS];
    int32_t base_workers, workers;
} lf_caveat;

/* What is unknown on a side does not differ. */
lf_caveat lf_find_caveat(const lf_catalog *catalog, int32_t base_config, int32_t config,
                         lf_conditions varied);
/* What differs among the repeats of one config, other than the workers. */
lf_caveat lf_find_unlike_repeats(const lf_catalog *catalog, int32_t config);

/* Whether a run of one config has a value that no run of the other has; if so, one of each. */
bool lf_values_differ(const lf_catalog *catalog, const char *const *column, int32_t base_config,
                      int32_t config, const char **before, const char **after);

#endif
