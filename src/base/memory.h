/* Allocation that never returns NULL: running out of memory is lf_fatal. */
#ifndef LF_BASE_MEMORY_H
#define LF_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#define LF_RETURNS_MEMORY __attribute__((returns_nonnull, warn_unused_result))

void *lf_alloc(size_t count, size_t size) LF_RETURNS_MEMORY;
void *lf_zalloc(size_t count, size_t size) LF_RETURNS_MEMORY;
void *lf_realloc(void *memory, size_t count, size_t size) LF_RETURNS_MEMORY;

/* Makes room for `needed` items, at least doubling *capacity when it has to grow. */
void *lf_grow(void *items, size_t *capacity, size_t needed, size_t size) LF_RETURNS_MEMORY;

/* qsort that accepts a NULL array of no items. */
void lf_sort(void *items, size_t count, size_t size, int (*order)(const void *, const void *));

/* A growing array. Initialise with {0}, and free `items`. */
#define LF_VECTOR(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
#define LF_RESERVE(vector, needed)                                                                 \
    ((vector).items = lf_grow((vector).items, &(vector).capacity, needed, sizeof *(vector).items))
#define LF_PUSH(vector, ...)                                                                       \
    (LF_RESERVE(vector, (vector).count + 1), (vector).items[(vector).count] = (__VA_ARGS__),       \
     (void)(vector).count++)
#define LF_SORT(vector, order)                                                                     \
    lf_sort((vector).items, (vector).count, sizeof *(vector).items, order)

#define LF_COUNT(array) (sizeof(array) / sizeof *(array))
#define LF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LF_MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for comparison functions. */
#define LF_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
