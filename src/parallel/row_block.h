/* Some rows of a table without text, a column after another in one stretch of bytes: as they wait
 * in a spool, or travel in a message. */
#ifndef LF_PARALLEL_ROW_BLOCK_H
#define LF_PARALLEL_ROW_BLOCK_H

#include "base/buffer.h"
#include "model/table.h"

/* Most figures of a report are small counts, or have two decimals. A column is narrow, two bytes a
 * cell, only if every cell comes back from that bit for bit. */
typedef struct {
    size_t rows;
    lf_columns columns, narrow;
} lf_shape;

typedef struct {
    lf_table cells;
    lf_columns narrow;
} lf_row_block;

/* Those of `columns` that the table has, none narrow. No rows have no columns. */
lf_shape lf_shape_of(const lf_table *table, lf_columns columns);
/* A multiple of 8. */
size_t lf_shape_bytes(const lf_schema *schema, lf_shape shape, lf_columns columns);

/* `into` has room for all of `wide`. Returns the shape that the rows took. */
lf_shape lf_row_block_make(char *into, const lf_table *table, lf_shape wide);
lf_row_block lf_row_block_at(const char *bytes, const lf_schema *schema, lf_shape shape);
/* A column that it lacks gives missing values. */
void lf_row_block_copy(const lf_row_block *block, int column, void *cells);
/* Before that, if the block has left the cache: its columns are too short for the processor to see
 * a stream in them. */
void lf_row_block_prefetch(const lf_row_block *block, int column);
/* A view of `columns`. The narrow ones go to `room`, which must hold them at their full width. */
lf_table lf_row_block_view(const lf_row_block *block, lf_columns columns, char *room);

/* As part of a message, which must start at an address aligned to 8. */
void lf_row_block_pack(lf_buffer *message, const lf_table *table, lf_columns columns);
lf_table lf_row_block_unpack(lf_span *message, const lf_schema *schema);

#endif
