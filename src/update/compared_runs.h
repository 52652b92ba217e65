/* A compare report shows runs that may be stored by their own directories too. It lists other loops
 * and rounds their figures, so relation.h cannot pair them; their date and time can. */
#ifndef LF_UPDATE_COMPARED_RUNS_H
#define LF_UPDATE_COMPARED_RUNS_H

#include "model/catalog.h"

/* Sets runs.copy_of for such runs. It needs only the exports, runs and facts, so it also serves a
 * store of a format that lacks the column. */
void lf_mark_compared_runs(lf_catalog *catalog);

#endif
