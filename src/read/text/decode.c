#include "read/text/decode.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/words.h"
#include "read/text/split.h"

#include <errno.h>
#include <iconv.h>

#define ZLIB_CONST
#include <zlib.h>

void lf_pad(lf_buffer *buffer)
{
    char *padding = memset(lf_buffer_extend(buffer, 1 + LF_PADDING), 0, 1 + LF_PADDING);
    *padding = '\n';
    buffer->size -= 1 + LF_PADDING;
}

bool lf_is_gzip(lf_span bytes)
{
    return lf_has_prefix(bytes, "\x1f\x8b");
}

static bool gunzip(lf_span bytes, bool only_start, lf_buffer *out, lf_error *cause)
{
    enum { GZIP_HEADER = 16 };
    z_stream stream = {.next_in = (const Bytef *)bytes.data, .avail_in = (uInt)bytes.size};
    if (inflateInit2(&stream, GZIP_HEADER + MAX_WBITS) != Z_OK)
        lf_fatal("out of memory (in zlib)");
    size_t most = only_start ? LF_FIRST_BLOCK_BYTES : (size_t)LF_MAX_EXPORT_BYTES + 1;
    /* The buffer grows by doubling. From this size it ends just above the limit, not at twice
     * that. */
    out->data = lf_grow(out->data, &out->capacity, LF_FIRST_BLOCK_BYTES + 2 * LF_PADDING, 1);
    int status = Z_OK;
    for (out->size = 0; status == Z_OK && out->size < most;) {
        stream.avail_out = (uInt)LF_MIN(most - out->size, (size_t)LF_FIRST_BLOCK_BYTES);
        stream.next_out = (Bytef *)lf_buffer_extend(out, stream.avail_out);
        status = inflate(&stream, Z_NO_FLUSH);
        out->size -= stream.avail_out;
        if (status == Z_STREAM_END &&
            lf_is_gzip((lf_span){(const char *)stream.next_in, stream.avail_in}))
            status = inflateReset(&stream);
    }
    (void)inflateEnd(&stream);
    lf_pad(out);
    if (out->size > LF_MAX_EXPORT_BYTES)
        return LF_FAIL(cause, "after gunzip, it is larger than the limit of %d MiB",
                       LF_MAX_EXPORT_BYTES / LF_MIB);
    if (status != Z_STREAM_END && !(only_start && out->size))
        return LF_FAIL(cause, "the gzip data is %s", status == Z_BUF_ERROR ? "cut off" : "damaged");
    return true;
}

bool lf_gunzip(lf_span bytes, lf_buffer *inflated, lf_error *cause)
{
    return gunzip(bytes, false, inflated, cause);
}

/* lf_is_utf8, with a fast path over blocks of ASCII. */
static bool is_utf8(lf_span text, bool *has_no_break_space)
{
    enum { BLOCK = 64 };
    for (size_t at = 0; at < text.size;) {
        lf_sixteen all = {0};
        for (size_t i = 0; i < BLOCK; i += sizeof all)
            all |= lf_load_sixteen(text.data + at + i);
        size_t end = LF_MIN(at + BLOCK, text.size);
        if (lf_first_set(all) == sizeof all)
            at = end;
        for (size_t size; at < end; at += size) {
            uint32_t code;
            size = lf_utf8_decode(lf_from(text, at), &code);
            if (!size)
                return false;
            *has_no_break_space |= code == 0xa0;
        }
    }
    return true;
}

/* The name of the text's encoding for iconv, or NULL if it is UTF-8. */
static const char *encoding_of(lf_span text, bool *has_no_break_space)
{
    const char *b = text.data;
    bool long_enough = text.size >= 4;
    if (lf_has_prefix(text, "\xff\xfe") || (long_enough && b[0] && !b[1] && b[2] && !b[3]))
        return "UTF-16LE";
    if (lf_has_prefix(text, "\xfe\xff") || (long_enough && !b[0] && b[1] && !b[2] && b[3]))
        return "UTF-16BE";
    return is_utf8(text, has_no_break_space) ? NULL : "WINDOWS-1252";
}

/* Converts a text to UTF-8. Bytes that are invalid in `encoding` become U+FFFD. */
static bool convert(lf_span text, const char *encoding, lf_buffer *out, lf_error *cause)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return LF_FAIL(cause, "this system cannot convert from %s", encoding);
    char *in = (char *)text.data;
    size_t unit = lf_starts_with(encoding, "UTF-16") ? 2 : 1;
    for (out->size = 0; text.size;) {
        size_t room = LF_FIRST_BLOCK_BYTES;
        char *next = lf_buffer_extend(out, room);
        bool stuck = iconv(converter, &in, &text.size, &next, &room) == SIZE_MAX && errno != E2BIG;
        out->size -= room;
        if (stuck) {
            lf_buffer_add_text(out, "\xef\xbf\xbd");
            in += LF_MIN(unit, text.size);
            text.size -= LF_MIN(unit, text.size);
        }
    }
    (void)iconv_close(converter);
    return true;
}

/* Turns no-break spaces into spaces, since text copied from a page may have them anywhere. With
 * `lone_returns`, it also turns carriage returns into line feeds. */
static void tidy(lf_buffer *text, bool lone_returns)
{
    size_t size = 0;
    for (lf_span rest = lf_buffer_span(text); rest.size; size++) {
        char byte = ' ';
        if (!lf_take_prefix(&rest, "\xc2\xa0")) {
            byte = rest.data[0];
            rest = lf_from(rest, 1);
        }
        text->data[size] = (char)(lone_returns && byte == '\r' ? '\n' : byte);
    }
    text->size = size;
    lf_pad(text);
}

bool lf_decode(lf_decoder *decoder, lf_span bytes, bool only_start, lf_span *text, lf_error *cause)
{
    lf_buffer *converted = &decoder->converted;
    if (lf_is_gzip(bytes)) {
        if (!gunzip(bytes, only_start, &decoder->inflated, cause))
            return false;
        bytes = lf_buffer_span(&decoder->inflated);
    }
    bool has_no_break_space = false;
    const char *encoding = encoding_of(bytes, &has_no_break_space);
    (void)lf_take_prefix(&bytes, "\xef\xbb\xbf");
    bool lone_returns =
        !memchr(bytes.data, '\n', bytes.size) && memchr(bytes.data, '\r', bytes.size);
    *text = bytes;
    if (!encoding && !lone_returns && !has_no_break_space)
        return true;
    if (!convert(bytes, encoding ? encoding : "UTF-8", converted, cause))
        return false;
    tidy(converted, lone_returns);
    *text = lf_buffer_span(converted);
    (void)lf_take_prefix(text, "\xef\xbb\xbf");
    return true;
}

void lf_decoder_free(lf_decoder *decoder)
{
    lf_buffer_free(&decoder->inflated);
    lf_buffer_free(&decoder->converted);
}
