/* What ONE View's optimizer says blocks the hottest loops. Each reader sets the column `issues` of
 * runs that have their loops, whose sites are numbers of `places`. It returns false after a failure
 * of `rows`, and has then changed no run. */
#ifndef LF_READ_ONEVIEW_BREAKDOWN_OPTIMIZER_H
#define LF_READ_ONEVIEW_BREAKDOWN_OPTIMIZER_H

#include "model/place.h"
#include "read/oneview/breakdown/sheet.h"

/* Reads summary_2.json. */
bool lf_read_optimizer(lf_rows *rows, lf_run *run, const lf_places *places, lf_arena *arena);
/* Reads summary.html. It fills only the runs that have no issues yet. */
bool lf_read_optimizer_page(lf_rows *rows, lf_run *runs, size_t count, const lf_places *places,
                            lf_arena *arena);

#endif
