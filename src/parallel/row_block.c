#include "parallel/row_block.h"

#include <math.h>

/* A cell of a narrow column. 0 stands for a missing value. Any other code is 1 plus the count, or 1
 * plus the figure in hundredths. */
typedef uint16_t code;

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float figure_of(code it)
{
    float figure = (float)(it - 1) / 100;
    return it ? figure : NAN;
}

static bool narrow_figures(const float *cells, size_t count, code *codes)
{
    /* Adding 2^23 rounds, and leaves the integer in the low bits. A cast is undefined for NaN. */
    const float shift = 0x1p23F + 1;
    uint32_t lost = 0;
    for (size_t i = 0; i < count; i++) {
        codes[i] = (code)bits_of(cells[i] * 100 + shift);
        lost |= bits_of(figure_of(codes[i])) ^ bits_of(cells[i]);
    }
    return !lost;
}

static bool narrow_counts(const int32_t *cells, size_t count, code *codes)
{
    uint32_t all = 0;
    for (size_t i = 0; i < count; i++) {
        all |= (uint32_t)cells[i] + 1;
        codes[i] = (code)((uint32_t)cells[i] + 1);
    }
    return all <= UINT16_MAX;
}

static bool narrow(lf_type type, const void *cells, size_t count, void *codes)
{
    /* Reports list the longest times first, so a column that does not fit usually fails in its
     * first cells. Those are tried first. */
    enum { TRIED_FIRST = 8 };
    if (type == LF_FLOAT)
        return narrow_figures(cells, LF_MIN(count, (size_t)TRIED_FIRST), codes) &&
               narrow_figures(cells, count, codes);
    return (type == LF_INT || type == LF_ROW) && narrow_counts(cells, count, codes);
}

static void widen(lf_type type, const code *codes, size_t count, void *cells)
{
    if (type == LF_FLOAT)
        for (size_t i = 0; i < count; i++)
            ((float *)cells)[i] = figure_of(codes[i]);
    else
        for (size_t i = 0; i < count; i++)
            ((int32_t *)cells)[i] = codes[i] - 1;
}

static int first_of(lf_columns columns)
{
    return __builtin_ctzll(columns);
}

static size_t cell_bytes(const lf_schema *schema, lf_shape shape, int column)
{
    return shape.rows *
           (shape.narrow >> column & 1 ? sizeof(code) : lf_type_size(schema->columns[column].type));
}

static size_t padded(size_t bytes)
{
    return (bytes + 7) / 8 * 8;
}

lf_shape lf_shape_of(const lf_table *table, lf_columns columns)
{
    return (lf_shape){table->rows, table->rows ? columns & lf_table_present(table) : 0, 0};
}

size_t lf_shape_bytes(const lf_schema *schema, lf_shape shape, lf_columns columns)
{
    size_t bytes = 0;
    for (lf_columns left = shape.columns & columns; left; left &= left - 1)
        bytes += padded(cell_bytes(schema, shape, first_of(left)));
    return bytes;
}

static lf_shape lay_out(char *into, const lf_table *table, lf_shape shape, bool may_narrow)
{
    for (lf_columns left = shape.columns; left; left &= left - 1) {
        int c = first_of(left);
        if (may_narrow &&
            narrow(table->schema->columns[c].type, table->column[c], shape.rows, into))
            shape.narrow |= (lf_columns)1 << c;
        size_t bytes = cell_bytes(table->schema, shape, c);
        if (!(shape.narrow >> c & 1))
            memcpy(into, table->column[c], bytes);
        memset(into + bytes, 0, padded(bytes) - bytes);
        into += padded(bytes);
    }
    return shape;
}

lf_shape lf_row_block_make(char *into, const lf_table *table, lf_shape wide)
{
    return lay_out(into, table, wide, true);
}

lf_row_block lf_row_block_at(const char *bytes, const lf_schema *schema, lf_shape shape)
{
    lf_row_block block = {{.schema = schema, .rows = shape.rows}, shape.narrow};
    for (lf_columns left = shape.columns; left; left &= left - 1) {
        block.cells.column[first_of(left)] = (char *)bytes;
        bytes += padded(cell_bytes(schema, shape, first_of(left)));
    }
    return block;
}

void lf_row_block_copy(const lf_row_block *block, int column, void *cells)
{
    const lf_table *from = &block->cells;
    lf_type type = from->schema->columns[column].type;
    if (!from->column[column])
        lf_fill_missing(type, cells, from->rows);
    else if (block->narrow >> column & 1)
        widen(type, from->column[column], from->rows, cells);
    else
        memcpy(cells, from->column[column], from->rows * lf_type_size(type));
}

void lf_row_block_prefetch(const lf_row_block *block, int column)
{
    enum { LINE_BYTES = 64, MOST_BYTES = 2048 };
    const char *cells = block->cells.column[column];
    const lf_shape shape = {.rows = block->cells.rows, .narrow = block->narrow};
    size_t bytes = LF_MIN(cell_bytes(block->cells.schema, shape, column), (size_t)MOST_BYTES);
    for (size_t at = 0; cells && at < bytes; at += LINE_BYTES)
        __builtin_prefetch(cells + at);
}

lf_table lf_row_block_view(const lf_row_block *block, lf_columns columns, char *room)
{
    lf_table view = {.schema = block->cells.schema, .rows = block->cells.rows};
    for (lf_columns left = columns & lf_table_present(&block->cells); left; left &= left - 1) {
        int c = first_of(left);
        view.column[c] = block->cells.column[c];
        if (!(block->narrow >> c & 1))
            continue;
        lf_row_block_copy(block, c, view.column[c] = room);
        room += padded(cell_bytes(view.schema, (lf_shape){.rows = view.rows}, c));
    }
    return view;
}

void lf_row_block_pack(lf_buffer *message, const lf_table *table, lf_columns columns)
{
    lf_shape shape = lf_shape_of(table, columns);
    LF_PACK(message, shape);
    lay_out(lf_buffer_extend(message, lf_shape_bytes(table->schema, shape, columns)), table, shape,
            false);
}

lf_table lf_row_block_unpack(lf_span *message, const lf_schema *schema)
{
    lf_shape shape;
    LF_UNPACK(message, shape);
    size_t bytes = lf_shape_bytes(schema, shape, LF_ALL_COLUMNS);
    return lf_row_block_at(lf_unpack_bytes(message, bytes), schema, shape).cells;
}
