/* What to call apps, configs, loops and runs in titles and notes. */
#ifndef LF_QUERY_ANSWER_TITLES_H
#define LF_QUERY_ANSWER_TITLES_H

#include "query/answer/answer.h"

/* "app", or "app (name)" if the name says more. */
const char *lf_title(const lf_answer *answer, const char *app, const char *name);
/* "app (cohort)" for a config, or "app" if that has one cohort. `varied` is what the question
 * varies. */
const char *lf_cohort_title(const lf_answer *answer, int32_t config, lf_conditions varied);
/* What a group's configs share, and then their cohort if that says more; or "". */
const char *lf_group_title(const lf_answer *answer, const lf_group *group, lf_conditions varied);
/* A side of a pair, with its workers if the other side has a different number: "omp (8 workers)".
 */
const char *lf_side_title(const lf_answer *answer, const char *name, int32_t config, int32_t other);
/* "app (config)", or "app" for its only config. */
const char *lf_config_title(const lf_answer *answer, int32_t config);
/* The title of a group's base: its labels, as "variant=v00", or its name if the group is not along
 * labels. */
const char *lf_base_title(const lf_answer *answer, const lf_group *group);
/* "Total Time 13.81 s (median of 31 runs, spread 0.46%)". */
const char *lf_whole_run(const lf_answer *answer, int32_t config);
/* "app: file.c:10 in function". */
const char *lf_part_title(const lf_answer *answer, int32_t part);

#endif
