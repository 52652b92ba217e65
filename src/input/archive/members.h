/* The bytes of an archive's members, which are known here only by their index in the archive's
 * order. A compressed tar can only be read from its start, so members are extracted many at a time,
 * and then held. A member that is not held can still be read, at the price of decompressing the
 * archive up to it. */
#ifndef LF_INPUT_ARCHIVE_MEMBERS_H
#define LF_INPUT_ARCHIVE_MEMBERS_H

#include "base/replacement.h"
#include "input/archive/pass.h"

typedef struct lf_members lf_members;

/* There are no members at first. `file` is the archive, and must stay open as long as they live. */
lf_members *lf_members_create(const lf_file *file, lf_packing packing);
/* Accepts NULL. */
void lf_members_destroy(lf_members *members);

/* Adds the next member, of which nothing is held. */
void lf_members_add(lf_members *members, uint64_t size);
/* Adds the member that a pass has just reached. It is held whole if all that is held then fits in
 * `room` bytes. Otherwise at most the start that lf_is_experiment reads is held. */
void lf_members_add_from_pass(lf_members *members, lf_pass *pass, const lf_member *member,
                              size_t room);
size_t lf_members_count(const lf_members *members);
uint64_t lf_members_size(const lf_members *members, size_t member);

/* Appends the bytes of a member from `first` to `end`. A damaged one fails with EBADMSG. */
bool lf_members_read(lf_members *members, size_t member, size_t first, size_t end,
                     lf_buffer *bytes);

/* Whether the first `most` bytes of a member are held. */
bool lf_members_holds(const lf_members *members, size_t member, size_t most);
/* Asks the next lf_members_extract for the first `most` bytes of a member, on behalf of a taker. */
void lf_members_want(lf_members *members, size_t member, size_t most, int taker);

/* The bytes live only during the call. */
typedef void lf_member_visitor(void *context, size_t member, int taker, lf_span bytes);
/* Visits what was asked for, in one pass. A damaged member is passed over: its failure shows when
 * it is read. */
void lf_members_extract(lf_members *members, lf_member_visitor *visit, void *context);

/* Members are held in memory up to so many bytes, and the rest in a scratch file beside `output`,
 * unless that is NULL. */
typedef struct {
    size_t bytes;
    const lf_replacement *output;
} lf_member_room;

/* Keeps a copy of the start of a member, until all are dropped. */
void lf_members_hold(lf_members *members, size_t member, lf_span bytes, lf_member_room room);
void lf_members_drop(lf_members *members);

#endif
