/* A set of small numbers that is filled in any order and emptied in increasing order. */
#ifndef LF_BASE_MARKS_H
#define LF_BASE_MARKS_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t *words;
    size_t first, end; /* the words that may hold a mark */
} lf_marks;

/* Makes an empty set for numbers below `limit`. The caller frees its `words`. */
static inline lf_marks lf_marks_create(size_t limit)
{
    return (lf_marks){lf_zalloc(limit / 64 + 1, sizeof(uint64_t)), SIZE_MAX, 0};
}

static inline void lf_mark(lf_marks *marks, int32_t number)
{
    size_t word = (size_t)number / 64;
    marks->words[word] |= (uint64_t)1 << ((size_t)number % 64);
    marks->first = LF_MIN(marks->first, word);
    marks->end = LF_MAX(marks->end, word + 1);
}

/* Moves the marked numbers to `numbers`, in order, and returns how many there were. */
static inline size_t lf_marks_drain(lf_marks *marks, int32_t *numbers)
{
    size_t count = 0;
    for (size_t word = marks->first; word < marks->end; word++) {
        for (uint64_t bits = marks->words[word]; bits; bits &= bits - 1)
            numbers[count++] = (int32_t)(word * 64) + __builtin_ctzll(bits);
        marks->words[word] = 0;
    }
    marks->first = SIZE_MAX;
    marks->end = 0;
    return count;
}

#endif
