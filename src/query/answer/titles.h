/* What to call apps, configs, loops and runs in titles and notes. */
#ifndef LF_QUERY_ANSWER_TITLES_H
#define LF_QUERY_ANSWER_TITLES_H

#include "query/answer/answer.h"

/* "app", or "app (name)" if the name says more. */
const char *lf_title(const lf_answer *answer, const char *app, const char *name);
/* "app (config)", or "app" for its only config. */
const char *lf_config_title(const lf_answer *answer, int32_t config);
/* "variant=v00", or the name of the base where a group is not along labels. */
const char *lf_base_title(const lf_answer *answer, const lf_group *group);
/* "Total Time 13.81 s (median of 31 runs, spread 0.46%)". */
const char *lf_whole_run(const lf_answer *answer, int32_t config);
/* "app: file.c:10 in function". */
const char *lf_part_title(const lf_answer *answer, int32_t part);

#endif
