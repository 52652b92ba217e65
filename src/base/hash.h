/* XXH3 hashes: 64 bits for tables, 128 to tell contents apart. */
#ifndef LF_BASE_HASH_H
#define LF_BASE_HASH_H

#include "base/text.h"

typedef struct {
    uint64_t high, low;
} lf_digest;

enum { LF_DIGEST_TEXT = 33 };

uint64_t lf_hash(lf_span bytes);
lf_digest lf_digest_of(lf_span bytes);
void lf_digest_format(lf_digest digest, char text[LF_DIGEST_TEXT]);

#endif
