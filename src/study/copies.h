/* One execution may be stored under several labels, and so be in several configs. It counts once in
 * any group or ranking, but may be the baseline of several comparisons. */
#ifndef LF_STUDY_COPIES_H
#define LF_STUDY_COPIES_H

#include "study/groups.h"

/* The config that has the originals of all this one's runs; or else itself. */
int32_t lf_original_config(const lf_catalog *catalog, int32_t config);
/* Whether a config only repeats another that is chosen. `chosen` is by config. */
bool lf_repeats_chosen_config(const lf_catalog *catalog, const bool *chosen, int32_t config);

/* Whether a config has a telling value of a key, which makes it the copy to prefer. Only a compare
 * report gives a run a telling `name`. */
bool lf_has_telling_value(const lf_catalog *catalog, int32_t config, const char *key,
                          const char *const *column);

/* Of the configs that have one original, keeps that with the greatest merit, else the original,
 * else the first. Those that are kept stay in order, and their count is returned. `merits` are by
 * position, and may be NULL. */
size_t lf_keep_one_copy(const lf_catalog *catalog, int32_t *configs, size_t count,
                        const int *merits);

typedef enum { LF_PAIRS_WITH_BASE, LF_WHOLE_GROUPS } lf_repeated;

/* Takes out of groups what another group already holds through originals: a config together with
 * its baseline, or else all the configs. It looks at the groups from `first` on. */
void lf_drop_repeated(const lf_catalog *catalog, lf_repeated what, lf_groups *groups, size_t first);

#endif
