#include "input/archive/pass.h"

#ifdef LF_HAVE_LIBARCHIVE

#include "base/memory.h"
#include "base/words.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_BYTES = 64 * 1024 };

/* A compressed tar is read in two layers. libarchive alone stops at the tar's end, before the last
 * checksum, and does not test that of gzip at all. */
struct lf_pass {
    struct archive *members;
    struct archive *stream; /* undoes any compression but gzip; or NULL */
    gzFile gzip;            /* or NULL */
    lf_packing packing;
    locale_t utf8;  /* or 0 */
    lf_buffer path; /* of a zip's member */
    uint64_t most, declared, unpacked, member_size;
    la_ssize_t waiting; /* bytes in `block` that were unpacked to recognise the tar */
    char block[BLOCK_BYTES];
};

static struct archive *new_reader(void)
{
    struct archive *reader = archive_read_new();
    if (!reader)
        lf_fatal("out of memory (in libarchive)");
    return reader;
}

/* The next block of the tar, which is short only at its end. Negative after a failure. */
static la_ssize_t unpack(lf_pass *pass)
{
    la_ssize_t size = pass->stream ? archive_read_data(pass->stream, pass->block, BLOCK_BYTES)
                                   : gzread(pass->gzip, pass->block, BLOCK_BYTES);
    int status = Z_OK;
    if (pass->gzip)
        (void)gzerror(pass->gzip, &status);
    pass->unpacked += (uint64_t)LF_MAX(size, 0);
    return status != Z_OK || pass->unpacked > pass->most ? -1 : size;
}

/* Decompresses the rest, which tests its checksums. */
static bool unpacks_to_end(lf_pass *pass)
{
    la_ssize_t size = 1;
    while (size > 0)
        size = unpack(pass);
    return size == 0;
}

static la_ssize_t supply(struct archive *members, void *context, const void **block)
{
    lf_pass *pass = context;
    la_ssize_t size = pass->waiting ? pass->waiting : unpack(pass);
    pass->waiting = 0;
    *block = pass->block;
    if (size < 0)
        archive_set_error(members, EILSEQ, "it cannot be decompressed");
    return size;
}

static const uint64_t max_expansion = (uint64_t)LF_MAX_EXPANSION_TIB << 40;

static uint64_t allowed_expansion(uint64_t size)
{
    uint64_t by_ratio = LF_MAX_EXPANSION_RATIO * LF_MIN(size, max_expansion);
    return LF_MIN(((uint64_t)LF_FREE_EXPANSION_GIB << 30) + by_ratio, max_expansion);
}

/* Whether zstd failed for want of a window above the 128 MiB that libarchive allows. Only the text
 * of the error shows that. */
static bool needs_larger_window(const lf_pass *pass)
{
    const char *words = pass->stream ? archive_error_string(pass->stream) : NULL;
    return words && strstr(words, "requires too much memory");
}

static lf_archive_status failed(const lf_pass *pass, lf_error *cause)
{
    int number = pass->stream ? archive_errno(pass->stream) : 0;
    number = number ? number : archive_errno(pass->members);
    if (LF_MAX(pass->declared, pass->unpacked) > pass->most)
        lf_error_set(cause, LF_EXIT_FAILED,
                     "the archive expands by more than the limit of %d GiB plus %d times its size, "
                     "or of %d TiB; if you trust it, unpack it",
                     LF_FREE_EXPANSION_GIB, LF_MAX_EXPANSION_RATIO, LF_MAX_EXPANSION_TIB);
    else if (needs_larger_window(pass))
        lf_error_set(cause, LF_EXIT_FAILED,
                     "it was compressed with zstd --long above 27, which libarchive cannot undo; "
                     "repack it without --long, or unpack it");
    else if (number == ENOMEM || number == EIO || number == ESTALE)
        lf_error_set(cause, LF_EXIT_FAILED, "cannot read the archive: %s", strerror(number));
    else
        lf_error_set(cause, LF_EXIT_FAILED, "the archive is cut off or damaged");
    return LF_ARCHIVE_FAILED;
}

/* Enables a format, or a compression other than gzip, in a reader. False if it is not built in. */
static bool expect(struct archive *reader, lf_packing packing)
{
    static int (*const supports[])(struct archive *) = {
        /* A zip is read by its central directory. Only that has the sizes, and a zip that is cut
         * off lacks it. */
        [LF_PACKED_ZIP] = archive_read_support_format_zip_seekable,
        [LF_PACKED_7Z] = archive_read_support_format_7zip,
        [LF_PACKED_TAR] = archive_read_support_format_tar,
        [LF_PACKED_XZ] = archive_read_support_filter_xz,
        [LF_PACKED_LZMA] = archive_read_support_filter_lzma,
        [LF_PACKED_LZIP] = archive_read_support_filter_lzip,
        [LF_PACKED_BZIP2] = archive_read_support_filter_bzip2,
        [LF_PACKED_ZSTD] = archive_read_support_filter_zstd,
        [LF_PACKED_LZ4] = archive_read_support_filter_lz4,
        [LF_PACKED_COMPRESS] = archive_read_support_filter_compress};
    /* For a compression that it was built without, libarchive warns that it would run a program. */
    return supports[packing](reader) == ARCHIVE_OK;
}

/* These two return the size of the first block, as `unpack` does. */
static la_ssize_t start_gzip(lf_pass *pass, int descriptor)
{
    int own = dup(descriptor);
    pass->gzip = own < 0 ? NULL : gzdopen(own, "rb");
    if (!pass->gzip)
        lf_fatal("cannot start zlib: %s", strerror(errno));
    return gzbuffer(pass->gzip, BLOCK_BYTES) == 0 ? unpack(pass) : -1;
}

static la_ssize_t start_stream(lf_pass *pass, int descriptor)
{
    struct archive_entry *entry;
    if (archive_read_support_format_raw(pass->stream) != ARCHIVE_OK ||
        archive_read_support_format_empty(pass->stream) != ARCHIVE_OK ||
        archive_read_open_fd(pass->stream, descriptor, BLOCK_BYTES) != ARCHIVE_OK ||
        archive_filter_code(pass->stream, 0) == ARCHIVE_FILTER_NONE)
        return -1;
    int status = archive_read_next_header(pass->stream, &entry);
    return status == ARCHIVE_OK ? unpack(pass) : status == ARCHIVE_EOF ? 0 : -1;
}

static lf_archive_status open_members(lf_pass *pass, int descriptor, lf_error *cause)
{
    bool is_compressed = lf_is_compression(pass->packing);
    if (!expect(pass->members, is_compressed ? LF_PACKED_TAR : pass->packing) ||
        lseek(descriptor, 0, SEEK_SET) != 0)
        return failed(pass, cause);
    if (!is_compressed)
        return archive_read_open_fd(pass->members, descriptor, BLOCK_BYTES) == ARCHIVE_OK
                   ? LF_ARCHIVE_OK
                   : failed(pass, cause);
    pass->stream = pass->packing == LF_PACKED_GZIP ? NULL : new_reader();
    if (pass->stream && !expect(pass->stream, pass->packing)) {
        lf_error_set(cause, LF_EXIT_FAILED,
                     "this libarchive cannot undo its compression; unpack it");
        return LF_ARCHIVE_FAILED;
    }
    pass->waiting = pass->stream ? start_stream(pass, descriptor) : start_gzip(pass, descriptor);
    if (pass->waiting < 0)
        return failed(pass, cause);
    if (lf_packing_of("", (lf_span){pass->block, (size_t)pass->waiting}) != LF_PACKED_TAR)
        return LF_ARCHIVE_NONE;
    return archive_read_open(pass->members, pass, NULL, supply, NULL) == ARCHIVE_OK
               ? LF_ARCHIVE_OK
               : failed(pass, cause);
}

static lf_pass *new_pass(const lf_file *file, lf_packing packing)
{
    lf_pass *pass = lf_zalloc(1, sizeof *pass);
    pass->members = new_reader();
    pass->packing = packing;
    pass->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    pass->most = file->status.size + allowed_expansion(file->status.size);
    return pass;
}

lf_archive_status lf_pass_start(const lf_file *file, lf_packing packing, lf_pass **pass,
                                lf_error *cause)
{
    lf_pass *it = new_pass(file, packing);
    lf_archive_status status = open_members(it, (int)file->handle, cause);
    if (status == LF_ARCHIVE_OK)
        *pass = it;
    else
        lf_pass_end(it);
    return status;
}

/* Damage can garble the start and show only at a checksum much later. So the whole file is
 * decompressed before it is said to hold no tar. */
lf_archive_status lf_pass_explain_no_tar(const lf_file *file, lf_packing packing, lf_error *cause)
{
    lf_pass *pass = new_pass(file, packing);
    if (open_members(pass, (int)file->handle, cause) == LF_ARCHIVE_NONE && unpacks_to_end(pass))
        lf_error_set(cause, LF_EXIT_FAILED,
                     "what is compressed in it is no tar, or an empty one; unpack it");
    else
        (void)failed(pass, cause);
    lf_pass_end(pass);
    return LF_ARCHIVE_FAILED;
}

/* Whether the archive ended properly. libarchive takes a tar that is cut off between two members
 * for a whole one, so this checks that the closing block was there. */
static bool is_whole(lf_pass *pass)
{
    if (pass->packing == LF_PACKED_ZIP || pass->packing == LF_PACKED_7Z)
        return true;
    if (archive_filter_bytes(pass->members, 0) - archive_read_header_position(pass->members) <
        LF_TAR_BLOCK_BYTES)
        return false;
    return pass->packing == LF_PACKED_TAR || unpacks_to_end(pass);
}

/* Appends a text in code page 437 as UTF-8. False if this system cannot convert it. */
static bool add_cp437(lf_buffer *utf8, lf_span text)
{
    enum { MOST_BYTES_PER_LETTER = 3 };
    iconv_t converter = iconv_open("UTF-8", "CP437");
    if ((intptr_t)converter == -1)
        return false;
    size_t start = utf8->size, room = MOST_BYTES_PER_LETTER * text.size;
    char *from = (char *)text.data, *to = lf_buffer_extend(utf8, room);
    bool done = iconv(converter, &from, &text.size, &to, &room) != (size_t)-1;
    (void)iconv_close(converter);
    utf8->size = done ? utf8->size - room : start;
    return done;
}

/* Windows programs write a zip's names in code page 437, and some put backslashes between folders.
 * libarchive mends the backslashes only in a name that it can decode, so both are mended here. */
static void mend_zip_name(lf_pass *pass, lf_member *member)
{
    lf_span stored = lf_span_of(member->path);
    lf_buffer *path = &pass->path;
    path->size = 0;
    if (lf_is_utf8(stored) || !add_cp437(path, stored))
        lf_buffer_add(path, stored.data, stored.size);
    for (size_t i = 0; i < path->size; i++)
        if (path->data[i] == '\\')
            path->data[i] = '/';
    member->path = lf_buffer_text(path);
    if (lf_ends_with(member->path, "/"))
        member->kind = LF_DIRECTORY;
}

static lf_archive_status next_member(lf_pass *pass, lf_member *member, lf_error *cause)
{
    struct archive_entry *entry;
    int status = archive_read_next_header(pass->members, &entry);
    if (status == ARCHIVE_EOF)
        return is_whole(pass) ? LF_ARCHIVE_NONE : failed(pass, cause);
    if (archive_read_has_encrypted_entries(pass->members) > 0) {
        lf_error_set(cause, LF_EXIT_FAILED, "the archive is encrypted");
        return LF_ARCHIVE_FAILED;
    }
    /* ARCHIVE_WARN only means that a name or an attribute could not be converted. */
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        return failed(pass, cause);
    *member = (lf_member){.path = archive_entry_pathname(entry),
                          .same_as = archive_entry_hardlink(entry),
                          .kind = archive_entry_filetype(entry) == AE_IFREG   ? LF_REGULAR_FILE
                                  : archive_entry_filetype(entry) == AE_IFDIR ? LF_DIRECTORY
                                                                              : LF_SPECIAL_FILE,
                          .size = (uint64_t)archive_entry_size(entry)};
    if (!member->path) {
        lf_error_set(cause, LF_EXIT_FAILED, "a name in the archive cannot be decoded");
        return LF_ARCHIVE_FAILED;
    }
    if (pass->packing == LF_PACKED_ZIP)
        mend_zip_name(pass, member);
    pass->member_size = member->size;
    pass->declared += LF_MIN(member->size, pass->most + 1);
    return pass->declared > pass->most ? failed(pass, cause) : LF_ARCHIVE_OK;
}

/* libarchive converts names to the locale's encoding, and in the C locale it would fail on an
 * accent. So a UTF-8 locale is in use during the call. */
lf_archive_status lf_pass_next(lf_pass *pass, lf_member *member, lf_error *cause)
{
    locale_t before = uselocale(pass->utf8);
    lf_archive_status status = next_member(pass, member, cause);
    (void)uselocale(before);
    return status;
}

bool lf_pass_read(lf_pass *pass, size_t size, lf_buffer *bytes)
{
    char beyond;
    if (size &&
        archive_read_data(pass->members, lf_buffer_extend(bytes, size), size) != (la_ssize_t)size)
        return false;
    return size < pass->member_size || archive_read_data(pass->members, &beyond, 1) == 0;
}

void lf_pass_end(lf_pass *pass)
{
    (void)archive_read_free(pass->members);
    (void)archive_read_free(pass->stream);
    if (pass->gzip)
        (void)gzclose(pass->gzip);
    if (pass->utf8)
        freelocale(pass->utf8);
    lf_buffer_free(&pass->path);
    free(pass);
}

#else

static lf_archive_status unable(lf_error *cause)
{
    lf_error_set(cause, LF_EXIT_FAILED,
                 "it is an archive, and this loopfold was built without libarchive; unpack it");
    return LF_ARCHIVE_FAILED;
}

lf_archive_status lf_pass_start(const lf_file *file, lf_packing packing, lf_pass **pass,
                                lf_error *cause)
{
    (void)file, (void)packing, (void)pass;
    return unable(cause);
}

lf_archive_status lf_pass_explain_no_tar(const lf_file *file, lf_packing packing, lf_error *cause)
{
    (void)file, (void)packing;
    return unable(cause);
}

lf_archive_status lf_pass_next(lf_pass *pass, lf_member *member, lf_error *cause)
{
    (void)pass, (void)member;
    return unable(cause);
}

bool lf_pass_read(lf_pass *pass, size_t size, lf_buffer *bytes)
{
    (void)pass, (void)size, (void)bytes;
    return false;
}

void lf_pass_end(lf_pass *pass)
{
    (void)pass;
}

#endif
