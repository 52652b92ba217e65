/* Short names that are made longer only where they would clash. */
#ifndef LF_BASE_UNIQUE_H
#define LF_BASE_UNIQUE_H

#include "base/arena.h"

/* Returns an item's name, which says more about the item as `detail` rises from 0. */
typedef const char *lf_namer(const void *context, lf_arena *arena, size_t item, int detail);

/* Fills `names` so that items of one scope differ. Those that still clash at `most_detail` are
 * numbered: name#1, name#2. */
void lf_unique_names(lf_namer *namer, const void *context, int most_detail,
                     const char *const *scopes, size_t count, lf_arena *arena, const char **names);

#endif
