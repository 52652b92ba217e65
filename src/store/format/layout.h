/* Private to src/store: what the writer and the reader must agree on. */
#ifndef LF_STORE_FORMAT_LAYOUT_H
#define LF_STORE_FORMAT_LAYOUT_H

#include "model/schema.h"

#include <hdf5.h>

/* A column is checked in blocks of this many rows. Each block has a CRC-32 in /checksums/crc32. The
 * dataset's attribute LF_FIRST_CHECKSUM gives the row of its first CRC, or -1 if it is
 * unwritten. */
enum { LF_BLOCK_ROWS = 16384 };
#define LF_CHECKSUMS "/checksums/crc32"
#define LF_FIRST_CHECKSUM "first_checksum"

static inline size_t lf_block_count(size_t rows)
{
    return (rows + LF_BLOCK_ROWS - 1) / LF_BLOCK_ROWS;
}

/* A compressed column has a chunk for each block. */
static inline size_t lf_chunk_rows(size_t rows)
{
    return rows < LF_BLOCK_ROWS ? rows : LF_BLOCK_ROWS;
}

/* The CRC-32 of cells as they are in memory. A text is taken with its terminator. */
uint32_t lf_checksum(lf_type type, const void *cells, size_t count);

/* XORs into `checksums` what rows [first, first + count) of a column of `rows` rows contribute.
 * A CRC is linear, so ranks that share a block XOR their parts and get the CRC of the whole. */
void lf_add_checksums(uint32_t *checksums, lf_type type, const void *cells, size_t first,
                      size_t count, size_t rows);

/* A new HDF5 type for a column's cells in memory, or a negative number. An enum has the members
 * of that format. */
hid_t lf_memory_type_in(const lf_column *column, int format);

static inline hid_t lf_memory_type(const lf_column *column)
{
    return lf_memory_type_in(column, LF_FORMAT_VERSION);
}

/* Whether a member of /runs/labels or /runs/facts is loopfold's, rather than something that a user
 * has put there. Negative on failure. */
htri_t lf_is_keyed_column(hid_t group, const char *name);

/* "hotspots" for the schema digest_hotspots. */
const char *lf_digest_name(const lf_schema *schema);

/* The innermost cause on HDF5's error stack. Call it before any other HDF5 function. */
void lf_hdf5_cause(char *text, size_t size);

/* Closes an object of any kind that was only read. A negative number is accepted. */
void lf_release(hid_t object);

#endif
