/* Private to the reader: an open store, and its columns. Nothing here calls lf_fatal, as the public
 * library is built on it. */
#ifndef LF_STORE_READ_READING_H
#define LF_STORE_READ_READING_H

#include "store/format/layout.h"
#include "store/read/heap.h"
#include "store/read/store.h"

enum { LF_CACHED_BLOCKS = 16 };

/* A column: a dataset, or a member of a compound one. */
typedef struct lf_cell_source {
    struct lf_cell_source *next;
    char path[128];
    lf_column column;
    size_t rows, row_limit; /* the limit is for row numbers and enum values */
    hid_t dataset, type;
    int64_t first_checksum; /* -1 if it is unwritten, or newer than the store */
    size_t stride, offset;  /* of a text's references, in the file */
    bool has_own_chunks;    /* it is compressed as format/deflate.h describes */
    const char **texts;
    int32_t *block_starts; /* by block: its first value + 1, or 0 until lf_store_find reads it */
    struct {
        void *cells;
        size_t block; /* the block's number + 1, or 0 if the slot is empty */
    } cache[LF_CACHED_BLOCKS];
} lf_cell_source;

struct lf_store {
    char *path;
    hid_t file;
    int format;
    lf_heap heap;
    bool plain_layout; /* 8-byte addresses and no user block, as heap.h needs */
    uint32_t *checksums;
    size_t checksum_count;
    size_t rows[LF_TABLE_COUNT]; /* in the order of lf_schemas */
    lf_cell_source *columns[LF_TABLE_COUNT][LF_MAX_COLUMNS];
    lf_cell_source *sources;
    struct lf_owned *owned;
};

/* lf_quiet_begin turns off HDF5's printing of errors. lf_quiet_end restores this saved setting, as
 * the program that uses the library may want them printed. */
typedef struct {
    H5E_auto2_t function;
    void *data;
} lf_quiet;
lf_quiet lf_quiet_begin(void);
void lf_quiet_end(lf_quiet before);

/* These three set the error and return false. */
bool lf_damaged(const lf_store *store, lf_error *error, const char *format, ...) LF_PRINTF(3, 4);
/* Reports that an HDF5 call on `object` has just failed. */
bool lf_unreadable(const lf_store *store, const char *object, lf_error *error);
bool lf_no_memory(const lf_store *store, lf_error *error);

/* Zeroed memory that is freed with the store; or NULL. */
void *lf_store_own(lf_store *store, size_t count, size_t size);
void lf_free_owned(lf_store *store);

/* Opens a one-dimensional dataset; negative on failure. */
hid_t lf_open_dataset(const lf_store *store, const char *path, size_t *rows, lf_error *error);
bool lf_read_integer(hid_t object, const char *attribute, int64_t *value);

/* Each returns NULL on failure. The store closes what they open. */
lf_cell_source *lf_open_column(lf_store *store, const lf_schema *schema, int column,
                               lf_error *error);
lf_cell_source *lf_open_source(lf_store *store, const char *path, const lf_column *column,
                               size_t rows, lf_error *error);
lf_cell_source *lf_open_member(lf_store *store, const lf_schema *digest, int column,
                               lf_error *error);
void lf_close_sources(lf_store *store);

bool lf_read_source(lf_store *store, lf_cell_source *source, size_t first, size_t count,
                    void *cells, lf_error *error);
/* Whether a dataset is compressed just as loopfold does it. */
bool lf_has_own_chunks(hid_t dataset, size_t rows);
/* Reads whole blocks of such a column without HDF5's filter. If it fails, H5Dread may still
 * succeed. */
bool lf_read_chunks(const lf_cell_source *source, size_t first, size_t count, char *cells);
/* h5repack allocates space for an unwritten column. Checks that all its values are still
 * missing. */
bool lf_check_unwritten(const lf_store *store, const lf_cell_source *source, void *cells,
                        size_t room, lf_error *error);
/* Sets source->texts, not yet checked against the checksums. */
bool lf_load_texts(lf_store *store, lf_cell_source *source, lf_error *error);

#endif
