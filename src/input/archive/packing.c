#include "input/archive/packing.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/words.h"

#define ZLIB_CONST
#include <zlib.h>

static bool has_at(lf_span start, size_t offset, const char *signature)
{
    size_t size = strlen(signature);
    return start.size >= offset + size && memcmp(start.data + offset, signature, size) == 0;
}

/* A header has a NUL, so a text that happens to have the word there is none. */
static bool is_tar(lf_span start)
{
    enum { MAGIC_OFFSET = 257 };
    return has_at(start, MAGIC_OFFSET, "ustar") && memchr(start.data, '\0', MAGIC_OFFSET);
}

static bool is_gzipped_tar(lf_span start)
{
    enum { GZIP_HEADER = 16 };
    char block[LF_TAR_BLOCK_BYTES];
    z_stream stream = {.next_in = (const Bytef *)start.data,
                       .avail_in = (uInt)LF_MIN(start.size, (size_t)LF_PACKING_BYTES),
                       .next_out = (Bytef *)block,
                       .avail_out = sizeof block};
    if (inflateInit2(&stream, GZIP_HEADER + MAX_WBITS) != Z_OK)
        lf_fatal("out of memory (in zlib)");
    /* Whoever reads on will meet any damage. */
    (void)inflate(&stream, Z_NO_FLUSH);
    (void)inflateEnd(&stream);
    return is_tar((lf_span){block, sizeof block - stream.avail_out});
}

static bool is_workbook(const char *name)
{
    return lf_has_suffix(lf_span_of(name), ".xlsx") || lf_has_suffix(lf_span_of(name), ".ods");
}

lf_packing lf_packing_of(const char *name, lf_span start)
{
    if (is_tar(start))
        return LF_PACKED_TAR;
    if (has_at(start, 0, "PK\x03\x04"))
        return is_workbook(name) ? LF_NOT_PACKED : LF_PACKED_ZIP;
    if (has_at(start, 0, "\x1f\x8b"))
        return is_gzipped_tar(start) ? LF_PACKED_TAR_GZIP : LF_NOT_PACKED;
    bool is_xz = has_at(start, 0, "\3757zXZ");
    bool is_bzip2 = has_at(start, 0, "BZh") && has_at(start, 4, "1AY&SY");
    /* pzstd starts with a frame that others skip. */
    bool is_zstd = has_at(start, 0, "\x28\xb5\x2f\xfd") || has_at(start, 0, "\x50\x2a\x4d\x18");
    return is_xz || is_bzip2 || is_zstd ? LF_PACKED_STREAM : LF_NOT_PACKED;
}

lf_span lf_archive_stem(lf_span name)
{
    static const char *const suffixes[] = {".zip", ".tar",     ".tar.gz", ".tgz",     ".tar.xz",
                                           ".txz", ".tar.bz2", ".tbz2",   ".tar.zst", ".tzst"};
    for (size_t i = 0; i < LF_COUNT(suffixes); i++) {
        lf_span stem = name;
        if (lf_take_suffix(&stem, suffixes[i]) && stem.size)
            return stem;
    }
    return name;
}
