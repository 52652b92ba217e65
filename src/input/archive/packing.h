/* Telling an archive from other files, which needs no libarchive. */
#ifndef LF_INPUT_ARCHIVE_PACKING_H
#define LF_INPUT_ARCHIVE_PACKING_H

#include "base/text.h"

typedef enum {
    LF_NOT_PACKED,
    LF_PACKED_ZIP,
    LF_PACKED_TAR,
    LF_PACKED_TAR_GZIP,
    LF_PACKED_STREAM /* xz, bzip2 or zstd, over a tar or anything else */
} lf_packing;

/* This much of a file's start shows its packing. */
enum { LF_PACKING_BYTES = 4096, LF_TAR_BLOCK_BYTES = 512 };

/* A workbook is a zip, and no archive. */
lf_packing lf_packing_of(const char *name, lf_span start);

/* A name less .zip, .tar.gz and the like; all of it if it ends otherwise. */
lf_span lf_archive_stem(lf_span name);

static inline bool lf_has_archive_name(const char *name)
{
    return name[lf_archive_stem(lf_span_of(name)).size];
}

#endif
