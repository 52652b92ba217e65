/* Growing bytes, for building text and for messages between ranks. Initialise with {0}. */
#ifndef LF_BASE_BUFFER_H
#define LF_BASE_BUFFER_H

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

typedef struct {
    char *data;
    size_t size, capacity;
} lf_buffer;

/* Adds `size` bytes, and returns them for the caller to fill. */
static inline char *lf_buffer_extend(lf_buffer *buffer, size_t size)
{
    /* One spare byte, so that a terminator always fits. */
    if (!buffer->data || buffer->size + size >= buffer->capacity)
        buffer->data = lf_grow(buffer->data, &buffer->capacity, buffer->size + size + 1, 1);
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

static inline void lf_buffer_add(lf_buffer *buffer, const void *bytes, size_t size)
{
    if (size)
        memcpy(lf_buffer_extend(buffer, size), bytes, size);
}

void lf_buffer_add_text(lf_buffer *buffer, const char *text);
void lf_buffer_format(lf_buffer *buffer, const char *format, ...) LF_PRINTF(2, 3);
/* Adds `text` as lf_escape writes it. */
void lf_buffer_add_escaped(lf_buffer *buffer, lf_span text);
/* The contents as a C string, valid until the next change. */
const char *lf_buffer_text(lf_buffer *buffer);
void lf_buffer_free(lf_buffer *buffer);

static inline lf_span lf_buffer_span(const lf_buffer *buffer)
{
    return (lf_span){buffer->data, buffer->size};
}

/* A message is values in the machine's own layout, and texts with their terminators. Unpacking
 * shortens the span; an unpacked text points into it. */
#define LF_PACK(buffer, value) lf_buffer_add(buffer, &(value), sizeof(value))
#define LF_UNPACK(message, value) lf_unpack(message, &(value), sizeof(value))
void lf_pack_text(lf_buffer *buffer, const char *text);
void lf_unpack(lf_span *message, void *value, size_t size);
const char *lf_unpack_bytes(lf_span *message, size_t size);
const char *lf_unpack_text(lf_span *message);

#endif
