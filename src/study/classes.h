/* Sorting configs by their labels and facts, for every kind of group. */
#ifndef LF_STUDY_CLASSES_H
#define LF_STUDY_CLASSES_H

#include "study/cohorts.h"

/* Some labels or facts, each with its value for every run. */
typedef struct {
    const char **keys;
    const char *const **columns;
    size_t count;
} lf_keys;

/* Returns an empty list with room for `room` keys. */
lf_keys lf_no_keys(size_t room, lf_arena *arena);
void lf_add_key(lf_keys *keys, const char *key, const char *const *column);

/* A config's value in a column: that of its first run. */
static inline const char *lf_config_value(const lf_catalog *catalog, const char *const *column,
                                          int32_t config)
{
    return column[*lf_config_runs(catalog, config)];
}

/* The labels for which `wanted` is true, but never `app` or `repeat`. */
lf_keys lf_choose_labels(const lf_catalog *catalog, const bool *wanted, lf_arena *arena);

/* Gives each config a class number. Configs share one if they have the same app, the same values of
 * the keys and, unless `cohorts` is NULL, the same cohort. Classes are numbered from 0 as they are
 * first met. Returns how many there are. */
size_t lf_classify_configs(const lf_catalog *catalog, const lf_keys *keys,
                           const lf_cohorts *cohorts, const int32_t *configs, size_t count,
                           int32_t *classes);

typedef struct {
    int32_t *configs; /* in the order in which they were given */
    size_t count;
} lf_class;

typedef struct {
    lf_class *items;
    size_t count;
} lf_classes;

/* Like lf_classify_configs, but returns the list of configs of each class. */
lf_classes lf_list_classes(const lf_catalog *catalog, const lf_keys *keys,
                           const lf_cohorts *cohorts, const int32_t *configs, size_t count,
                           lf_arena *arena);

/* Returns a name such as "threads=8,variant=a", without the keys that the config lacks. */
const char *lf_name_class(const lf_catalog *catalog, const lf_keys *keys, int32_t config,
                          lf_arena *arena);

#endif
