#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void lf_buffer_add_text(lf_buffer *buffer, const char *text)
{
    lf_buffer_add(buffer, text, strlen(text));
}

void lf_buffer_format(lf_buffer *buffer, const char *format, ...)
{
    char short_text[256];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(short_text, sizeof short_text, format, arguments);
    va_end(arguments);
    if (size < 0)
        lf_fatal("a text is too long to format");
    char *text = lf_buffer_extend(buffer, (size_t)size);
    if ((size_t)size < sizeof short_text) {
        memcpy(text, short_text, (size_t)size + 1);
        return;
    }
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)size + 1, format, arguments);
    va_end(arguments);
}

void lf_buffer_add_escaped(lf_buffer *buffer, lf_span text)
{
    size_t start = buffer->size;
    char *room = lf_buffer_extend(buffer, LF_ESCAPE_GROWTH * text.size);
    buffer->size = start + lf_escape(text, room);
}

const char *lf_buffer_text(lf_buffer *buffer)
{
    *lf_buffer_extend(buffer, 0) = '\0';
    return buffer->data;
}

void lf_buffer_free(lf_buffer *buffer)
{
    free(buffer->data);
    *buffer = (lf_buffer){0};
}

void lf_pack_text(lf_buffer *buffer, const char *text)
{
    lf_buffer_add(buffer, text, strlen(text) + 1);
}

const char *lf_unpack_bytes(lf_span *message, size_t size)
{
    if (size > message->size)
        lf_fatal("internal error: a message between ranks is cut short");
    message->data += size;
    message->size -= size;
    return message->data - size;
}

void lf_unpack(lf_span *message, void *value, size_t size)
{
    if (size)
        memcpy(value, lf_unpack_bytes(message, size), size);
}

const char *lf_unpack_text(lf_span *message)
{
    return lf_unpack_bytes(message, strnlen(message->data, message->size) + 1);
}
