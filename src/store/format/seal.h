/* The seal of a small store: some bytes after the end of its HDF5 data, where HDF5 does not look.
 * They say where each column lies, and end with a hash of all that comes before.
 *
 * HDF5 takes 50 ms to open every object of a store, however small, which is far longer than its
 * reports take to parse. While the hash holds, nobody has added or moved anything, so a merge reads
 * the columns where they lie. Without a seal it gets the same through HDF5. */
#ifndef LF_STORE_FORMAT_SEAL_H
#define LF_STORE_FORMAT_SEAL_H

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    uint64_t rows;
    int64_t first_checksum;
    uint64_t offset; /* in the file, unless it is unwritten or compressed */
} lf_extent;

typedef struct {
    const char *path;
    lf_extent extent;
} lf_sealed_column;

/* Zero one to start. */
typedef struct {
    LF_VECTOR(lf_sealed_column) columns; /* sorted by path, once it is written or read */
    bool is_compressed;
    char *bytes; /* that were read, and hold the paths */
} lf_seal;

/* Appends the seal to a closed store, unless that is large. False, with errno, on failure. */
bool lf_seal_write(lf_seal *seal, const char *path);
/* False if the file has no seal of the present format, or, unless it `is_trusted`, has changed.
 * Never calls lf_fatal. */
bool lf_seal_read(lf_seal *seal, int file, uint64_t file_size, bool is_trusted);
void lf_seal_free(lf_seal *seal);

/* The number of the first column whose path is not before this one. */
size_t lf_seal_search(const lf_seal *seal, const char *path);
/* NULL if there is no such column. */
const lf_extent *lf_seal_find(const lf_seal *seal, const char *path);

#endif
