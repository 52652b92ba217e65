#include "input/archive/archive.h"

#include "base/batch.h"
#include "base/file.h"
#include "base/intern.h"
#include "base/words.h"
#include "input/experiment.h"

#include <errno.h>
#include <unistd.h>

enum { ROOT = 0, NONE = -1 };

/* A file or a folder. Its key in `names` is its parent's number and then its name. */
typedef struct {
    int32_t first_child, next_sibling;
    int32_t content; /* a regular file's index in `contents` */
    lf_file_kind kind;
} node;

/* A member's size, and which of its bytes are in memory. There is one for each member, in the
 * archive's order. */
typedef struct {
    uint64_t size;
    size_t offset, held, wanted; /* bytes of `memory`, or of the scratch file */
    bool is_spilled;
    int taker; /* for whom it is wanted */
} content;

/* The handle of an open file or folder points to one of these. */
typedef struct {
    lf_archive *archive;
    int32_t node;
    size_t position;
} cursor;

struct lf_archive {
    lf_file file, root;
    cursor at_root;
    lf_packing packing;
    lf_interner names;
    size_t name_bytes;
    lf_buffer key;
    LF_VECTOR(node) nodes;
    LF_VECTOR(content) contents;
    lf_buffer memory;
    size_t spilled; /* the bytes in `scratch` */
    int scratch;    /* a file for the members that do not fit in memory, or -1 */
    lf_pass *pass;  /* the pass that last read a member, or NULL */
    size_t passed;  /* how many members that pass has reached */
};

/* The next component of a path. A name cannot lead out of the archive, as ".." is passed over. */
static lf_span take_name(lf_span *path)
{
    while (path->size) {
        lf_span name = lf_take_until(path, '/');
        if (name.size && !lf_span_is(name, ".") && !lf_span_is(name, ".."))
            return name;
    }
    return *path;
}

static lf_span key_of(lf_archive *archive, int32_t parent, lf_span name)
{
    archive->key.size = 0;
    LF_PACK(&archive->key, parent);
    lf_buffer_add(&archive->key, name.data, name.size);
    return lf_buffer_span(&archive->key);
}

/* The node at `path` below the node `at`. Returns NONE, with errno set, if there is none. */
static int32_t find(lf_archive *archive, int32_t at, const char *path)
{
    for (lf_span rest = lf_span_of(path), name; at != NONE && (name = take_name(&rest)).size;)
        at = lf_intern_find(&archive->names, key_of(archive, at, name));
    if (at == NONE)
        errno = ENOENT;
    return at;
}

static bool has_too_many_names(const lf_archive *archive)
{
    return LF_MAX(archive->nodes.count - 1, archive->contents.count) > LF_MAX_MEMBERS ||
           archive->name_bytes > LF_MEBIBYTES(LF_MAX_MEMBER_NAMES_MIB);
}

/* Finds or adds the node of a path, and those of its folders, which an archive need not list. */
static node *add_node(lf_archive *archive, const char *path)
{
    int32_t at = ROOT;
    for (lf_span rest = lf_span_of(path), name; (name = take_name(&rest)).size;) {
        int32_t child = lf_intern(&archive->names, key_of(archive, at, name));
        archive->nodes.items[at].kind = LF_DIRECTORY;
        if ((size_t)child == archive->nodes.count) {
            int32_t sibling = archive->nodes.items[at].first_child;
            LF_PUSH(archive->nodes, (node){NONE, sibling, NONE, LF_SPECIAL_FILE});
            archive->nodes.items[at].first_child = child;
            archive->name_bytes += name.size;
        }
        at = child;
    }
    return &archive->nodes.items[at];
}

/* If several members have one name the last counts, as it would when they are unpacked. */
static void add_member(lf_archive *archive, const lf_member *member)
{
    node like = {.content = (int32_t)archive->contents.count, .kind = member->kind};
    LF_PUSH(archive->contents, (content){.size = member->size});
    if (member->same_as) {
        int32_t first = find(archive, ROOT, member->same_as);
        like.kind = LF_SPECIAL_FILE;
        if (first != NONE && archive->nodes.items[first].kind == LF_REGULAR_FILE)
            like = archive->nodes.items[first];
    }
    node *it = add_node(archive, member->path);
    if (it->kind != LF_DIRECTORY) {
        it->kind = like.kind;
        it->content = like.content;
    }
}

static void hold(lf_archive *archive, lf_pass *pass, content *it, size_t size)
{
    it->offset = archive->memory.size;
    it->held = lf_pass_read(pass, size, &archive->memory) ? size : 0;
    archive->memory.size = it->offset + it->held;
}

static size_t bytes_to_hold(const lf_archive *archive, const lf_member *member, size_t room)
{
    const size_t most_for_starts = LF_MEBIBYTES(64);
    if (archive->memory.size + member->size <= room)
        return (size_t)member->size;
    if (archive->memory.size > room + most_for_starts)
        return 0;
    return (size_t)LF_MIN(member->size, lf_bytes_to_recognise(member->path));
}

static lf_archive_status list_members(lf_archive *archive, size_t room, lf_error *cause)
{
    lf_pass *pass;
    lf_archive_status status = lf_pass_start(&archive->file, archive->packing, &pass, cause);
    if (status != LF_ARCHIVE_OK)
        return status;
    (void)lf_intern(&archive->names, key_of(archive, NONE, lf_span_of(".")));
    LF_PUSH(archive->nodes, (node){NONE, NONE, NONE, LF_DIRECTORY});
    lf_member member;
    while (!has_too_many_names(archive) &&
           (status = lf_pass_next(pass, &member, cause)) == LF_ARCHIVE_OK) {
        add_member(archive, &member);
        size_t size = member.kind == LF_REGULAR_FILE ? bytes_to_hold(archive, &member, room) : 0;
        if (size)
            hold(archive, pass, &archive->contents.items[archive->contents.count - 1], size);
    }
    lf_pass_end(pass);
    if (status == LF_ARCHIVE_OK)
        lf_error_set(cause, LF_EXIT_FAILED,
                     "the archive passes the limit of %d members, or of %d MiB for their names",
                     LF_MAX_MEMBERS, LF_MAX_MEMBER_NAMES_MIB);
    return status == LF_ARCHIVE_NONE ? LF_ARCHIVE_OK : LF_ARCHIVE_FAILED;
}

static const cursor *cursor_of(const lf_file *file)
{
    return (const cursor *)file->handle; // NOLINT(performance-no-int-to-ptr)
}

static bool list_folder(const lf_file *directory, const char *path, lf_entry_visitor *visit,
                        void *context)
{
    lf_archive *archive = cursor_of(directory)->archive;
    int32_t at = find(archive, cursor_of(directory)->node, path);
    if (at == NONE)
        return false;
    const node *nodes = archive->nodes.items;
    for (int32_t child = nodes[at].first_child; child != NONE; child = nodes[child].next_sibling)
        visit(context, archive->names.keys.items[child].data + sizeof child);
    errno = ENOTDIR;
    return nodes[at].kind == LF_DIRECTORY;
}

static lf_file_status status_of(const lf_archive *archive, int32_t at)
{
    const node *it = &archive->nodes.items[at];
    lf_file_status status = archive->file.status;
    status.kind = it->kind;
    status.size = it->kind == LF_REGULAR_FILE ? archive->contents.items[it->content].size : 0;
    return status;
}

static bool get_status(const lf_file *directory, const char *path, lf_file_status *status)
{
    int32_t at = find(cursor_of(directory)->archive, cursor_of(directory)->node, path);
    if (at != NONE)
        *status = status_of(cursor_of(directory)->archive, at);
    return at != NONE;
}

static bool open_member(const lf_file *directory, const char *path, lf_file *file)
{
    lf_archive *archive = cursor_of(directory)->archive;
    int32_t at = find(archive, cursor_of(directory)->node, path);
    if (at == NONE)
        return false;
    cursor *opened = lf_alloc(1, sizeof *opened);
    *opened = (cursor){archive, at, 0};
    *file = (lf_file){directory->storage, (intptr_t)opened, status_of(archive, at)};
    return true;
}

static void end_pass(lf_archive *archive)
{
    if (archive->pass)
        lf_pass_end(archive->pass);
    archive->pass = NULL;
    archive->passed = 0;
}

/* Brings the pass to a member. Starting again means decompressing again, so the last pass goes on
 * if the member lies ahead of it. False if the archive is no longer as it was listed. */
static bool pass_to(lf_archive *archive, const content *it)
{
    size_t index = (size_t)(it - archive->contents.items);
    lf_error ignored;
    if (archive->passed > index)
        end_pass(archive);
    bool is_as_listed = archive->pass || lf_pass_start(&archive->file, archive->packing,
                                                       &archive->pass, &ignored) == LF_ARCHIVE_OK;
    for (lf_member member; is_as_listed && archive->passed <= index; archive->passed++)
        is_as_listed = lf_pass_next(archive->pass, &member, &ignored) == LF_ARCHIVE_OK &&
                       member.size == archive->contents.items[archive->passed].size;
    if (!is_as_listed)
        end_pass(archive);
    return is_as_listed;
}

/* Appends the bytes of a member from `first` to `end`. */
static bool read_alone(lf_archive *archive, const content *it, size_t first, size_t end,
                       lf_buffer *bytes)
{
    size_t start = bytes->size;
    bool done = pass_to(archive, it) && lf_pass_read(archive->pass, end, bytes);
    if (done)
        memmove(bytes->data + start, bytes->data + start + first, end - first);
    else
        end_pass(archive);
    bytes->size = start + (done ? end - first : 0);
    return done;
}

static bool read_member(const lf_file *file, size_t most, lf_buffer *bytes)
{
    cursor *at = (cursor *)cursor_of(file);
    lf_archive *archive = at->archive;
    size_t first = at->position, room = most - LF_MIN(most, bytes->size);
    at->position += (size_t)LF_MIN(file->status.size - first, room);
    if (at->position == first)
        return true;
    const content *it = &archive->contents.items[archive->nodes.items[at->node].content];
    const size_t size = at->position - first;
    if (at->position <= it->held && it->is_spilled)
        return lf_read_at(archive->scratch, lf_buffer_extend(bytes, size), size,
                          it->offset + first);
    if (at->position <= it->held) {
        lf_buffer_add(bytes, archive->memory.data + it->offset + first, size);
        return true;
    }
    bool done = read_alone(archive, it, first, at->position, bytes);
    errno = EBADMSG;
    return done;
}

static void close_member(lf_file *file)
{
    free((cursor *)cursor_of(file));
    file->handle = 0;
}

static const lf_storage members = {list_folder, get_status, open_member, read_member, close_member};

static lf_archive_status refuse(lf_error *cause, const char *why)
{
    lf_error_set(cause, LF_EXIT_FAILED, "%s", why);
    return LF_ARCHIVE_FAILED;
}

/* The last piece of a split zip is named like a whole zip, so this looks for a .z01 beside it. */
static bool is_last_piece_of_zip(const char *path)
{
    lf_span stem = lf_span_of(path);
    if (!lf_take_suffix(&stem, ".zip"))
        return false;
    lf_buffer first = {0};
    lf_buffer_add(&first, stem.data, stem.size);
    lf_buffer_add_text(&first, ".z01");
    lf_file_status status;
    bool is = lf_file_status_of(&lf_file_system, lf_buffer_text(&first), &status);
    lf_buffer_free(&first);
    return is;
}

/* Lists the file if it is an archive that can be read. Fails, with the reason, if it is an archive
 * that cannot be read, or only has the name of one. */
static lf_archive_status list_or_refuse(lf_archive *archive, const char *path, lf_span start,
                                        size_t room, lf_error *cause)
{
    lf_packing packing = archive->packing = lf_packing_of(path, start);
    lf_archive_status status = LF_ARCHIVE_NONE;
    /* The last piece of a plain tar may start at a member, and would then pass for a whole tar. */
    bool is_piece = lf_has_piece_name(path);
    if (packing == LF_PACKED_UNREADABLE)
        status = refuse(cause, lf_why_unreadable(path, start));
    else if (packing != LF_NOT_PACKED && !(is_piece && packing == LF_PACKED_TAR))
        status = list_members(archive, room, cause);
    if (status == LF_ARCHIVE_OK || !lf_has_archive_name(path))
        return status;
    if (is_piece || is_last_piece_of_zip(path))
        return refuse(cause, "it is one piece of a split archive; join the pieces, or unpack them");
    if (status == LF_ARCHIVE_FAILED)
        return status;
    if (lf_is_compression(packing))
        return lf_pass_explain_no_tar(&archive->file, packing, cause);
    return refuse(cause, "it has the name of an archive, but is none, or is cut off or damaged");
}

/* NULL if the file cannot be opened. */
static lf_archive *create(const char *path)
{
    lf_file file;
    if (!lf_file_open(&lf_file_system, path, &file))
        return NULL;
    lf_archive *it = lf_zalloc(1, sizeof *it);
    it->file = file;
    it->scratch = -1;
    return it;
}

static void open_root(lf_archive *archive)
{
    archive->at_root = (cursor){archive, ROOT, 0};
    archive->root = (lf_file){&members, (intptr_t)&archive->at_root, status_of(archive, ROOT)};
}

lf_archive_status lf_archive_open(const char *path, size_t room, lf_archive **archive,
                                  lf_error *cause)
{
    lf_archive *it = create(path);
    lf_buffer start = {0};
    lf_archive_status status = LF_ARCHIVE_NONE;
    if (it && it->file.status.kind == LF_REGULAR_FILE &&
        lf_file_read(&it->file, LF_PACKING_BYTES, &start))
        status = list_or_refuse(it, path, lf_buffer_span(&start), room, cause);
    lf_buffer_free(&start);
    *archive = status == LF_ARCHIVE_OK ? it : NULL;
    if (*archive)
        open_root(it);
    else
        lf_archive_close(it);
    return status;
}

static void close_scratch(lf_archive *archive)
{
    if (archive->scratch >= 0)
        (void)close(archive->scratch);
    archive->scratch = -1;
}

void lf_archive_close(lf_archive *archive)
{
    if (!archive)
        return;
    end_pass(archive);
    close_scratch(archive);
    lf_file_close(&archive->file);
    lf_interner_free(&archive->names);
    lf_buffer_free(&archive->key);
    lf_buffer_free(&archive->memory);
    free(archive->nodes.items);
    free(archive->contents.items);
    free(archive);
}

const lf_file *lf_archive_root(const lf_archive *archive)
{
    return &archive->root;
}

const lf_file_status *lf_archive_file_status(const lf_archive *archive)
{
    return &archive->file.status;
}

/* The content of the member at `path`, or NULL if that is no regular file. */
static content *content_at(lf_archive *archive, const char *path)
{
    int32_t at = find(archive, ROOT, path);
    return at != NONE && archive->nodes.items[at].kind == LF_REGULAR_FILE
               ? &archive->contents.items[archive->nodes.items[at].content]
               : NULL;
}

bool lf_archive_holds(lf_archive *archive, const char *path, size_t most)
{
    const content *it = content_at(archive, path);
    return !it || it->held >= LF_MIN(it->size, most);
}

void lf_archive_want(lf_archive *archive, const char *path, size_t most, int taker)
{
    content *it = content_at(archive, path);
    if (!it)
        return;
    it->wanted = (size_t)LF_MIN(it->size, most);
    it->taker = taker;
}

void lf_archive_drop(lf_archive *archive)
{
    for (size_t i = 0; i < archive->contents.count; i++)
        archive->contents.items[i].held = 0;
    archive->memory.size = archive->spilled = 0;
    close_scratch(archive);
}

void lf_archive_hold(lf_archive *archive, size_t member, lf_span bytes, lf_member_room room)
{
    content *it = &archive->contents.items[member];
    it->is_spilled = archive->memory.size + bytes.size > room.bytes;
    it->offset = it->is_spilled ? archive->spilled : archive->memory.size;
    it->held = bytes.size;
    if (!it->is_spilled) {
        lf_buffer_add(&archive->memory, bytes.data, bytes.size);
        return;
    }
    if (archive->scratch < 0 && room.output)
        archive->scratch = lf_replacement_scratch(room.output);
    /* If the disk is full, the member is simply not held. */
    if (!lf_write_at(archive->scratch, bytes.data, bytes.size, it->offset))
        it->held = 0;
    archive->spilled += it->held;
}

void lf_archive_extract(lf_archive *archive, lf_member_visitor *visit, void *context)
{
    lf_buffer bytes = {0};
    bool goes_on = true;
    for (size_t i = 0; i < archive->contents.count; i++) {
        content *it = &archive->contents.items[i];
        goes_on = goes_on && (!it->wanted || pass_to(archive, it));
        bytes.size = 0;
        if (it->wanted && goes_on && lf_pass_read(archive->pass, it->wanted, &bytes))
            visit(context, i, it->taker, lf_buffer_span(&bytes));
        else if (it->wanted) /* libarchive may not get past a damaged member */
            end_pass(archive);
        it->wanted = 0;
    }
    lf_buffer_free(&bytes);
}

bool lf_archive_is_one_stream(const lf_archive *archive)
{
    return archive->packing != LF_PACKED_TAR && archive->packing != LF_PACKED_ZIP;
}

void lf_archive_pack_listing(const lf_archive *archive, lf_buffer *message)
{
    const int64_t head[] = {(int64_t)archive->file.status.size, archive->file.status.modified_ns,
                            archive->packing, (int64_t)archive->nodes.count};
    LF_PACK(message, head);
    for (size_t i = 0; i < archive->nodes.count; i++) {
        const lf_span name = archive->names.keys.items[i];
        LF_PACK(message, archive->nodes.items[i]);
        LF_PACK(message, name.size);
        lf_buffer_add(message, name.data, name.size);
    }
    for (size_t i = 0; i < archive->contents.count; i++)
        LF_PACK(message, archive->contents.items[i].size);
}

lf_archive *lf_archive_of_listing(const char *path, lf_span message)
{
    enum { SIZE, MODIFIED, PACKING, NODES, HEAD };
    int64_t head[HEAD];
    LF_UNPACK(&message, head);
    lf_archive *archive = create(path);
    if (!archive || (int64_t)archive->file.status.size != head[SIZE] ||
        archive->file.status.modified_ns != head[MODIFIED]) {
        lf_archive_close(archive);
        return NULL;
    }
    archive->packing = (lf_packing)head[PACKING];
    for (int64_t i = 0; i < head[NODES]; i++) {
        node it;
        lf_span name;
        LF_UNPACK(&message, it);
        LF_UNPACK(&message, name.size);
        name.data = lf_unpack_bytes(&message, name.size);
        LF_PUSH(archive->nodes, it);
        (void)lf_intern(&archive->names, name);
    }
    while (message.size) {
        content it = {0};
        LF_UNPACK(&message, it.size);
        LF_PUSH(archive->contents, it);
    }
    open_root(archive);
    return archive;
}
