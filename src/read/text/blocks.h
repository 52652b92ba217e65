/* Looking for a byte among 64 at once, with each processor's own instructions. */
#ifndef LF_READ_TEXT_BLOCKS_H
#define LF_READ_TEXT_BLOCKS_H

#include "read/text/split.h"

#include <stdbool.h>

/* Bit i tells whether (block[i] | fold) is `byte`. A block has LF_PADDING bytes. */
typedef uint64_t lf_matcher(const char *block, char byte, char fold);

#if defined(__x86_64__)

#include <immintrin.h>

static inline uint64_t lf_match_sse2(const char *block, char byte, char fold)
{
    uint64_t bits = 0;
    for (int at = 0; at < LF_PADDING; at += 16) {
        __m128i bytes =
            _mm_or_si128(_mm_loadu_si128((const __m128i *)(block + at)), _mm_set1_epi8(fold));
        bits |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte))) << at;
    }
    return bits;
}

#define LF_AVX2 __attribute__((target("avx2,bmi,popcnt")))

LF_AVX2 static inline uint64_t lf_match_avx2(const char *block, char byte, char fold)
{
    uint64_t bits = 0;
    for (int at = 0; at < LF_PADDING; at += 32) {
        __m256i bytes = _mm256_or_si256(_mm256_loadu_si256((const __m256i *)(block + at)),
                                        _mm256_set1_epi8(fold));
        int found = _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte)));
        bits |= (uint64_t)(uint32_t)found << at;
    }
    return bits;
}

static inline bool lf_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
}

#elif defined(__aarch64__) && defined(__AARCH64EL__)

#define LF_HAVE_NEON
#include <arm_neon.h>

static inline uint64_t lf_match_neon(const char *block, char byte, char fold)
{
    /* Each match keeps one bit of its own, and pairwise sums gather eight of them in a byte. */
    const uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201U));
    uint8x16_t found[4];
    for (size_t i = 0; i < 4; i++) {
        uint8x16_t bytes =
            vorrq_u8(vld1q_u8((const uint8_t *)block + 16 * i), vdupq_n_u8((uint8_t)fold));
        found[i] = vandq_u8(vceqq_u8(bytes, vdupq_n_u8((uint8_t)byte)), bits);
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(found[0], found[1]), vpaddq_u8(found[2], found[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

#endif

#endif
