/* Labels and facts of one run: keys and values, sorted by key. Initialise with {0}. */
#ifndef LF_MODEL_PAIRS_H
#define LF_MODEL_PAIRS_H

#include "base/arena.h"
#include "base/buffer.h"

typedef struct {
    const char *key, *value;
} lf_pair;

typedef struct {
    lf_pair *items;
    size_t count;
} lf_pairs;

/* Adds or replaces a key. The texts are not copied. Copies of `pairs` made before keep their
 * contents, as the items move to new memory from `arena`. */
void lf_pairs_set(lf_pairs *pairs, lf_arena *arena, const char *key, const char *value);
/* Adds or replaces every key of `over`, as lf_pairs_set does. */
void lf_pairs_merge(lf_pairs *pairs, lf_arena *arena, lf_pairs over);
/* The value, or NULL. */
const char *lf_pairs_get(lf_pairs pairs, const char *key);

void lf_pairs_pack(lf_buffer *message, lf_pairs pairs);
/* The texts point into the message. */
lf_pairs lf_pairs_unpack(lf_span *message, lf_arena *arena);

#endif
