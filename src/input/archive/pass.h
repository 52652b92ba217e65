/* One pass through an archive, member by member: the only code that calls libarchive. Errors give
 * the cause alone. */
#ifndef LF_INPUT_ARCHIVE_PASS_H
#define LF_INPUT_ARCHIVE_PASS_H

#include "base/buffer.h"
#include "input/archive/packing.h"
#include "input/file.h"

/* A small archive can take hours to decompress, and yet a real one may hold gigabytes of zeros. So
 * each may expand by a fixed amount plus a multiple of its size, up to a maximum. docs/inputs.md
 * states them. */
enum { LF_FREE_EXPANSION_GIB = 8, LF_MAX_EXPANSION_RATIO = 1000, LF_MAX_EXPANSION_TIB = 1 };

typedef struct lf_pass lf_pass;

/* Its texts live until the next member. */
typedef struct {
    const char *path;
    const char *same_as; /* of a hard link: the earlier member that has the bytes; else NULL */
    lf_file_kind kind;   /* a symbolic link is special */
    uint64_t size;
} lf_member;

typedef enum {
    LF_ARCHIVE_OK,
    LF_ARCHIVE_NONE, /* no archive; or no more members */
    LF_ARCHIVE_FAILED
} lf_archive_status;

/* `file` is of the file system, and has one pass at a time. Its packing is one that can be read.
 * Only LF_ARCHIVE_OK sets `pass`. */
lf_archive_status lf_pass_start(const lf_file *file, lf_packing packing, lf_pass **pass,
                                lf_error *cause);
/* For a compressed file that should be an archive, and in which lf_pass_start found none: fails,
 * with the reason. */
lf_archive_status lf_pass_explain_no_tar(const lf_file *file, lf_packing packing, lf_error *cause);
/* LF_ARCHIVE_NONE also says that the archive is whole, and that the checksums of its compression
 * hold. It fails at the header that takes the archive past the limit, without unpacking that. */
lf_archive_status lf_pass_next(lf_pass *pass, lf_member *member, lf_error *cause);
/* Appends the first `size` bytes of the member, once. A checksum of its own is tested if that is
 * all. */
bool lf_pass_read(lf_pass *pass, size_t size, lf_buffer *bytes);
void lf_pass_end(lf_pass *pass);

#endif
