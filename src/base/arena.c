#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { BLOCK_BYTES = 64 * 1024 };

struct lf_arena_block {
    struct lf_arena_block *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static char *take(lf_arena *arena, size_t size, size_t alignment)
{
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    if (!arena->block || start + size > arena->block->size) {
        size_t bytes = LF_MAX(size, (size_t)BLOCK_BYTES);
        struct lf_arena_block *block = lf_alloc(1, sizeof *block + bytes);
        block->previous = arena->block;
        block->size = bytes;
        arena->block = block;
        start = 0;
    }
    arena->used = start + size;
    return arena->block->bytes + start;
}

void *lf_arena_alloc(lf_arena *arena, size_t count, size_t size)
{
    if (size && count > PTRDIFF_MAX / size)
        lf_fatal("out of memory (asked for %zu x %zu bytes)", count, size);
    return memset(take(arena, count * size, alignof(max_align_t)), 0, count * size);
}

char *lf_arena_span(lf_arena *arena, lf_span text)
{
    char *copy = take(arena, text.size + 1, 1);
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}

char *lf_arena_text(lf_arena *arena, const char *text)
{
    return lf_arena_span(arena, lf_span_of(text));
}

char *lf_arena_join(lf_arena *arena, const char *const *texts)
{
    size_t size = 0;
    for (const char *const *text = texts; *text; text++)
        size += strlen(*text);
    char *joined = take(arena, size + 1, 1), *end = joined;
    *end = '\0';
    while (*texts)
        end = stpcpy(end, *texts++);
    return joined;
}

char *lf_arena_vformat(lf_arena *arena, const char *format, va_list arguments)
{
    char short_text[256];
    va_list copy;
    va_copy(copy, arguments);
    int size = vsnprintf(short_text, sizeof short_text, format, copy);
    va_end(copy);
    if (size < 0)
        lf_fatal("a text is too long to format");
    if ((size_t)size < sizeof short_text)
        return lf_arena_span(arena, (lf_span){short_text, (size_t)size});
    char *text = take(arena, (size_t)size + 1, 1);
    (void)vsnprintf(text, (size_t)size + 1, format, arguments);
    return text;
}

char *lf_arena_format(lf_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = lf_arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void lf_arena_reset(lf_arena *arena)
{
    while (arena->block && arena->block->previous) {
        struct lf_arena_block *older = arena->block->previous;
        arena->block->previous = older->previous;
        free(older);
    }
    arena->used = 0;
}

void lf_arena_free(lf_arena *arena)
{
    lf_arena_reset(arena);
    free(arena->block);
    arena->block = NULL;
}

const char *lf_as_text(const char *text, lf_arena *arena)
{
    if (lf_is_utf8(lf_span_of(text)))
        return text;
    char *escaped = lf_arena_alloc(arena, strlen(text) + 1, LF_ESCAPE_GROWTH);
    lf_escape(lf_span_of(text), escaped);
    return escaped;
}
