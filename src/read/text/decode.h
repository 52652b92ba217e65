/* From the bytes of a file, however it was saved, to UTF-8 text. */
#ifndef LF_READ_TEXT_DECODE_H
#define LF_READ_TEXT_DECODE_H

#include "base/buffer.h"

/* Initialise with {0}. */
typedef struct {
    lf_buffer inflated, converted;
} lf_decoder;

/* Writes what scanners rely on after a buffer's contents: a line feed and LF_PADDING zeros. */
void lf_pad(lf_buffer *buffer);
bool lf_is_gzip(lf_span bytes);
/* Fills `inflated` with what gzip data holds, padded. */
bool lf_gunzip(lf_span bytes, lf_buffer *inflated, lf_error *cause);

/* Undoes gzip, UTF-16, Windows-1252, a byte order mark, lone carriage returns and no-break spaces.
 * `bytes` must be padded. `text` is padded too, and lives until the next call. With `only_start`,
 * the bytes may be cut off anywhere, and only LF_FIRST_BLOCK_BYTES are inflated from gzip. */
bool lf_decode(lf_decoder *decoder, lf_span bytes, bool only_start, lf_span *text, lf_error *cause);
void lf_decoder_free(lf_decoder *decoder);

#endif
