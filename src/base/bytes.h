/* Eight bytes at a time, in an ordinary register. */
#ifndef LF_BASE_BYTES_H
#define LF_BASE_BYTES_H

#include "base/text.h"

#define LF_EACH_BYTE(byte) (0x0101010101010101U * (byte))

/* Eight bytes, the first in the lowest bits. */
static inline uint64_t lf_load_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* The top bit of each byte of `word` that is `byte`. */
static inline uint64_t lf_bytes_equal(uint64_t word, char byte)
{
    uint64_t difference = word ^ LF_EACH_BYTE((uint8_t)byte);
    return ~(((difference & LF_EACH_BYTE(0x7f)) + LF_EACH_BYTE(0x7f)) | difference) &
           LF_EACH_BYTE(0x80);
}

#endif
