#include "input/archive/packing.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/words.h"

#include <strings.h>

#define ZLIB_CONST
#include <zlib.h>

static bool has_at(lf_span start, size_t offset, lf_span bytes)
{
    return start.size >= offset + bytes.size &&
           memcmp(start.data + offset, bytes.data, bytes.size) == 0;
}

/* The oldest tars and the label of a volume have no magic word, and are known by their checksum. It
 * is the sum of the header's bytes, with spaces in its own place. */
static bool has_tar_checksum(lf_span start)
{
    enum { OFFSET = 148, SIZE = 8, OCTAL = 8 };
    if (start.size < LF_TAR_BLOCK_BYTES)
        return false;
    unsigned long sum = 0;
    for (size_t i = 0; i < LF_TAR_BLOCK_BYTES; i++)
        sum += i >= OFFSET && i < OFFSET + SIZE ? ' ' : (unsigned char)start.data[i];
    char stated[SIZE + 1] = {0};
    memcpy(stated, start.data + OFFSET, SIZE);
    return strtoul(stated, NULL, OCTAL) == sum;
}

/* A tar header always has a NUL before its magic word. Requiring one rules out a text that happens
 * to have "ustar" at that offset. */
static bool is_tar(lf_span start)
{
    enum { MAGIC_OFFSET = 257 };
    return start.size > MAGIC_OFFSET && memchr(start.data, '\0', MAGIC_OFFSET) &&
           (has_at(start, MAGIC_OFFSET, lf_span_of("ustar")) || has_tar_checksum(start));
}

/* `tar -M` starts a later volume with the rest of a member. */
static bool is_later_tar_volume(lf_span start)
{
    enum { TYPE_OFFSET = 156 };
    return is_tar(start) && start.data[TYPE_OFFSET] == 'M';
}

static bool is_gzipped_tar(lf_span start)
{
    enum { GZIP_HEADER = 16 };
    char block[LF_TAR_BLOCK_BYTES];
    z_stream stream = {.next_in = (const Bytef *)start.data,
                       .avail_in = (uInt)LF_MIN(start.size, (size_t)LF_PACKING_BYTES),
                       .next_out = (Bytef *)block,
                       .avail_out = sizeof block};
    if (inflateInit2(&stream, GZIP_HEADER + MAX_WBITS) != Z_OK)
        lf_fatal("out of memory (in zlib)");
    /* Damage is ignored here. It is reported when the file is read. */
    (void)inflate(&stream, Z_NO_FLUSH);
    (void)inflateEnd(&stream);
    return is_tar((lf_span){block, sizeof block - stream.avail_out});
}

static bool is_bzip2(lf_span start)
{
    enum { BLOCK_OFFSET = 4 };
    return has_at(start, BLOCK_OFFSET, lf_span_of("1AY&SY"));
}

/* One way to recognise a packing. A row with neither `signature` nor `confirms` goes by the file's
 * ending alone. */
typedef struct {
    lf_packing packing;
    bool needs_name;           /* other files start like this too: check the name */
    lf_span signature;         /* the first bytes */
    bool (*confirms)(lf_span); /* a further test of the start; or NULL */
    const char *endings;       /* those that mark an archive, separated by spaces */
    const char *outer_endings; /* those that do so only after one of `endings`, as .gz after .tar */
    const char *why_unreadable;
} format;

#define STARTS(bytes) .signature.data = (bytes), .signature.size = sizeof(bytes) - 1
#define UNREADABLE(why) .packing = LF_PACKED_UNREADABLE, .why_unreadable = why
#define FOREIGN(what) UNREADABLE("it is " what ", which loopfold does not read; unpack it")

/* The first row that fits a file decides its packing. */
static const format formats[] = {
    {FOREIGN("one volume of a tar in several"), .confirms = is_later_tar_volume},
    {LF_PACKED_TAR, .confirms = is_tar, .endings = ".tar .pax"},
    {LF_PACKED_ZIP, STARTS("PK\x03\x04"), .endings = ".zip .zipx"},
    /* A zip that was to be split has one of these marks, even if one piece was enough. */
    {LF_PACKED_ZIP, STARTS("PK\x07\x08PK\x03\x04")},
    {LF_PACKED_ZIP, STARTS("PK00PK\x03\x04")},
    {LF_PACKED_7Z, STARTS("7z\xbc\xaf\x27\x1c"), .endings = ".7z"},
    {LF_PACKED_GZIP, STARTS("\x1f\x8b"), .confirms = is_gzipped_tar},
    {LF_PACKED_GZIP, STARTS("\x1f\x8b"), .needs_name = true, .endings = ".tgz",
     .outer_endings = ".gz"},
    {LF_PACKED_XZ, STARTS("\3757zXZ"), .endings = ".txz", .outer_endings = ".xz"},
    {LF_PACKED_LZMA, STARTS("\x5d\0\0"), .needs_name = true, .endings = ".tlz",
     .outer_endings = ".lzma"},
    {LF_PACKED_LZIP, STARTS("LZIP\x01"), .outer_endings = ".lz"},
    {LF_PACKED_BZIP2, STARTS("BZh"), .confirms = is_bzip2, .endings = ".tbz2 .tbz .tz2",
     .outer_endings = ".bz2 .bz"},
    {LF_PACKED_ZSTD, STARTS("\x28\xb5\x2f\xfd"), .endings = ".tzst", .outer_endings = ".zst .zstd"},
    /* pzstd starts with a frame that others skip. */
    {LF_PACKED_ZSTD, STARTS("\x50\x2a\x4d\x18")},
    {LF_PACKED_LZ4, STARTS("\x04\x22\x4d\x18"), .endings = ".tlz4", .outer_endings = ".lz4"},
    {LF_PACKED_LZ4, STARTS("\x02\x21\x4c\x18")},
    {LF_PACKED_COMPRESS, STARTS("\x1f\x9d"), .needs_name = true, .endings = ".taz",
     .outer_endings = ".Z"},
    {FOREIGN("a RAR archive"), STARTS("Rar!\x1a\x07"), .endings = ".rar"},
    {FOREIGN("a cabinet archive"), STARTS("MSCF\0\0\0\0"), .endings = ".cab"},
    {FOREIGN("a cpio archive"), .endings = ".cpio"},
    {FOREIGN("an LHA archive"), .endings = ".lha .lzh"},
    {FOREIGN("an ARJ archive"), .endings = ".arj"},
    {FOREIGN("a xar archive"), .endings = ".xar"},
    {FOREIGN("a ZPAQ archive"), .endings = ".zpaq"},
    {FOREIGN("an archive compressed with lzop"), .endings = ".tzo", .outer_endings = ".lzo"},
    {FOREIGN("an archive compressed with lrzip"), .outer_endings = ".lrz"},
    {FOREIGN("an archive compressed with Brotli"), .outer_endings = ".br"},
    {UNREADABLE("the archive is encrypted"), .outer_endings = ".gpg .age .enc"},
    {UNREADABLE("the archive is empty"), STARTS("PK\x05\x06"), .needs_name = true},
    {UNREADABLE("it starts with zeros: it is an empty archive, or was never written"),
     STARTS("\0\0\0\0\0\0\0\0"), .needs_name = true}};

/* Takes one of `endings`, which may be NULL, off a name. A name that is only an ending keeps it. */
static bool take_ending(lf_span *name, const char *endings)
{
    if (!endings)
        return false;
    const char *dot = name->data + name->size;
    while (dot > name->data && *--dot != '.' && *dot != '/')
        continue;
    size_t stem = (size_t)(dot - name->data), size = name->size - stem;
    for (lf_span rest = lf_span_of(endings); stem && rest.size;) {
        lf_span ending = lf_take_until(&rest, ' ');
        if (ending.size == size && strncasecmp(ending.data, dot, size) == 0) {
            name->size = stem;
            return true;
        }
    }
    return false;
}

/* Takes the endings of a whole archive off a name, and returns the format that the last one names.
 * NULL, with the name as it was, if they are no archive's. */
static const format *take_endings(lf_span *name)
{
    const format *last = NULL;
    lf_span stem = *name;
    for (size_t size = SIZE_MAX; stem.size < size;) {
        size = stem.size;
        for (size_t i = 0; i < LF_COUNT(formats) && stem.size == size; i++) {
            if (take_ending(&stem, formats[i].endings)) {
                *name = stem;
                return last ? last : &formats[i];
            }
            if (take_ending(&stem, formats[i].outer_endings) && !last)
                last = &formats[i];
        }
    }
    return NULL;
}

/* Takes off a name the counter of `size` characters that `split` or 7-Zip gives a piece: digits, or
 * letters from aa or aaa on. Letters count only up to bz or abz, as more would match endings such
 * as .md and .asc. */
static bool take_counter(lf_span *name, size_t size)
{
    if (name->size <= size)
        return false;
    lf_span counter = lf_from(*name, name->size - size), digits = counter;
    const char *pair = counter.data + size - 2;
    bool is_number = lf_take_count(&digits) >= 0 && !digits.size;
    bool is_letters = (size == 2 || counter.data[0] == 'a') && (pair[0] == 'a' || pair[0] == 'b') &&
                      lf_is_letter(pair[1]);
    if (is_number || is_letters)
        name->size -= size;
    return is_number || is_letters;
}

static void take_separator(lf_span *name)
{
    (void)(lf_take_suffix(name, ".") || lf_take_suffix(name, "-") || lf_take_suffix(name, "_"));
}

/* Takes all the endings of a piece off a name: .z01, .7z.001, .tar.gz.part-aa. */
static bool take_piece_endings(lf_span *name)
{
    for (size_t size = 2; size <= 3; size++) {
        lf_span stem = *name;
        if (!take_counter(&stem, size))
            continue;
        bool is_of_zip = lf_is_digit(stem.data[stem.size]) && take_ending(&stem, ".z");
        if (!is_of_zip) {
            take_separator(&stem);
            if (lf_take_suffix(&stem, "part"))
                take_separator(&stem);
        }
        if (is_of_zip || take_endings(&stem)) {
            *name = stem;
            return true;
        }
    }
    return false;
}

lf_span lf_archive_stem(lf_span name)
{
    if (lf_contains(name, ".") && !take_endings(&name))
        (void)take_piece_endings(&name);
    return name;
}

bool lf_has_piece_name(const char *name)
{
    lf_span stem = lf_span_of(name);
    return !take_endings(&stem) && take_piece_endings(&stem);
}

static bool fits(const format *it, const char *name, lf_span start)
{
    lf_span stem = lf_span_of(name);
    if (!it->signature.size && !it->confirms)
        return take_endings(&stem) == it;
    return (!it->signature.size || has_at(start, 0, it->signature)) &&
           (!it->confirms || it->confirms(start)) && (!it->needs_name || lf_has_archive_name(name));
}

static bool is_workbook(const char *name)
{
    return lf_has_suffix(lf_span_of(name), ".xlsx") || lf_has_suffix(lf_span_of(name), ".ods");
}

static const format *format_of(const char *name, lf_span start)
{
    static const format none = {.packing = LF_NOT_PACKED};
    for (size_t i = 0; i < LF_COUNT(formats); i++)
        if (fits(&formats[i], name, start))
            return formats[i].packing == LF_PACKED_ZIP && is_workbook(name) ? &none : &formats[i];
    return &none;
}

lf_packing lf_packing_of(const char *name, lf_span start)
{
    return format_of(name, start)->packing;
}

const char *lf_why_unreadable(const char *name, lf_span start)
{
    return format_of(name, start)->why_unreadable;
}
