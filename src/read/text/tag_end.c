#include "read/text/tag_end.h"

#include "base/words.h"
#include "read/text/blocks.h"

static size_t end_plain(lf_span text, bool *may_span)
{
    *may_span = true;
    size_t at = 0;
    while (at < text.size && text.data[at] != '>') {
        if (text.data[at++] != '=')
            continue;
        while (at < text.size && lf_is_space(text.data[at]))
            at++;
        if (at < text.size && (text.data[at] == '"' || text.data[at] == '\'')) {
            const char *close = memchr(text.data + at + 1, text.data[at], text.size - at - 1);
            at = close ? (size_t)(close - text.data) + 1 : text.size;
        }
    }
    return at;
}

#if defined(__x86_64__) || defined(LF_HAVE_NEON)

/* Bit i tells whether an odd number of bits up to i are set. */
static inline uint64_t odd_so_far(uint64_t bits)
{
    for (int shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

/* Fast path: the first '>' ends the tag if it is outside double quotes, and every single quote
 * before it is inside them. Any other tag goes to end_plain. */
static inline __attribute__((always_inline)) size_t end_blocks(lf_span text, bool *may_span,
                                                               lf_matcher *match)
{
    const char fold = 'a' ^ 'A';
    uint64_t is_open = 0, spans = 0, ends_in_l = 0;
    for (size_t at = 0; at < text.size; at += LF_PADDING) {
        const char *block = text.data + at;
        uint64_t ends = match(block, '>', 0), within = (ends - 1) & ~ends;
        uint64_t doubles = match(block, '"', 0) & within, singles = match(block, '\'', 0) & within;
        if (singles && singles & ~(odd_so_far(doubles) ^ (0 - is_open)))
            break;
        is_open ^= (uint64_t)__builtin_parityll(doubles);
        uint64_t ells = match(block, 'l', fold);
        spans |= (ells << 1 | ends_in_l) & match(block, 's', fold) & within;
        ends_in_l = ells >> 63;
        if (!ends)
            continue;
        at += (size_t)__builtin_ctzll(ends);
        if (is_open || at >= text.size)
            break;
        *may_span = spans != 0;
        return at;
    }
    return end_plain(text, may_span);
}

#endif

#if defined(__x86_64__)

static size_t end_sse2(lf_span text, bool *may_span)
{
    return end_blocks(text, may_span, lf_match_sse2);
}

LF_AVX2 static size_t end_avx2(lf_span text, bool *may_span)
{
    return end_blocks(text, may_span, lf_match_avx2);
}

lf_tag_ender *const *lf_tag_enders(void)
{
    static lf_tag_ender *const all[] = {end_avx2, end_sse2, end_plain, NULL};
    return lf_has_avx2() ? all : all + 1;
}

#elif defined(LF_HAVE_NEON)

static size_t end_neon(lf_span text, bool *may_span)
{
    return end_blocks(text, may_span, lf_match_neon);
}

lf_tag_ender *const *lf_tag_enders(void)
{
    static lf_tag_ender *const all[] = {end_neon, end_plain, NULL};
    return all;
}

#else

lf_tag_ender *const *lf_tag_enders(void)
{
    static lf_tag_ender *const all[] = {end_plain, NULL};
    return all;
}

#endif
