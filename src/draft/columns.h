/* From a column for each token to a column for each label. */
#ifndef LF_DRAFT_COLUMNS_H
#define LF_DRAFT_COLUMNS_H

#include "draft/grid.h"

/* Joins the tokens that make one value, and gives a key to every column that varies and is not
 * needless. `app` is that of the column, if any, that tells the programs apart.
 * Returns whether the names follow a scheme; those that do not are kept whole. */
bool lf_name_columns(lf_grid *grid);

#endif
