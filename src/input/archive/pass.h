/* One pass through an archive, member by member: the only code that calls libarchive. Errors have
 * the cause, without the path. */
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

/* A member of an archive. Its texts are valid until the next call of lf_pass_next. */
typedef struct {
    const char *path;
    const char *same_as; /* of a hard link: the earlier member that has the bytes; else NULL */
    lf_file_kind kind;   /* a symbolic link is LF_SPECIAL_FILE */
    uint64_t size;
} lf_member;

typedef enum {
    LF_ARCHIVE_OK,
    LF_ARCHIVE_NONE, /* no archive; or no more members */
    LF_ARCHIVE_FAILED
} lf_archive_status;

/* Starts a pass. `file` must be on disk, have a packing that can be read, and be in no other pass.
 * `pass` is set only with LF_ARCHIVE_OK. */
lf_archive_status lf_pass_start(const lf_file *file, lf_packing packing, lf_pass **pass,
                                lf_error *cause);
/* Says why lf_pass_start found no tar in a compressed file that should hold one. It always returns
 * LF_ARCHIVE_FAILED. */
lf_archive_status lf_pass_explain_no_tar(const lf_file *file, lf_packing packing, lf_error *cause);
/* Moves to the next member. LF_ARCHIVE_NONE means that the archive has ended, is whole, and has
 * passed the checksums of its compression. A member whose stated size takes the archive past the
 * limit of expansion fails here, without being unpacked. */
lf_archive_status lf_pass_next(lf_pass *pass, lf_member *member, lf_error *cause);
/* Appends the first `size` bytes of the current member; call it at most once for each. If that is
 * the whole member, its own checksum is tested, where it has one. */
bool lf_pass_read(lf_pass *pass, size_t size, lf_buffer *bytes);
void lf_pass_end(lf_pass *pass);

#endif
