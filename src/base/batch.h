/* The sizes of batches and messages. */
#ifndef LF_BASE_BATCH_H
#define LF_BASE_BATCH_H

#include <stddef.h>

/* Returns the batch size to use: `usual`, unless LOOPFOLD_BATCH_BYTES is lower. Tests lower it, so
 * that small inputs take the paths of huge ones: spilling to disk, many rounds, split messages. */
size_t lf_batch_bytes(size_t usual);

#define LF_MEBIBYTES(count) ((size_t)(count) << 20)

#endif
