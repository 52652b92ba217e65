/* An archive as an lf_storage: the names of its members, as a tree of folders. Their bytes are the
 * job of members.h. */
#ifndef LF_INPUT_ARCHIVE_ARCHIVE_H
#define LF_INPUT_ARCHIVE_ARCHIVE_H

#include "input/archive/members.h"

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

/* The members belong to the archive. */
lf_members *lf_archive_members(lf_archive *archive);
/* Like lf_members_holds and lf_members_want, but by path. If there is no such file, it counts as
 * held, and nothing is asked for. */
bool lf_archive_holds(lf_archive *archive, const char *path, size_t most);
void lf_archive_want(lf_archive *archive, const char *path, size_t most, int taker);

/* Whether reaching a member means decompressing all before it. */
bool lf_archive_is_one_stream(const lf_archive *archive);
/* With these, another process opens the archive without a pass. The second returns NULL if it sees
 * another file at `path`. */
void lf_archive_pack_listing(const lf_archive *archive, lf_buffer *message);
lf_archive *lf_archive_of_listing(const char *path, lf_span message);

#endif
