/* One execution may be stored under several labels, and so be in several configs. It counts once in
 * any group or ranking, but may be the baseline of several comparisons. */
#ifndef LF_STUDY_COPIES_H
#define LF_STUDY_COPIES_H

#include "study/groups.h"

/* If all runs of `config` are copies of runs of one other config, returns that; else `config`. */
int32_t lf_original_config(const lf_catalog *catalog, int32_t config);
/* Whether a config is a copy of another that is chosen. `chosen` is by config. */
bool lf_is_copy_of_chosen(const lf_catalog *catalog, const bool *chosen, int32_t config);

/* Whether a config has a meaningful value of a key, which makes it the copy to prefer. A run's
 * `name` is meaningful only in a compare report. */
bool lf_has_telling_value(const lf_catalog *catalog, int32_t config, const char *key,
                          const char *const *column);

/* Of the configs that have one original, keeps that with the greatest merit, else the original,
 * else the first. Those that are kept stay in order, and their count is returned. `merits` has an
 * item for each of `configs`, or is NULL. */
size_t lf_keep_one_copy(const lf_catalog *catalog, int32_t *configs, size_t count,
                        const int *merits);

typedef enum { LF_PAIRS_WITH_BASE, LF_WHOLE_GROUPS } lf_repeated;

/* Removes what only repeats another group through copies: a config whose pair with the baseline is
 * there already, or a whole group, as `what` says. Groups before `first` are ignored. */
void lf_drop_repeated(const lf_catalog *catalog, lf_repeated what, lf_groups *groups, size_t first);

#endif
