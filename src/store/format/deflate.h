/* Deflate and CRC-32 in zlib's formats, done by ISA-L if the build has it. Each block of a
 * compressed column is one chunk, in the format of HDF5's own deflate filter. That filter is
 * bypassed because it calls zlib, which takes several times as long, and cannot be replaced. */
#ifndef LF_STORE_FORMAT_DEFLATE_H
#define LF_STORE_FORMAT_DEFLATE_H

#include "base/buffer.h"

#include <stdint.h>

/* Extends a CRC-32 by more bytes. Pass 0 as `crc` to start one. */
uint32_t lf_extend_crc(uint32_t crc, const void *bytes, size_t size);

typedef struct lf_deflater lf_deflater;

lf_deflater *lf_deflater_create(void);
/* Accepts NULL. */
void lf_deflater_destroy(lf_deflater *deflater);
/* The most that a chunk of this size takes once it is deflated. */
size_t lf_deflated_limit(size_t size);
/* Deflates `cells`. The result is valid until the next call. */
lf_span lf_deflate(lf_deflater *deflater, lf_span cells);

/* False unless `deflated` gives exactly `size` bytes. Never calls lf_fatal. */
bool lf_inflate(lf_span deflated, void *cells, size_t size);

#endif
