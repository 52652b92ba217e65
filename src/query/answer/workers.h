/* What an answer says of a config's workers: their balance, and whether they are those asked for.
 */
#ifndef LF_QUERY_ANSWER_WORKERS_H
#define LF_QUERY_ANSWER_WORKERS_H

#include "analyze/findings/balance.h"
#include "query/answer/answer.h"

typedef struct {
    int32_t run; /* the config's first run whose loads differ; if -1, the rest is unset */
    lf_load busiest, idlest;
} lf_extremes;

bool lf_fetch_extremes(const lf_answer *answer, int32_t config, lf_extremes *extremes);
/* Names a config's busiest and idlest workers under the latest section, if the result is for
 * people. */
bool lf_note_extremes(const lf_answer *answer, int32_t config);
/* One warning for those of the configs that did not run on the workers that they asked for. */
void lf_warn_of_layouts(const lf_answer *answer, const int32_t *configs, size_t count);

#endif
