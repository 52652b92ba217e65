/* Choosing what `remove` takes out of a store. */
#ifndef LF_QUERY_REMOVAL_H
#define LF_QUERY_REMOVAL_H

#include "base/error.h"

#include <stddef.h>

/* Marks the rows of /exports whose runs meet every condition; or, if `rejected`, the rejections
 * whose labels do. Fails if only some runs of an export do, as it can only go whole. */
bool lf_choose_exports(const char *store, const char *const *conditions, size_t condition_count,
                       bool rejected, bool *exports, size_t export_count, lf_error *error);

#endif
