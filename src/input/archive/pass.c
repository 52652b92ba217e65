#include "input/archive/pass.h"

#ifdef LF_HAVE_LIBARCHIVE

#include "base/memory.h"
#include "base/words.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_BYTES = 64 * 1024 };

/* A compressed tar is read in two layers. libarchive alone stops at the tar's end, before the last
 * checksum, and does not test that of gzip at all. */
struct lf_pass {
    struct archive *members;
    struct archive *stream; /* undoes xz, bzip2 or zstd; or NULL */
    gzFile gzip;            /* or NULL */
    lf_packing packing;
    locale_t utf8; /* or 0 */
    uint64_t most, declared, unpacked, member_size;
    la_ssize_t waiting; /* in `block`, from the look at the start */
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

static lf_archive_status failed(const lf_pass *pass, lf_error *cause)
{
    int number = pass->stream ? archive_errno(pass->stream) : 0;
    number = number ? number : archive_errno(pass->members);
    if (LF_MAX(pass->declared, pass->unpacked) > pass->most)
        lf_error_set(cause, LF_EXIT_FAILED,
                     "the archive expands by more than the limit of %d GiB plus %d times its size, "
                     "or of %d TiB; if you trust it, unpack it",
                     LF_FREE_EXPANSION_GIB, LF_MAX_EXPANSION_RATIO, LF_MAX_EXPANSION_TIB);
    else if (number == ENOMEM || number == EIO || number == ESTALE)
        lf_error_set(cause, LF_EXIT_FAILED, "cannot read the archive: %s", strerror(number));
    else
        lf_error_set(cause, LF_EXIT_FAILED, "the archive is cut off or damaged");
    return LF_ARCHIVE_FAILED;
}

/* A filter that libarchive was built without would run a program, so only those that it has count.
 * Enabling one is how to find out. */
static void support_filters(struct archive *stream)
{
    int (*const filters[])(struct archive *) = {archive_read_support_filter_xz,
                                                archive_read_support_filter_bzip2,
                                                archive_read_support_filter_zstd};
    for (size_t i = 0; i < LF_COUNT(filters); i++) {
        struct archive *trial = new_reader();
        if (filters[i](trial) == ARCHIVE_OK)
            (void)filters[i](stream);
        (void)archive_read_free(trial);
    }
}

static bool open_compression(lf_pass *pass, int descriptor)
{
    if (pass->packing == LF_PACKED_TAR_GZIP) {
        int own = dup(descriptor);
        pass->gzip = own < 0 ? NULL : gzdopen(own, "rb");
        if (!pass->gzip)
            lf_fatal("cannot start zlib: %s", strerror(errno));
        return gzbuffer(pass->gzip, BLOCK_BYTES) == 0;
    }
    struct archive_entry *entry;
    pass->stream = new_reader();
    support_filters(pass->stream);
    return archive_read_support_format_raw(pass->stream) == ARCHIVE_OK &&
           archive_read_open_fd(pass->stream, descriptor, BLOCK_BYTES) == ARCHIVE_OK &&
           archive_read_next_header(pass->stream, &entry) == ARCHIVE_OK;
}

static lf_archive_status open_members(lf_pass *pass, int descriptor, lf_error *cause)
{
    /* A zip is read by its central directory, which alone has the sizes, and which a cut one lacks.
     */
    int status = pass->packing == LF_PACKED_ZIP
                     ? archive_read_support_format_zip_seekable(pass->members)
                     : archive_read_support_format_tar(pass->members);
    if (status != ARCHIVE_OK || lseek(descriptor, 0, SEEK_SET) != 0)
        return failed(pass, cause);
    if (pass->packing <= LF_PACKED_TAR)
        return archive_read_open_fd(pass->members, descriptor, BLOCK_BYTES) == ARCHIVE_OK
                   ? LF_ARCHIVE_OK
                   : failed(pass, cause);
    pass->waiting = open_compression(pass, descriptor) ? unpack(pass) : -1;
    if (pass->waiting < 0)
        return failed(pass, cause);
    if (pass->stream && archive_filter_code(pass->stream, 0) == ARCHIVE_FILTER_NONE) {
        lf_error_set(cause, LF_EXIT_FAILED, "this libarchive cannot undo its compression");
        return LF_ARCHIVE_FAILED;
    }
    if (lf_packing_of("", (lf_span){pass->block, (size_t)pass->waiting}) != LF_PACKED_TAR)
        return LF_ARCHIVE_NONE;
    return archive_read_open(pass->members, pass, NULL, supply, NULL) == ARCHIVE_OK
               ? LF_ARCHIVE_OK
               : failed(pass, cause);
}

lf_archive_status lf_pass_start(const lf_file *file, lf_packing packing, lf_pass **pass,
                                lf_error *cause)
{
    lf_pass *it = lf_zalloc(1, sizeof *it);
    it->members = new_reader();
    it->packing = packing;
    it->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    it->most = file->status.size + allowed_expansion(file->status.size);
    lf_archive_status status = open_members(it, (int)file->handle, cause);
    if (status == LF_ARCHIVE_OK)
        *pass = it;
    else
        lf_pass_end(it);
    return status;
}

/* libarchive takes a tar that stops between two members for a whole one. */
static bool is_whole(lf_pass *pass)
{
    if (pass->packing == LF_PACKED_ZIP)
        return true;
    if (archive_filter_bytes(pass->members, 0) - archive_read_header_position(pass->members) <
        LF_TAR_BLOCK_BYTES)
        return false;
    la_ssize_t size = pass->packing != LF_PACKED_TAR;
    while (size > 0)
        size = unpack(pass);
    return size == 0;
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
    /* A warning is of a name or an attribute that could not be converted. */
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
    pass->member_size = member->size;
    pass->declared += LF_MIN(member->size, pass->most + 1);
    return pass->declared > pass->most ? failed(pass, cause) : LF_ARCHIVE_OK;
}

/* libarchive converts names to the locale's encoding, and in ours would give up at an accent. */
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
