/* A compare report shows runs that may also be stored from their own directories. It lists other
 * loops and rounds their figures, so relation.h cannot pair the two. They are paired here by their
 * time, and by their date or their directory's name. */
#ifndef LF_UPDATE_COMPARED_RUNS_H
#define LF_UPDATE_COMPARED_RUNS_H

#include "model/catalog.h"

/* Sets runs.copy_of for such runs. It needs only the exports, runs and facts, so it also serves a
 * store of a format that lacks the column. */
void lf_mark_compared_runs(lf_catalog *catalog);

#endif
