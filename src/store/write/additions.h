/* What users have added to a store with other tools: groups, datasets, links and attributes. */
#ifndef LF_STORE_WRITE_ADDITIONS_H
#define LF_STORE_WRITE_ADDITIONS_H

#include "store/write/objects.h"

/* Copies the additions of the store at `path`, once the target has all its own objects. If an
 * object's name is taken, it is renamed when that store `is_replaced`, and else skipped with a
 * warning. */
void lf_copy_additions(const lf_target *target, const char *path, bool is_replaced);

#endif
