/* Rows waiting to be written, as a sequence of blocks: a run's or a config's each. Past a budget
 * they go to a nameless file, so a rank's memory does not grow with its share. */
#ifndef LF_PARALLEL_SPOOL_H
#define LF_PARALLEL_SPOOL_H

#include "base/replacement.h"
#include "parallel/row_block.h"

typedef struct lf_spool lf_spool;

/* The file, if one is needed, is made beside the output. */
lf_spool *lf_spool_create(const lf_schema *schema, size_t budget, const lf_replacement *output);
/* Accepts NULL. */
void lf_spool_destroy(lf_spool *spool);

/* Copies those of `columns` that the table has. No column holds text. */
void lf_spool_add(lf_spool *spool, const lf_table *table, lf_columns columns);
/* The same, for blocks that come in any order, each once. One that never comes has no rows. */
void lf_spool_put(lf_spool *spool, size_t index, const lf_table *table, lf_columns columns);

/* Gives back the room of the blocks before `end`, which must not be viewed again. No more may be
 * added. */
void lf_spool_release(lf_spool *spool, size_t end);

size_t lf_spool_blocks(const lf_spool *spool);
size_t lf_spool_rows(const lf_spool *spool, size_t index);
/* None for a block with no rows. */
lf_columns lf_spool_columns(const lf_spool *spool, size_t index);

/* What these give may point into `room`, and lasts until that is used again. */
lf_table lf_spool_view(lf_spool *spool, size_t index, lf_columns columns, lf_buffer *room);
void lf_spool_load(lf_spool *spool, size_t first, size_t count, lf_buffer *room,
                   lf_row_block *blocks);

#endif
