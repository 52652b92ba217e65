#include "read/text/split.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#define HAVE_NEON
#include <arm_neon.h>
#endif

static size_t split_plain(const char *line, char separator, uint32_t next[LF_SPLIT_ROOM])
{
    size_t count = 0;
    for (uint32_t at = 0; count <= LF_MAX_CELLS; at++) {
        next[count] = at + 1;
        if (line[at] == '\n')
            return count + 1;
        count += line[at] == separator;
    }
    return count;
}

#if defined(__x86_64__) || defined(HAVE_NEON)

/* Bit i tells whether block[i] is `byte`. */
typedef uint64_t matcher(const char *block, char byte);

static inline __attribute__((always_inline)) size_t split_blocks(const char *line, char separator,
                                                                 uint32_t *next, matcher *match)
{
    enum { BATCH = 8 };
    size_t count = 0;
    for (uint32_t at = 0; count <= LF_MAX_CELLS; at += LF_PADDING) {
        uint64_t feeds = match(line + at, '\n');
        uint64_t marks = (match(line + at, separator) | feeds) & (feeds ^ (feeds - 1));
        uint32_t *out = next + count;
        count += (size_t)__builtin_popcountll(marks);
        /* Whole batches, as a loop over single marks would end with a mispredicted branch. */
        do {
            for (int i = 0; i < BATCH; i++, marks &= marks - 1)
                *out++ = at + 1 + (uint32_t)__builtin_ctzll(marks | 1ULL << 63);
        } while (marks);
        if (feeds)
            break;
    }
    return count;
}

#endif

#if defined(__x86_64__)

static inline uint64_t match_sse2(const char *block, char byte)
{
    uint64_t bits = 0;
    for (int at = 0; at < LF_PADDING; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(block + at));
        bits |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte))) << at;
    }
    return bits;
}

static size_t split_sse2(const char *line, char separator, uint32_t next[LF_SPLIT_ROOM])
{
    return split_blocks(line, separator, next, match_sse2);
}

#define AVX2 __attribute__((target("avx2,bmi,popcnt")))

AVX2 static inline uint64_t match_avx2(const char *block, char byte)
{
    uint64_t bits = 0;
    for (int at = 0; at < LF_PADDING; at += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(block + at));
        int found = _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte)));
        bits |= (uint64_t)(uint32_t)found << at;
    }
    return bits;
}

AVX2 static size_t split_avx2(const char *line, char separator, uint32_t next[LF_SPLIT_ROOM])
{
    return split_blocks(line, separator, next, match_avx2);
}

lf_splitter *const *lf_splitters(void)
{
    static lf_splitter *const all[] = {split_avx2, split_sse2, split_plain, NULL};
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? all : all + 1;
}

#elif defined(HAVE_NEON)

static inline uint64_t match_neon(const char *block, char byte)
{
    /* Each match keeps one bit of its own, and pairwise sums gather eight of them in a byte. */
    const uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201U));
    uint8x16_t found[4];
    for (size_t i = 0; i < 4; i++) {
        uint8x16_t bytes = vld1q_u8((const uint8_t *)block + 16 * i);
        found[i] = vandq_u8(vceqq_u8(bytes, vdupq_n_u8((uint8_t)byte)), bits);
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(found[0], found[1]), vpaddq_u8(found[2], found[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

static size_t split_neon(const char *line, char separator, uint32_t next[LF_SPLIT_ROOM])
{
    return split_blocks(line, separator, next, match_neon);
}

lf_splitter *const *lf_splitters(void)
{
    static lf_splitter *const all[] = {split_neon, split_plain, NULL};
    return all;
}

#else

lf_splitter *const *lf_splitters(void)
{
    static lf_splitter *const all[] = {split_plain, NULL};
    return all;
}

#endif
