/* Telling an archive from other files, by its start and its name. It needs no libarchive. */
#ifndef LF_INPUT_ARCHIVE_PACKING_H
#define LF_INPUT_ARCHIVE_PACKING_H

#include "base/text.h"

typedef enum {
    LF_NOT_PACKED,
    LF_PACKED_UNREADABLE, /* recognised only to tell the user what it is */
    LF_PACKED_ZIP,
    LF_PACKED_7Z,
    LF_PACKED_TAR,
    /* The rest are compressions. What is under gzip can be seen without libarchive, so a gzipped
     * file counts only if it is a tar or has an archive's name. */
    LF_PACKED_GZIP,
    /* These may hold a tar or anything else. */
    LF_PACKED_XZ,
    LF_PACKED_LZMA,
    LF_PACKED_LZIP,
    LF_PACKED_BZIP2,
    LF_PACKED_ZSTD,
    LF_PACKED_LZ4,
    LF_PACKED_COMPRESS
} lf_packing;

static inline bool lf_is_compression(lf_packing packing)
{
    return packing >= LF_PACKED_GZIP;
}

/* The first LF_PACKING_BYTES of a file are enough to tell its packing. */
enum { LF_PACKING_BYTES = 4096, LF_TAR_BLOCK_BYTES = 512 };

/* The packing of a file with this name and start. A workbook is a zip, but is LF_NOT_PACKED. */
lf_packing lf_packing_of(const char *name, lf_span start);
/* For a file that is LF_PACKED_UNREADABLE, a message that says what it is and what to do. */
const char *lf_why_unreadable(const char *name, lf_span start);

/* The name without an archive's ending, such as .zip, .tar.gz or .7z.001. Any other name is
 * returned whole. */
lf_span lf_archive_stem(lf_span name);
/* Whether a name is that of a piece of a split archive, such as a.z01 or a.tar.gz.aa. */
bool lf_has_piece_name(const char *name);

static inline bool lf_has_archive_name(const char *name)
{
    return name[lf_archive_stem(lf_span_of(name)).size];
}

#endif
