/* Which config the others are set against, where the question does not say. It is the one that is
 * named most like a baseline. Among equals it is the first: in order of the values compared, or
 * else of the dates. */
#ifndef LF_STUDY_BASELINES_H
#define LF_STUDY_BASELINES_H

#include "study/classes.h"

/* How much a label's value, or a config's name, sounds like a baseline: 0 for not at all. `main`
 * and `orig` count for more than `default`, and a whole value for more than a word of one. */
int lf_baseline_claim(const char *value);

/* Whether a baseline that was chosen so is more than a guess, against one config: its report takes
 * it as the reference, it is named more like a baseline, or it comes first in values that have an
 * order of their own. `keys` are those compared by, if any. */
bool lf_is_evident_baseline(const lf_catalog *catalog, const lf_keys *keys, int32_t base,
                            int32_t config);

#endif
