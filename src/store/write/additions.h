/* What users have added to a store with other tools: groups, datasets, links and attributes. */
#ifndef LF_STORE_WRITE_ADDITIONS_H
#define LF_STORE_WRITE_ADDITIONS_H

#include "store/write/objects.h"

/* Copies them from the store at `path`, once the target has all its own objects. Of a store that
 * `is_replaced`, nothing is left behind: what has a name that is taken gets another. */
void lf_copy_additions(const lf_target *target, const char *path, bool is_replaced);

#endif
