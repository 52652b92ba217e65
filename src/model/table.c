#include "model/table.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>

size_t lf_type_size(lf_type type)
{
    static const size_t sizes[] = {
        [LF_ENUM] = sizeof(lf_cell_ENUM),     [LF_FLAG] = sizeof(lf_cell_FLAG),
        [LF_INT] = sizeof(lf_cell_INT),       [LF_ROW] = sizeof(lf_cell_ROW),
        [LF_LONG] = sizeof(lf_cell_LONG),     [LF_FLOAT] = sizeof(lf_cell_FLOAT),
        [LF_DOUBLE] = sizeof(lf_cell_DOUBLE), [LF_TEXT] = sizeof(lf_cell_TEXT)};
    return sizes[type];
}

void lf_fill_missing(lf_type type, void *cells, size_t count)
{
    if (type == LF_FLOAT)
        for (size_t i = 0; i < count; i++)
            ((float *)cells)[i] = NAN;
    else if (type == LF_DOUBLE)
        for (size_t i = 0; i < count; i++)
            ((double *)cells)[i] = NAN;
    else if (type == LF_TEXT)
        for (size_t i = 0; i < count; i++)
            ((const char **)cells)[i] = "";
    else if (count)
        memset(cells, type == LF_ENUM || type == LF_FLAG ? 0 : -1, count * lf_type_size(type));
}

int lf_schema_find(const lf_schema *schema, const char *name)
{
    for (int c = 0; c < schema->column_count; c++)
        if (lf_same(schema->columns[c].name, name))
            return c;
    return -1;
}

lf_columns lf_table_present(const lf_table *table)
{
    lf_columns present = 0;
    for (int c = 0; c < table->schema->column_count; c++)
        present |= (lf_columns)(table->column[c] != NULL) << c;
    return present;
}

void lf_table_reserve(lf_table *table, size_t rows, lf_columns wanted)
{
    bool grows = rows > table->capacity || !table->capacity;
    if (grows)
        table->capacity = LF_MAX(rows, LF_MAX(2 * table->capacity, 8));
    for (int c = 0; c < table->schema->column_count; c++)
        if (table->column[c] ? grows : (wanted >> c & 1))
            table->column[c] = lf_realloc(table->column[c], table->capacity,
                                          lf_type_size(table->schema->columns[c].type));
}

size_t lf_table_add_row(lf_table *table)
{
    lf_table nothing = {.schema = table->schema};
    lf_table_append(table, &nothing, 0, 1);
    return table->rows - 1;
}

void lf_table_append(lf_table *table, const lf_table *from, size_t first, size_t count)
{
    lf_table_reserve(table, table->rows + count, LF_ALL_COLUMNS);
    for (int c = 0; c < table->schema->column_count; c++) {
        lf_type type = table->schema->columns[c].type;
        size_t size = lf_type_size(type);
        char *end = (char *)table->column[c] + table->rows * size;
        if (from->column[c])
            memcpy(end, (const char *)from->column[c] + first * size, count * size);
        else
            lf_fill_missing(type, end, count);
    }
    table->rows += count;
}

lf_table lf_table_view(const lf_table *table, size_t first, size_t count)
{
    lf_table view = {.schema = table->schema, .rows = count};
    for (int c = 0; c < table->schema->column_count; c++)
        if (table->column[c])
            view.column[c] =
                (char *)table->column[c] + first * lf_type_size(table->schema->columns[c].type);
    return view;
}

void lf_table_free(lf_table *table)
{
    for (int c = 0; table->capacity && c < table->schema->column_count; c++)
        free(table->column[c]);
    *table = (lf_table){.schema = table->schema};
}

static double integer_or_nan(int64_t value)
{
    return value == -1 ? NAN : (double)value;
}

double lf_table_number(const lf_table *table, int column, size_t row)
{
    const void *cells = table->column[column];
    switch (cells ? table->schema->columns[column].type : LF_TEXT) {
    case LF_ENUM:
    case LF_FLAG:
        return ((const int8_t *)cells)[row];
    case LF_INT:
    case LF_ROW:
        return integer_or_nan(((const int32_t *)cells)[row]);
    case LF_LONG:
        return integer_or_nan(((const int64_t *)cells)[row]);
    case LF_FLOAT:
        return lf_printed(((const float *)cells)[row]);
    case LF_DOUBLE:
        return ((const double *)cells)[row];
    case LF_TEXT:
        break;
    }
    return NAN;
}

static size_t first_not_below(const int32_t *column, size_t rows, int64_t value)
{
    size_t low = 0, high = rows;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (column[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

lf_row_range lf_rows_with(const int32_t *column, size_t rows, int32_t value)
{
    return (lf_row_range){first_not_below(column, rows, value),
                          first_not_below(column, rows, (int64_t)value + 1)};
}
