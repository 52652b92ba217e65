/* Many small allocations with one owner and one release. A zeroed arena is ready for use. */
#ifndef LF_BASE_ARENA_H
#define LF_BASE_ARENA_H

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdarg.h>

typedef struct {
    struct lf_arena_block *block;
    size_t used;
} lf_arena;

/* Zeroed memory, aligned for any type. */
void *lf_arena_alloc(lf_arena *arena, size_t count, size_t size) LF_RETURNS_MEMORY;
/* These two return a NUL-terminated copy of `text`. */
char *lf_arena_span(lf_arena *arena, lf_span text) LF_RETURNS_MEMORY;
char *lf_arena_text(lf_arena *arena, const char *text) LF_RETURNS_MEMORY;
/* Concatenates the texts, far faster than lf_arena_format would. */
#define LF_JOIN(arena, ...) lf_arena_join(arena, (const char *const[]){__VA_ARGS__, NULL})
char *lf_arena_join(lf_arena *arena, const char *const *texts) LF_RETURNS_MEMORY;
char *lf_arena_format(lf_arena *arena, const char *format, ...) LF_PRINTF(2, 3) LF_RETURNS_MEMORY;
char *lf_arena_vformat(lf_arena *arena, const char *format, va_list arguments) LF_PRINTF(2, 0);

/* Returns `text` itself if it is UTF-8, as every text in a store must be. Otherwise it returns a
 * copy that lf_escape has escaped. */
const char *lf_as_text(const char *text, lf_arena *arena);

/* Forgets every allocation, and keeps one block for the next ones. */
void lf_arena_reset(lf_arena *arena);
void lf_arena_free(lf_arena *arena);

#endif
