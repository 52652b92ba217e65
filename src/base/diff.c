#include "base/diff.h"

#include "base/memory.h"

enum { MOST_CELLS = 1 << 24 };

static void mark_longest(const int32_t *a, size_t a_count, const int32_t *b, size_t b_count,
                         bool *a_kept, bool *b_kept)
{
    /* The length of the longest common subsequence of what starts at each pair of positions. */
    const size_t width = b_count + 1;
    uint16_t *lengths = lf_zalloc((a_count + 1) * width, sizeof *lengths);
    for (size_t i = a_count; i--;)
        for (size_t j = b_count; j--;)
            lengths[i * width + j] = (uint16_t)(a[i] == b[j] ? lengths[(i + 1) * width + j + 1] + 1
                                                             : LF_MAX(lengths[(i + 1) * width + j],
                                                                      lengths[i * width + j + 1]));
    for (size_t i = 0, j = 0; i < a_count && j < b_count;) {
        if (a[i] == b[j])
            a_kept[i++] = b_kept[j++] = true;
        else if (lengths[(i + 1) * width + j] >= lengths[i * width + j + 1])
            i++;
        else
            j++;
    }
    free(lengths);
}

void lf_find_common(const int32_t *a, size_t a_count, const int32_t *b, size_t b_count,
                    bool *a_kept, bool *b_kept)
{
    size_t start = 0;
    for (; start < LF_MIN(a_count, b_count) && a[start] == b[start]; start++)
        a_kept[start] = b_kept[start] = true;
    while (start < LF_MIN(a_count, b_count) && a[a_count - 1] == b[b_count - 1])
        a_kept[--a_count] = b_kept[--b_count] = true;
    if ((a_count - start) * (b_count - start) <= MOST_CELLS)
        mark_longest(a + start, a_count - start, b + start, b_count - start, a_kept + start,
                     b_kept + start);
}
