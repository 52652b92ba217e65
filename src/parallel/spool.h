/* Rows waiting to be written, as a sequence of pieces: a run's or a config's each. Past a budget
 * they go to a nameless file, so a rank's memory does not grow with its share. */
#ifndef LF_PARALLEL_SPOOL_H
#define LF_PARALLEL_SPOOL_H

#include "base/buffer.h"
#include "base/replacement.h"
#include "model/table.h"

typedef struct lf_spool lf_spool;

/* The file, if one is needed, is made beside the output. */
lf_spool *lf_spool_create(const lf_schema *schema, size_t budget, const lf_replacement *output);
/* Accepts NULL. */
void lf_spool_destroy(lf_spool *spool);

/* Copies those of `columns` that the table has. No column holds text. */
void lf_spool_add(lf_spool *spool, const lf_table *table, lf_columns columns);

/* Gives back the room of the pieces before `end`, which must not be viewed again. No more may be
 * added. */
void lf_spool_release(lf_spool *spool, size_t end);

size_t lf_spool_pieces(const lf_spool *spool);
size_t lf_spool_rows(const lf_spool *spool, size_t index);
/* None for a piece with no rows. */
lf_columns lf_spool_columns(const lf_spool *spool, size_t index);

/* Views of consecutive pieces. They may point into `room`, and last until it is used again. */
void lf_spool_view(lf_spool *spool, size_t first, size_t count, lf_buffer *room, lf_table *views);

/* A piece as part of a message, which must start at an address aligned to 8. */
void lf_piece_pack(lf_buffer *message, const lf_table *table, lf_columns columns);
lf_table lf_piece_unpack(lf_span *message, const lf_schema *schema);

#endif
