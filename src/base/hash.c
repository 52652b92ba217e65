#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t lf_hash(lf_span bytes)
{
    return XXH3_64bits(bytes.data, bytes.size);
}

lf_hash128 lf_hash128_of(lf_span bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (lf_hash128){hash.high64, hash.low64};
}

void lf_hash128_format(lf_hash128 hash, char text[LF_HASH128_TEXT])
{
    (void)snprintf(text, LF_HASH128_TEXT, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
}
