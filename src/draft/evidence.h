/* What the reports, and the words around it, say that a column of a grid stands for. */
#ifndef LF_DRAFT_EVIDENCE_H
#define LF_DRAFT_EVIDENCE_H

#include "draft/grid.h"

/* Each returns a label's key, or NULL if nothing speaks for one. */

/* For numbers or versions. `word` is what all have before or after them, or empty. */
const char *lf_key_of_numbers(const lf_grid *grid, const lf_grid_column *column, lf_span word);
/* For what is left when the parts of a name have been joined. */
const char *lf_key_of_texts(const lf_grid *grid, const lf_grid_column *column, lf_span word);
/* For timestamps or job ids that alone tell some members apart. */
const char *lf_key_of_moments(const lf_grid *grid, const lf_grid_column *column);

/* Whether the reports' own counts of processes differ among the members that have the column. */
bool lf_processes_vary(const lf_grid *grid, const lf_grid_column *column);

#endif
