/* The variables of a run's environment that govern its performance. A report holds the user's whole
 * environment, with tokens and accounts, so only these are kept, each as a fact of its own name. A
 * prefix would not do: SLURM_ and OMPI_ also name users and hosts. */
#ifndef LF_MODEL_SETTINGS_H
#define LF_MODEL_SETTINGS_H

#include "base/text.h"

/* A run has this fact if its environment was read, so that a setting that it lacks was unset. */
#define LF_ENVIRONMENT_FACT "environment"

/* The name as a lasting text if it is one of the settings, else NULL. */
const char *lf_setting_named(lf_span name);

static inline bool lf_is_of_environment(const char *fact)
{
    return lf_same(fact, LF_ENVIRONMENT_FACT) || lf_setting_named(lf_span_of(fact));
}

#endif
