#include "base/memory.h"

#include "base/error.h"

#include <stdint.h>

static void *checked(void *memory, size_t count, size_t size)
{
    if (!memory)
        lf_fatal("out of memory (asked for %zu x %zu bytes)", count, size);
    return memory;
}

void *lf_alloc(size_t count, size_t size)
{
    return lf_realloc(NULL, count, size);
}

void *lf_zalloc(size_t count, size_t size)
{
    return checked(calloc(LF_MAX(count, 1), LF_MAX(size, 1)), count, size);
}

void *lf_realloc(void *memory, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return checked(NULL, count, size);
    return checked(realloc(memory, LF_MAX(bytes, 1)), count, size);
}

void *lf_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    *capacity = LF_MAX(needed, LF_MAX(2 * *capacity, 8));
    return lf_realloc(items, *capacity, size);
}

void lf_sort(void *items, size_t count, size_t size, int (*order)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, order);
}
