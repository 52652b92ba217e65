/* Reading a store. Needs no MPI_Init. Every cell that is read has passed its checksum, and every
 * row number and enum value is in range. Failures, out of memory included, are returned. */
#ifndef LF_STORE_READ_STORE_H
#define LF_STORE_READ_STORE_H

#include "model/catalog.h"

typedef struct lf_store lf_store;

/* HDF5 never prints during the calls of this header. This one silences it between them too, and at
 * exit, where it would complain of objects that a damaged file made it leak. */
void lf_store_silence_hdf5(void);

/* NULL if the file is missing, foreign, damaged or of a newer format; the error says which. */
lf_store *lf_store_open(const char *path, lf_error *error);
/* Accepts NULL. Every text that was read from the store becomes invalid. */
void lf_store_close(lf_store *store);

/* The store's format version. A table of a later format reads as having no rows, and a column of a
 * later format as missing in every row. */
int lf_store_format(const lf_store *store);
/* Fails if the store's format no longer has this table. The error names the table's successor. */
bool lf_store_may_have(const lf_store *store, const lf_schema *schema, lf_error *error);
size_t lf_store_rows(const lf_store *store, const lf_schema *schema);
/* The columns of a table that hold values; the others are missing in every row. */
bool lf_store_written(lf_store *store, const lf_schema *schema, lf_columns *written,
                      lf_error *error);
bool lf_store_is_compressed(lf_store *store);

/* Rows [first, first + count) of one column into `cells`, an array of the column's type. Small
 * reads go through a cache, so reading a config or a run at a time is cheap. */
bool lf_store_read_column(lf_store *store, const lf_schema *schema, int column, size_t first,
                          size_t count, void *cells, lf_error *error);

/* The rows that have this value in the first column, which is sorted. */
bool lf_store_find(lf_store *store, const lf_schema *schema, int32_t value, lf_row_range *rows,
                   lf_error *error);

/* The names in /runs/labels or /runs/facts (`group` is "labels" or "facts"), with their columns. */
bool lf_store_read_keyed(lf_store *store, const char *group, lf_keyed *keyed, lf_error *error);

/* The three functions below end the program if memory runs out: see base/memory.h. */

/* Replaces the rows of `table` with rows [first, first + count), in the `wanted` columns. */
bool lf_store_read(lf_store *store, lf_table *table, lf_columns wanted, size_t first, size_t count,
                   lf_error *error);
bool lf_store_read_all(lf_store *store, lf_table *table, lf_error *error);
/* Fills and indexes an empty catalog, which the caller frees even after a failure. */
bool lf_store_read_catalog(lf_store *store, lf_catalog *catalog, lf_error *error);

/* A row of /settings, such as "job" or "version"; "" if there is none. */
bool lf_store_setting(lf_store *store, const char *key, const char **value, lf_error *error);

/* Checks the checksums, schema and row references. The work is split into `parts` shares, and this
 * call does share number `part`. */
bool lf_store_verify(lf_store *store, int part, int parts, lf_error *error);

#endif
