/* Private to the writer: compressed columns. Every rank deflates its own rows. Root alone has the
 * file, and writes the chunks as they are, which HDF5 cannot do through MPI-IO. */
#ifndef LF_STORE_WRITE_CHUNKS_H
#define LF_STORE_WRITE_CHUNKS_H

#include "store/write/objects.h"

typedef struct lf_chunker lf_chunker;

/* `datasets` are by column, and only root's are used. With `is_shared`, the functions below are
 * collective. */
lf_chunker *lf_chunker_create(const lf_target *target, const hid_t *datasets,
                              const lf_schema *schema, size_t rows, bool is_shared);
/* Every row of a column must come once, from one of the ranks. */
void lf_chunker_put(lf_chunker *chunker, int column, size_t first, size_t count, const void *cells);
/* Writes the chunks that ranks share, and frees the chunker. Accepts NULL. */
void lf_chunker_finish(lf_chunker *chunker);

#endif
