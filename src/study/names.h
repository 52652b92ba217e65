/* What tables for people call a config: the values that tell it from its neighbours, such as
 * "gcc O3 unroll4". A number keeps its key, as in "threads=8". */
#ifndef LF_STUDY_NAMES_H
#define LF_STUDY_NAMES_H

#include "model/catalog.h"

/* Which configs are neighbours. One that is alone in its cohort keeps its name in the app. */
typedef enum { LF_IN_APP, LF_IN_COHORT, LF_NAME_SCOPES } lf_name_scope;

/* By config, and all different among neighbours. Unless `chosen` is NULL, only apps that have a
 * chosen config get them. */
const char *const *lf_short_config_names(const lf_catalog *catalog, const bool *chosen,
                                         lf_name_scope scope, lf_arena *arena);

/* By config: whether `name` chooses it. In each app that is the one with this name, else with this
 * short name, with or without its keys; else the only one whose name ends in these folders, or else
 * in these words; else those that have this name within their cohorts. Apps with no `chosen` config
 * are tried only if it is none of the others'. */
const bool *lf_configs_called(const lf_catalog *catalog, const bool *chosen, const char *name,
                              lf_arena *arena);

#endif
