/* What tables for people call a config: the parts of its name that tell it from the others. */
#ifndef LF_ANALYZE_NAMING_SHORT_NAMES_H
#define LF_ANALYZE_NAMING_SHORT_NAMES_H

#include "model/catalog.h"

/* By config, and all different within an app. */
const char *const *lf_short_config_names(const lf_catalog *catalog, lf_arena *arena);

/* By config: whether `name` chooses it. In each app that is the one with this name, else with this
 * short name, else the only one whose name ends in these folders, or else in these words. */
const bool *lf_configs_called(const lf_catalog *catalog, const char *name, lf_arena *arena);

#endif
