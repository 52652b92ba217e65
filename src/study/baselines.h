/* Chooses the baseline where the question names none: the config that is named most like a
 * baseline. A tie goes to the first in the order of the values compared, or else to the
 * earliest. */
#ifndef LF_STUDY_BASELINES_H
#define LF_STUDY_BASELINES_H

#include "study/classes.h"

/* How much a label's value, or a config's name, sounds like a baseline: 0 for not at all. `main`
 * and `orig` count for more than `default`, and a whole value for more than a word of one. */
int lf_baseline_claim(const char *value);

/* Whether the default baseline `base` is more than a guess against `config`: its report takes it as
 * the reference, it is named more like a baseline, or it comes first in values that have an order
 * of their own. `keys` are the keys that are compared by, if any. */
bool lf_is_evident_baseline(const lf_catalog *catalog, const lf_keys *keys, int32_t base,
                            int32_t config);

#endif
