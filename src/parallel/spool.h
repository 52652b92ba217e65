/* Rows that wait between stages, as a sequence of row blocks, one for each run or config. Past a
 * budget they go to a nameless file, so a rank's memory does not grow with the rows that it
 * reads. */
#ifndef LF_PARALLEL_SPOOL_H
#define LF_PARALLEL_SPOOL_H

#include "base/replacement.h"
#include "parallel/row_block.h"

typedef struct lf_spool lf_spool;

/* `budget` is the most bytes to keep in memory. The file, if one is needed, is made beside
 * `output`. */
lf_spool *lf_spool_create(const lf_schema *schema, size_t budget, const lf_replacement *output);
/* Accepts NULL. */
void lf_spool_destroy(lf_spool *spool);

/* Appends a block with a copy of those of `columns` that the table has. None may hold text. */
void lf_spool_add(lf_spool *spool, const lf_table *table, lf_columns columns);
/* Like lf_spool_add, but sets the block at `index`. Blocks may be put in any order, each once. A
 * block that is never put has no rows. */
void lf_spool_put(lf_spool *spool, size_t index, const lf_table *table, lf_columns columns);

/* Frees the memory and disk space of the blocks before `end`, which must not be viewed again. No
 * block may be added afterwards. */
void lf_spool_release(lf_spool *spool, size_t end);

size_t lf_spool_blocks(const lf_spool *spool);
size_t lf_spool_rows(const lf_spool *spool, size_t index);
/* The columns that a block has; none if it has no rows. */
lf_columns lf_spool_columns(const lf_spool *spool, size_t index);

/* These two read one block as a table, or several as they are stored. The result may point into
 * `room`, and is valid until `room` is used again. */
lf_table lf_spool_view(lf_spool *spool, size_t index, lf_columns columns, lf_buffer *room);
void lf_spool_load(lf_spool *spool, size_t first, size_t count, lf_buffer *room,
                   lf_row_block *blocks);

#endif
