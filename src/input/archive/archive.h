/* An archive as an lf_storage. A compressed tar can only be read from its start, so members are
 * brought into memory many at a time. A member that is not in memory can still be read, at the
 * price of decompressing the archive up to it. */
#ifndef LF_INPUT_ARCHIVE_ARCHIVE_H
#define LF_INPUT_ARCHIVE_ARCHIVE_H

#include "base/replacement.h"
#include "input/archive/pass.h"

/* The limits on an archive's listing, which docs/inputs.md states. */
enum { LF_MAX_MEMBERS = 1 << 20, LF_MAX_MEMBER_NAMES_MIB = 64 };

typedef struct lf_archive lf_archive;

/* Opens an archive on disk, and lists it in one pass. It keeps in memory the first members, up to
 * `room` bytes, and the starts of files that lf_is_experiment reads. A readable file with an
 * archive's name never gives LF_ARCHIVE_NONE. The error has the cause, without the path. */
lf_archive_status lf_archive_open(const char *path, size_t room, lf_archive **archive,
                                  lf_error *cause);
/* Accepts NULL. */
void lf_archive_close(lf_archive *archive);

/* The archive's top directory, which is always open. A member has the times and the inode of the
 * archive. Reading a damaged one fails with EBADMSG. */
const lf_file *lf_archive_root(const lf_archive *archive);
/* The status that the archive's own file had when it was opened. */
const lf_file_status *lf_archive_file_status(const lf_archive *archive);

/* Whether the first `most` bytes of a member are in memory, or there is no such file. */
bool lf_archive_holds(lf_archive *archive, const char *path, size_t most);
/* Asks the next lf_archive_fetch for the first `most` bytes of a member. */
void lf_archive_want(lf_archive *archive, const char *path, size_t most);
/* Holds what was asked for, and drops everything else. Up to `room` bytes are held in memory, and
 * the rest in a scratch file beside `output`, unless that is NULL. A failure shows only when that
 * member is read. */
void lf_archive_fetch(lf_archive *archive, size_t room, const lf_replacement *output);

#endif
