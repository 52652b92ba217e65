/* The settings in the environment of an experiment's runs; see model/settings.h. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_ENVIRONMENT_H
#define LF_READ_ONEVIEW_EXPERIMENT_ENVIRONMENT_H

#include "read/oneview/experiment/folders.h"

/* Adds the settings to each run's facts, from its own file or else from env.html. */
void lf_read_settings(const lf_experiment *e, lf_export *export);

#endif
