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

/* Whether the first `most` bytes of a member are held, or there is no such file. */
bool lf_archive_holds(lf_archive *archive, const char *path, size_t most);
/* Asks the next lf_archive_extract for the first `most` bytes of a member, on behalf of a taker. */
void lf_archive_want(lf_archive *archive, const char *path, size_t most, int taker);

/* `member` counts in the archive's order. The bytes live only during the call. */
typedef void lf_member_visitor(void *context, size_t member, int taker, lf_span bytes);
/* Visits what was asked for, in one pass. A damaged member is passed over: its failure shows when
 * it is read. */
void lf_archive_extract(lf_archive *archive, lf_member_visitor *visit, void *context);

/* Members are held in memory up to so many bytes, and the rest in a scratch file beside `output`,
 * unless that is NULL. */
typedef struct {
    size_t bytes;
    const lf_replacement *output;
} lf_member_room;

/* Keeps a copy of the start of a member, until all are dropped. */
void lf_archive_hold(lf_archive *archive, size_t member, lf_span bytes, lf_member_room room);
void lf_archive_drop(lf_archive *archive);

/* Whether reaching a member means decompressing all before it. */
bool lf_archive_is_one_stream(const lf_archive *archive);
/* With these, another process opens the archive without a pass. The second returns NULL if it sees
 * another file at `path`. */
void lf_archive_pack_listing(const lf_archive *archive, lf_buffer *message);
lf_archive *lf_archive_of_listing(const char *path, lf_span message);

#endif
