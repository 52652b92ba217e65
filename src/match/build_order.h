/* The order in which builds are aligned. Names and dates need not tell which builds are close, with
 * branches and compilers side by side, so it is taken from their loops alone. */
#ifndef LF_MATCH_BUILD_ORDER_H
#define LF_MATCH_BUILD_ORDER_H

#include "match/appearances.h"

typedef struct {
    int32_t build;
    int32_t from; /* a build earlier in the order that is much like it; -1 for the first */
} lf_ordered_build;

/* Returns the builds, of which there must be at least one, in order. The caller frees the list. */
lf_ordered_build *lf_order_builds(const lf_build_loops *builds, size_t count);

#endif
