/* Parts of a path that would, as labels, split what is one scaling series. */
#ifndef LF_DRAFT_SERIES_H
#define LF_DRAFT_SERIES_H

#include "draft/grid.h"

/* Takes the label from a size that grows with the workers, which makes the grid weak, and from the
 * `seq` that stands for one worker beside omp2 and omp4. The columns must have their keys. */
void lf_join_series(lf_grid *grid);

#endif
