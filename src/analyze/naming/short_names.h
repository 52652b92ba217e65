/* What tables for people call a config: the parts of its name that tell it from the others. */
#ifndef LF_ANALYZE_NAMING_SHORT_NAMES_H
#define LF_ANALYZE_NAMING_SHORT_NAMES_H

#include "model/catalog.h"

/* By config, and all different within an app. Unless `chosen` is NULL, only apps that have a chosen
 * config get them. */
const char *const *lf_short_config_names(const lf_catalog *catalog, const bool *chosen,
                                         lf_arena *arena);

/* By config: whether `name` chooses it. In each app that is the one with this name, else with this
 * short name, else the only one whose name ends in these folders, or else in these words. Apps with
 * no `chosen` config are tried only if it is none of the others'. */
const bool *lf_configs_called(const lf_catalog *catalog, const bool *chosen, const char *name,
                              lf_arena *arena);

#endif
