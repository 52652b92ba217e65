/* A row block: some rows of a table without text, laid out column by column in one run of bytes.
 * Rows have this form in a spool and in a message. */
#ifndef LF_PARALLEL_ROW_BLOCK_H
#define LF_PARALLEL_ROW_BLOCK_H

#include "base/buffer.h"
#include "model/table.h"

/* The layout of a row block. Most figures of a report are small counts or have two decimals, and
 * fit in two bytes. A column is stored so, as "narrow", only if every cell is restored bit for
 * bit. */
typedef struct {
    size_t rows;
    lf_columns columns, narrow;
} lf_shape;

typedef struct {
    lf_table cells;
    lf_columns narrow;
} lf_row_block;

/* The shape with those of `columns` that the table has, none of them narrow. A table without rows
 * gives no columns. */
lf_shape lf_shape_of(const lf_table *table, lf_columns columns);
/* The bytes that `columns` take in a block of this shape, which is a multiple of 8. */
size_t lf_shape_bytes(const lf_schema *schema, lf_shape shape, lf_columns columns);

/* Copies the rows to `into`, narrowing the columns that allow it, and returns the resulting shape.
 * `into` must have room for the shape `wide`. */
lf_shape lf_row_block_make(char *into, const lf_table *table, lf_shape wide);
lf_row_block lf_row_block_at(const char *bytes, const lf_schema *schema, lf_shape shape);
/* Copies one column to `cells` at full width. A column that the block lacks gives missing
 * values. */
void lf_row_block_copy(const lf_row_block *block, int column, void *cells);
/* Prefetches a column that is about to be copied. A block's columns are too short for the processor
 * to prefetch them by itself. */
void lf_row_block_prefetch(const lf_row_block *block, int column);
/* Returns a view of `columns`. The narrow ones are widened into `room`, which must be large
 * enough. */
lf_table lf_row_block_view(const lf_row_block *block, lf_columns columns, char *room);

/* Appends the rows to a message as a row block. The block must start at an address aligned to 8. */
void lf_row_block_pack(lf_buffer *message, const lf_table *table, lf_columns columns);
lf_table lf_row_block_unpack(lf_span *message, const lf_schema *schema);

#endif
