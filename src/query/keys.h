/* The keys that runs are chosen, split and ordered by: labels, facts and a few built in. */
#ifndef LF_QUERY_KEYS_H
#define LF_QUERY_KEYS_H

#include "render/wording.h"
#include "study/classes.h"

enum { LF_BUILT_IN_KEYS = 5, LF_DERIVED_KEYS = 3 };

/* Each run's value of a label, a fact, a key derived from those, a metric, `name`, `app`, `config`,
 * `export` or `workers`. NULL, and an error that lists the keys, if there is no such key. A
 * built-in column is made in `arena`. */
const char *const *lf_key_column(const lf_catalog *stored, const char *key, lf_arena *arena,
                                 lf_error *error);

/* The columns of keys that are separated by commas. */
bool lf_parse_keys(const lf_catalog *stored, const char *list, lf_arena *arena, lf_keys *keys,
                   lf_error *error);

/* A config's values of several keys, as --baseline takes them. */
const char *lf_config_values(const lf_catalog *catalog, const lf_keys *keys, int32_t config,
                             lf_arena *arena);

/* The distinct values of a column, in order, over the `chosen` runs or all if NULL. The caller
 * frees the vector. */
lf_texts lf_distinct_values(const lf_catalog *catalog, const char *const *column,
                            const bool *chosen);

#endif
