/* Private to this directory: what is known of the sites of one base name before any is matched. */
#ifndef LF_MATCH_FILE_H
#define LF_MATCH_FILE_H

#include "base/intern.h"
#include "match/loop_text.h"
#include "match/match.h"

typedef struct {
    const lf_sites *sites;
    const lf_outline *outlines;
    size_t outline_count;
    /* By site. */
    const uint8_t *heat;
    const lf_loop_text **text; /* NULL where it is unknown */
    int32_t *family;           /* number of the function family; 0 if unknown */
    int32_t *source;           /* which of the source files of this name; -1 without a location */
    int32_t source_count;
} lf_matched_file;

/* Sets `source` and `source_count`. */
void lf_split_folders(lf_matched_file *file);

static inline int lf_by_number(const void *a, const void *b)
{
    return LF_ORDER(*(const int32_t *)a, *(const int32_t *)b);
}

/* Whether two increasing lists have a number in common. */
static inline bool lf_meet(const int32_t *a, size_t a_count, const int32_t *b, size_t b_count)
{
    for (size_t i = 0, j = 0; i < a_count && j < b_count;) {
        if (a[i] == b[j])
            return true;
        if (a[i] < b[j])
            i++;
        else
            j++;
    }
    return false;
}

/* Sorts the items, drops repeats, and returns how many are left. */
static inline size_t lf_sort_distinct(void *items, size_t count, size_t size,
                                      int (*order)(const void *, const void *))
{
    char *bytes = items;
    size_t kept = 0;
    lf_sort(items, count, size, order);
    for (size_t i = 0; i < count; i++)
        if (!kept || order(bytes + (kept - 1) * size, bytes + i * size))
            memmove(bytes + kept++ * size, bytes + i * size, size);
    return kept;
}

#define LF_SORT_DISTINCT(vector, order)                                                            \
    ((vector).count =                                                                              \
         lf_sort_distinct((vector).items, (vector).count, sizeof *(vector).items, order))

/* Returns a union-find forest in which each item is its own set. The caller frees it. */
static inline int32_t *lf_forest(size_t count)
{
    int32_t *parents = lf_zalloc(count, sizeof *parents);
    for (size_t item = 0; item < count; item++)
        parents[item] = (int32_t)item;
    return parents;
}

static inline int32_t lf_root(int32_t *parents, int32_t item)
{
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

/* Puts two sets under the lower of their roots. False if they were one already. */
static inline bool lf_unite(int32_t *parents, int32_t a, int32_t b)
{
    a = lf_root(parents, a);
    b = lf_root(parents, b);
    parents[a] = parents[b] = LF_MIN(a, b);
    return a != b;
}

#endif
