/* Part of the survey: a backup folder or a link `latest` must not become a label. */
#ifndef LF_INIT_COPIES_H
#define LF_INIT_COPIES_H

#include "init/survey.h"

/* Moves the exports that only repeat others to survey->copies. A copy stays if it lies in another
 * folder than its original beside runs that are no copies, as a baseline does that is put into each
 * night's folder. */
void lf_set_aside_copies(lf_survey *survey);

#endif
