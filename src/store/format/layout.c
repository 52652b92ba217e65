#include "store/format/layout.h"

#include "base/memory.h"
#include "base/text.h"
#include "store/format/deflate.h"

#include <stdio.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "checksums are of little-endian cells");

uint32_t lf_checksum(lf_type type, const void *cells, size_t count)
{
    if (type != LF_TEXT)
        return lf_extend_crc(0, cells, count * lf_type_size(type));
    /* Texts are short and a CRC is fast only on long input, so they are gathered in a buffer. */
    char gathered[4096] = {0};
    size_t used = 0;
    uint32_t crc = 0;
    const char *const *texts = cells;
    for (size_t i = 0; i < count; i++) {
        size_t size = strlen(texts[i]) + 1;
        if (used + size > sizeof gathered) {
            crc = lf_extend_crc(crc, gathered, used);
            used = 0;
        }
        if (size > sizeof gathered) {
            crc = lf_extend_crc(crc, texts[i], size);
        } else {
            memcpy(gathered + used, texts[i], size);
            used += size;
        }
    }
    return lf_extend_crc(crc, gathered, used);
}

void lf_add_checksums(uint32_t *checksums, lf_type type, const void *cells, size_t first,
                      size_t count, size_t rows)
{
    size_t size = lf_type_size(type);
    for (size_t row = first, end; row < first + count; row = end) {
        size_t block = row / LF_BLOCK_ROWS, block_end = LF_MIN((block + 1) * LF_BLOCK_ROWS, rows);
        end = LF_MIN(block_end, first + count);
        uint32_t crc = lf_checksum(type, (const char *)cells + (row - first) * size, end - row);
        if (end < block_end)
            crc = (uint32_t)crc32_combine(crc, 0, (z_off_t)((block_end - end) * size));
        checksums[block] ^= crc;
    }
}

static hid_t checked(hid_t type, bool ok)
{
    if (!ok)
        lf_release(type);
    return ok ? type : H5I_INVALID_HID;
}

static hid_t enum_type(const lf_enum *set, int format)
{
    hid_t type = H5Tenum_create(H5T_NATIVE_INT8);
    bool ok = type >= 0;
    for (int i = 0; ok && i < lf_enum_count_in(set, format); i++)
        ok = H5Tenum_insert(type, set->members[i], &(int8_t){(int8_t)i}) >= 0;
    return checked(type, ok);
}

hid_t lf_memory_type_in(const lf_column *column, int format)
{
    switch (column->type) {
    case LF_ENUM:
        return enum_type(lf_enum_named(column->detail), format);
    case LF_FLAG:
        return H5Tcopy(H5T_NATIVE_INT8);
    case LF_INT:
    case LF_ROW:
        return H5Tcopy(H5T_NATIVE_INT32);
    case LF_LONG:
        return H5Tcopy(H5T_NATIVE_INT64);
    case LF_FLOAT:
        return H5Tcopy(H5T_NATIVE_FLOAT);
    case LF_DOUBLE:
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    case LF_TEXT:
        break;
    }
    hid_t type = H5Tcopy(H5T_C_S1);
    return checked(type, type >= 0 && H5Tset_size(type, H5T_VARIABLE) >= 0 &&
                             H5Tset_cset(type, H5T_CSET_UTF8) >= 0);
}

htri_t lf_is_keyed_column(hid_t group, const char *name)
{
    H5L_info_t link;
    if (H5Lget_info(group, name, &link, H5P_DEFAULT) < 0)
        return -1;
    return link.type == H5L_TYPE_HARD
               ? H5Aexists_by_name(group, name, LF_FIRST_CHECKSUM, H5P_DEFAULT)
               : 0;
}

const char *lf_digest_name(const lf_schema *schema)
{
    return schema->name + strlen("digest_");
}

typedef struct {
    char *text;
    size_t size;
} cause;

static herr_t note_cause(unsigned depth, const H5E_error2_t *entry, void *context)
{
    const cause *into = context;
    if (depth || !entry->desc)
        return 0;
    /* For a failed system call, HDF5 lists all its arguments. Only the error message is kept. */
    static const char lead[] = "error message = '";
    const char *message = strstr(entry->desc, lead);
    message = message ? message + sizeof lead - 1 : entry->desc;
    int length = (int)strcspn(message, message == entry->desc ? "\n" : "'");
    (void)snprintf(into->text, into->size, "%.*s", length, message);
    return 0;
}

void lf_hdf5_cause(char *text, size_t size)
{
    *text = '\0';
    if (H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_cause, &(cause){text, size}) < 0 || !*text)
        (void)snprintf(text, size, "unknown cause");
}

void lf_release(hid_t object)
{
    if (object >= 0)
        (void)H5Idec_ref(object);
}
