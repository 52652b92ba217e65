/* An archive as a storage. A compressed tar can only be read from its start, so members are brought
 * into memory many at a time. Any other can still be read, at the price of decompressing the
 * archive up to it. */
#ifndef LF_INPUT_ARCHIVE_ARCHIVE_H
#define LF_INPUT_ARCHIVE_ARCHIVE_H

#include "input/archive/pass.h"

/* docs/inputs.md states them. */
enum { LF_MAX_MEMBERS = 1 << 20, LF_MAX_MEMBER_NAMES_MIB = 64 };

typedef struct lf_archive lf_archive;

/* Lists a file of the file system, in one pass. It holds the first members, up to `room` bytes, and
 * what lf_is_experiment reads. A file with an archive's name is never LF_ARCHIVE_NONE, unless it
 * cannot be read at all. The error gives the cause alone. */
lf_archive_status lf_archive_open(const char *path, size_t room, lf_archive **archive,
                                  lf_error *cause);
/* Accepts NULL. */
void lf_archive_close(lf_archive *archive);

/* Always open. A member has the times and the inode of the archive, and is EBADMSG if damaged. */
const lf_file *lf_archive_root(const lf_archive *archive);
/* Of the archive's own file, when it was opened. */
const lf_file_status *lf_archive_file_status(const lf_archive *archive);

/* Whether the first `most` bytes of a member are in memory, or there is no such file. */
bool lf_archive_holds(lf_archive *archive, const char *path, size_t most);
/* Asks for them at the next fetch. */
void lf_archive_want(lf_archive *archive, const char *path, size_t most);
/* Holds what was asked for, in place of all else. A failure shows when that member is read. */
void lf_archive_fetch(lf_archive *archive);

#endif
