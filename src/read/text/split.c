#include "read/text/split.h"

#include "read/text/blocks.h"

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

#if defined(__x86_64__) || defined(LF_HAVE_NEON)

static inline __attribute__((always_inline)) size_t split_blocks(const char *line, char separator,
                                                                 uint32_t *next, lf_matcher *match)
{
    enum { BATCH = 8 };
    size_t count = 0;
    for (uint32_t at = 0; count <= LF_MAX_CELLS; at += LF_PADDING) {
        uint64_t feeds = match(line + at, '\n', 0);
        uint64_t marks = (match(line + at, separator, 0) | feeds) & (feeds ^ (feeds - 1));
        uint32_t *out = next + count;
        count += (size_t)__builtin_popcountll(marks);
        /* Offsets are written a whole batch at a time, as a loop over single marks would end with a
         * mispredicted branch. */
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

static size_t split_sse2(const char *line, char separator, uint32_t next[LF_SPLIT_ROOM])
{
    return split_blocks(line, separator, next, lf_match_sse2);
}

LF_AVX2 static size_t split_avx2(const char *line, char separator, uint32_t next[LF_SPLIT_ROOM])
{
    return split_blocks(line, separator, next, lf_match_avx2);
}

lf_splitter *const *lf_splitters(void)
{
    static lf_splitter *const all[] = {split_avx2, split_sse2, split_plain, NULL};
    return lf_has_avx2() ? all : all + 1;
}

#elif defined(LF_HAVE_NEON)

static size_t split_neon(const char *line, char separator, uint32_t next[LF_SPLIT_ROOM])
{
    return split_blocks(line, separator, next, lf_match_neon);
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
