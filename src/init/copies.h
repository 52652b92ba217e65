/* Part of the survey: a backup folder or a link `latest` must not become a label. */
#ifndef LF_INIT_COPIES_H
#define LF_INIT_COPIES_H

#include "init/survey.h"

/* Moves the exports that only repeat others to survey->copies. A copy stays if it is in a different
 * folder from its original, among runs that are no copies: a baseline may be put into each night's
 * folder on purpose. */
void lf_set_aside_copies(lf_survey *survey);

#endif
