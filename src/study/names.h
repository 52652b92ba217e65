/* What tables for people call a config: the values that tell it from its neighbours, such as
 * "gcc O3 unroll4". A number keeps its key, as in "threads=8". */
#ifndef LF_STUDY_NAMES_H
#define LF_STUDY_NAMES_H

#include "model/catalog.h"

/* Among which configs a short name must be unique. A config that is alone in its cohort keeps the
 * name that it has within its app. */
typedef enum { LF_IN_APP, LF_IN_COHORT, LF_NAME_SCOPES } lf_name_scope;

/* Returns each config's short name, unique within the scope. Unless `chosen` is NULL, names are
 * shortened only in apps that have a chosen config. */
const char *const *lf_short_config_names(const lf_catalog *catalog, const bool *chosen,
                                         lf_name_scope scope, lf_arena *arena);

/* Returns for each config whether `name` refers to it. In each app, the first rule that fits wins:
 * the full name; the short name, with or without its keys; the only name that ends in these
 * folders; the only one that ends in these words; the short names within cohorts. Apps with no
 * `chosen` config are tried only if nothing fits in the others. */
const bool *lf_configs_called(const lf_catalog *catalog, const bool *chosen, const char *name,
                              lf_arena *arena);

#endif
