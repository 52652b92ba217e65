/* XXH3 hashes: 64 bits for tables, 128 to tell contents apart. */
#ifndef LF_BASE_HASH_H
#define LF_BASE_HASH_H

#include "base/text.h"

typedef struct {
    uint64_t high, low;
} lf_hash128;

enum { LF_HASH128_TEXT = 33 };

uint64_t lf_hash(lf_span bytes);
lf_hash128 lf_hash128_of(lf_span bytes);
void lf_hash128_format(lf_hash128 hash, char text[LF_HASH128_TEXT]);

#endif
