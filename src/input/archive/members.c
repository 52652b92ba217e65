#include "input/archive/members.h"

#include "base/batch.h"
#include "base/file.h"
#include "input/experiment.h"

#include <errno.h>
#include <unistd.h>

/* A member's size, and which of its bytes are in memory. There is one for each member, in the
 * archive's order. */
typedef struct {
    uint64_t size;
    size_t offset, held, wanted; /* bytes of `memory`, or of the scratch file */
    bool is_spilled;
    int taker; /* for whom it is wanted */
} content;

struct lf_members {
    const lf_file *file;
    lf_packing packing;
    LF_VECTOR(content) contents;
    lf_buffer memory;
    size_t spilled; /* the bytes in `scratch` */
    int scratch;    /* a file for the members that do not fit in memory, or -1 */
    lf_pass *pass;  /* the pass that last read a member, or NULL */
    size_t passed;  /* how many members that pass has reached */
};

lf_members *lf_members_create(const lf_file *file, lf_packing packing)
{
    lf_members *members = lf_alloc(1, sizeof *members);
    *members = (lf_members){.file = file, .packing = packing, .scratch = -1};
    return members;
}

static void end_pass(lf_members *members)
{
    if (members->pass)
        lf_pass_end(members->pass);
    members->pass = NULL;
    members->passed = 0;
}

static void close_scratch(lf_members *members)
{
    if (members->scratch >= 0)
        (void)close(members->scratch);
    members->scratch = -1;
}

void lf_members_destroy(lf_members *members)
{
    if (!members)
        return;
    end_pass(members);
    close_scratch(members);
    lf_buffer_free(&members->memory);
    free(members->contents.items);
    free(members);
}

void lf_members_add(lf_members *members, uint64_t size)
{
    LF_PUSH(members->contents, (content){.size = size});
}

static size_t bytes_to_hold(const lf_members *members, const lf_member *member, size_t room)
{
    const size_t most_for_starts = LF_MEBIBYTES(64);
    if (members->memory.size + member->size <= room)
        return (size_t)member->size;
    if (members->memory.size > room + most_for_starts)
        return 0;
    return (size_t)LF_MIN(member->size, lf_bytes_to_recognise(member->path));
}

void lf_members_add_from_pass(lf_members *members, lf_pass *pass, const lf_member *member,
                              size_t room)
{
    lf_members_add(members, member->size);
    size_t size = member->kind == LF_REGULAR_FILE ? bytes_to_hold(members, member, room) : 0;
    if (!size)
        return;
    content *it = &members->contents.items[members->contents.count - 1];
    it->offset = members->memory.size;
    it->held = lf_pass_read(pass, size, &members->memory) ? size : 0;
    members->memory.size = it->offset + it->held;
}

size_t lf_members_count(const lf_members *members)
{
    return members->contents.count;
}

uint64_t lf_members_size(const lf_members *members, size_t member)
{
    return members->contents.items[member].size;
}

/* Brings the pass to a member. Starting again means decompressing again, so the last pass goes on
 * if the member lies ahead of it. False if the archive is no longer as it was listed. */
static bool pass_to(lf_members *members, const content *it)
{
    size_t index = (size_t)(it - members->contents.items);
    lf_error ignored;
    if (members->passed > index)
        end_pass(members);
    bool is_as_listed = members->pass || lf_pass_start(members->file, members->packing,
                                                       &members->pass, &ignored) == LF_ARCHIVE_OK;
    for (lf_member member; is_as_listed && members->passed <= index; members->passed++)
        is_as_listed = lf_pass_next(members->pass, &member, &ignored) == LF_ARCHIVE_OK &&
                       member.size == members->contents.items[members->passed].size;
    if (!is_as_listed)
        end_pass(members);
    return is_as_listed;
}

/* Like lf_members_read, for bytes that are not held. */
static bool read_alone(lf_members *members, const content *it, size_t first, size_t end,
                       lf_buffer *bytes)
{
    size_t start = bytes->size;
    bool done = pass_to(members, it) && lf_pass_read(members->pass, end, bytes);
    if (done)
        memmove(bytes->data + start, bytes->data + start + first, end - first);
    else
        end_pass(members);
    bytes->size = start + (done ? end - first : 0);
    return done;
}

bool lf_members_read(lf_members *members, size_t member, size_t first, size_t end, lf_buffer *bytes)
{
    const content *it = &members->contents.items[member];
    const size_t size = end - first;
    if (end <= it->held && it->is_spilled)
        return lf_read_at(members->scratch, lf_buffer_extend(bytes, size), size,
                          it->offset + first);
    if (end <= it->held) {
        lf_buffer_add(bytes, members->memory.data + it->offset + first, size);
        return true;
    }
    bool done = read_alone(members, it, first, end, bytes);
    errno = EBADMSG;
    return done;
}

bool lf_members_holds(const lf_members *members, size_t member, size_t most)
{
    const content *it = &members->contents.items[member];
    return it->held >= LF_MIN(it->size, most);
}

void lf_members_want(lf_members *members, size_t member, size_t most, int taker)
{
    content *it = &members->contents.items[member];
    it->wanted = (size_t)LF_MIN(it->size, most);
    it->taker = taker;
}

void lf_members_extract(lf_members *members, lf_member_visitor *visit, void *context)
{
    lf_buffer bytes = {0};
    bool goes_on = true;
    for (size_t i = 0; i < members->contents.count; i++) {
        content *it = &members->contents.items[i];
        goes_on = goes_on && (!it->wanted || pass_to(members, it));
        bytes.size = 0;
        if (it->wanted && goes_on && lf_pass_read(members->pass, it->wanted, &bytes))
            visit(context, i, it->taker, lf_buffer_span(&bytes));
        else if (it->wanted) /* libarchive may not get past a damaged member */
            end_pass(members);
        it->wanted = 0;
    }
    lf_buffer_free(&bytes);
}

void lf_members_hold(lf_members *members, size_t member, lf_span bytes, lf_member_room room)
{
    content *it = &members->contents.items[member];
    it->is_spilled = members->memory.size + bytes.size > room.bytes;
    it->offset = it->is_spilled ? members->spilled : members->memory.size;
    it->held = bytes.size;
    if (!it->is_spilled) {
        lf_buffer_add(&members->memory, bytes.data, bytes.size);
        return;
    }
    if (members->scratch < 0 && room.output)
        members->scratch = lf_replacement_scratch(room.output);
    /* If the disk is full, the member is simply not held. */
    if (!lf_write_at(members->scratch, bytes.data, bytes.size, it->offset))
        it->held = 0;
    members->spilled += it->held;
}

void lf_members_drop(lf_members *members)
{
    for (size_t i = 0; i < members->contents.count; i++)
        members->contents.items[i].held = 0;
    members->memory.size = members->spilled = 0;
    close_scratch(members);
}
