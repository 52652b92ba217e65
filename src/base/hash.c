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

lf_digest lf_digest_of(lf_span bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (lf_digest){hash.high64, hash.low64};
}

void lf_digest_format(lf_digest digest, char text[LF_DIGEST_TEXT])
{
    (void)snprintf(text, LF_DIGEST_TEXT, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
}
