#ifndef LF_PARALLEL_PARTITION_H
#define LF_PARALLEL_PARTITION_H

#include <stddef.h>
#include <stdint.h>

/* Cuts weighted items into `parts` consecutive ranges, so that the heaviest range is as light as it
 * can be. Range p is [starts[p], starts[p + 1]), and may be empty. The caller frees the result. */
size_t *lf_split_by_weight(const uint64_t *weights, size_t count, size_t parts);

#endif
