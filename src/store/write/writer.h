/* Writing a store. Any failure is lf_fatal: errors of collective I/O reach only some ranks, and
 * carrying on after one hangs or crashes inside HDF5. */
#ifndef LF_STORE_WRITE_WRITER_H
#define LF_STORE_WRITE_WRITER_H

#include "base/replacement.h"
#include "model/catalog.h"
#include "model/pairs.h"

typedef struct {
    const lf_replacement *output; /* its temporary file is written */
    bool collective; /* all ranks write: through MPI-IO, or if compressed through root */
    bool compress;
    lf_pairs hints; /* for MPI-IO */
} lf_writer_options;

typedef struct lf_writer lf_writer;

/* Part 1, on every rank: the large tables, which have no text. All calls are collective. */
lf_writer *lf_writer_create(const lf_writer_options *options);
/* Columns outside `written` take no space, and read as missing. */
void lf_writer_begin_table(lf_writer *writer, const lf_schema *schema, size_t rows,
                           lf_columns written);
/* Writes rows [first, first + count) of a column in `written`. A rank may give no rows. A column of
 * text must be written in one call. */
void lf_writer_put(lf_writer *writer, int column, size_t first, size_t count, const void *cells);
void lf_writer_end_table(lf_writer *writer);
/* Closes the file, and returns this rank's parts of the checksums so far. The caller replaces
 * them with the XOR over all ranks. */
uint32_t *lf_writer_end_collective(lf_writer *writer, size_t *count);

/* Part 2, on any one rank: reopens the file for the other tables. Write them with
 * lf_writer_begin_table, lf_writer_put and lf_writer_end_table, or with the functions below. */
void lf_writer_resume(lf_writer *writer);
/* A column that is NULL is left unwritten. */
void lf_writer_add_table(lf_writer *writer, const lf_table *table);
/* Writes /runs/labels or /runs/facts: `group` is "labels" or "facts". /runs must be written
 * first. */
void lf_writer_add_keyed(lf_writer *writer, const char *group, const lf_keyed *keyed, size_t rows);
void lf_writer_add_digest(lf_writer *writer, const lf_table *digest);
/* Writes the settings and the checksums. Call it after all other tables. */
void lf_writer_add_settings(lf_writer *writer, const char *job);
/* Copies what users have added to another store: see additions.h. Call it after the settings. */
void lf_writer_carry_over(lf_writer *writer, const char *store, bool is_replaced);
/* Closes the file. */
void lf_writer_finish(lf_writer *writer);

/* Accepts NULL. */
void lf_writer_destroy(lf_writer *writer);

#endif
