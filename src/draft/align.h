/* Lines up the tokens of a family's paths, although some paths have parts that others lack. */
#ifndef LF_DRAFT_ALIGN_H
#define LF_DRAFT_ALIGN_H

#include "draft/grid.h"

/* A column for each token of the commonest shape of path, and more for those that fit none. */
lf_grid lf_align(const lf_family *family, lf_arena *arena);

#endif
