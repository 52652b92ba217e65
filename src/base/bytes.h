/* Testing many bytes at once: eight in an ordinary register, or sixteen in a compiler's vector. */
#ifndef LF_BASE_BYTES_H
#define LF_BASE_BYTES_H

#include "base/text.h"

#define LF_EACH_BYTE(byte) (0x0101010101010101U * (byte))

/* Loads eight bytes, with the first in the lowest bits. */
static inline uint64_t lf_load_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

typedef signed char lf_sixteen __attribute__((vector_size(16)));

static inline lf_sixteen lf_load_sixteen(const char *bytes)
{
    lf_sixteen loaded;
    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* The index of the first byte whose top bit is set, as it is where a vector comparison holds.
 * Returns 16 if there is none. */
static inline size_t lf_first_set(lf_sixteen bytes)
{
    const uint64_t low = lf_load_word((const char *)&bytes) & LF_EACH_BYTE(0x80);
    const uint64_t high = lf_load_word((const char *)&bytes + 8) & LF_EACH_BYTE(0x80);
    if (!(low | high))
        return sizeof bytes;
    return (size_t)(low ? __builtin_ctzll(low) : 64 + __builtin_ctzll(high)) / 8;
}

#endif
