#include "input/archive/archive.h"

#include "base/batch.h"
#include "base/intern.h"
#include "base/words.h"

#include <errno.h>

enum { ROOT = 0, NONE = -1 };

/* A file or a folder. Its key in `names` is its parent's number and then its name. */
typedef struct {
    int32_t first_child, next_sibling;
    int32_t member; /* a regular file's index in `members` */
    lf_file_kind kind;
} node;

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
    lf_members *members;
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
    return LF_MAX(archive->nodes.count - 1, lf_members_count(archive->members)) > LF_MAX_MEMBERS ||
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

/* Names the member that is added next. If several members have one name the last counts, as it
 * would when they are unpacked. */
static void name_member(lf_archive *archive, const lf_member *member)
{
    node like = {.member = (int32_t)lf_members_count(archive->members), .kind = member->kind};
    if (member->same_as) {
        int32_t first = find(archive, ROOT, member->same_as);
        like.kind = LF_SPECIAL_FILE;
        if (first != NONE && archive->nodes.items[first].kind == LF_REGULAR_FILE)
            like = archive->nodes.items[first];
    }
    node *it = add_node(archive, member->path);
    if (it->kind != LF_DIRECTORY) {
        it->kind = like.kind;
        it->member = like.member;
    }
}

static lf_archive_status list_members(lf_archive *archive, size_t room, lf_error *cause)
{
    lf_pass *pass;
    lf_archive_status status = lf_pass_start(&archive->file, archive->packing, &pass, cause);
    if (status != LF_ARCHIVE_OK)
        return status;
    archive->members = lf_members_create(&archive->file, archive->packing);
    (void)lf_intern(&archive->names, key_of(archive, NONE, lf_span_of(".")));
    LF_PUSH(archive->nodes, (node){NONE, NONE, NONE, LF_DIRECTORY});
    lf_member member;
    while (!has_too_many_names(archive) &&
           (status = lf_pass_next(pass, &member, cause)) == LF_ARCHIVE_OK) {
        name_member(archive, &member);
        lf_members_add_from_pass(archive->members, pass, &member, room);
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
    status.size =
        it->kind == LF_REGULAR_FILE ? lf_members_size(archive->members, (size_t)it->member) : 0;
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

static bool read_member(const lf_file *file, size_t most, lf_buffer *bytes)
{
    cursor *at = (cursor *)cursor_of(file);
    lf_archive *archive = at->archive;
    size_t first = at->position, room = most - LF_MIN(most, bytes->size);
    at->position += (size_t)LF_MIN(file->status.size - first, room);
    if (at->position == first)
        return true;
    const size_t member = (size_t)archive->nodes.items[at->node].member;
    return lf_members_read(archive->members, member, first, at->position, bytes);
}

static void close_member(lf_file *file)
{
    free((cursor *)cursor_of(file));
    file->handle = 0;
}

static const lf_storage storage = {list_folder, get_status, open_member, read_member, close_member};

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
    return it;
}

static void open_root(lf_archive *archive)
{
    archive->at_root = (cursor){archive, ROOT, 0};
    archive->root = (lf_file){&storage, (intptr_t)&archive->at_root, status_of(archive, ROOT)};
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

void lf_archive_close(lf_archive *archive)
{
    if (!archive)
        return;
    lf_members_destroy(archive->members);
    lf_file_close(&archive->file);
    lf_interner_free(&archive->names);
    lf_buffer_free(&archive->key);
    free(archive->nodes.items);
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

lf_members *lf_archive_members(lf_archive *archive)
{
    return archive->members;
}

/* The index of the member at `path`, or NONE if that is no regular file. */
static int32_t member_at(lf_archive *archive, const char *path)
{
    int32_t at = find(archive, ROOT, path);
    return at != NONE && archive->nodes.items[at].kind == LF_REGULAR_FILE
               ? archive->nodes.items[at].member
               : NONE;
}

bool lf_archive_holds(lf_archive *archive, const char *path, size_t most)
{
    int32_t member = member_at(archive, path);
    return member == NONE || lf_members_holds(archive->members, (size_t)member, most);
}

void lf_archive_want(lf_archive *archive, const char *path, size_t most, int taker)
{
    int32_t member = member_at(archive, path);
    if (member != NONE)
        lf_members_want(archive->members, (size_t)member, most, taker);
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
    for (size_t i = 0; i < lf_members_count(archive->members); i++) {
        const uint64_t size = lf_members_size(archive->members, i);
        LF_PACK(message, size);
    }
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
    archive->members = lf_members_create(&archive->file, archive->packing);
    while (message.size) {
        uint64_t size;
        LF_UNPACK(&message, size);
        lf_members_add(archive->members, size);
    }
    open_root(archive);
    return archive;
}
