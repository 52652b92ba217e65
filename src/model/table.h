/* Tables in memory: an array per column, described by a schema. schema.h defines them all. */
#ifndef LF_MODEL_TABLE_H
#define LF_MODEL_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ROW is a row number of another table. A missing value is -1, NaN or "", and 0 for ENUM and FLAG.
 */
typedef enum { LF_ENUM, LF_FLAG, LF_INT, LF_ROW, LF_LONG, LF_FLOAT, LF_DOUBLE, LF_TEXT } lf_type;

typedef int8_t lf_cell_ENUM;
typedef int8_t lf_cell_FLAG;
typedef int32_t lf_cell_INT;
typedef int32_t lf_cell_ROW;
typedef int64_t lf_cell_LONG;
typedef float lf_cell_FLOAT;
typedef double lf_cell_DOUBLE;
typedef const char *lf_cell_TEXT;

typedef struct {
    const char *name;
    /* ROW: the table pointed at. ENUM: the set's name. A measure: ONE View's headers for it. */
    const char *detail;
    const char *units;
    const char *description;
    lf_type type;
    int since; /* the format that brought it; 0 if it is as old as its table */
} lf_column;

typedef struct {
    const char *name;
    const char *description;
    const lf_column *columns;
    int column_count;
    int since; /* the format that brought it; 0 for the first */
    int until; /* the last format that has it, if it is no longer written; else 0 */
} lf_schema;

static inline bool lf_is_in_format(const lf_schema *schema, int format)
{
    return schema->since <= format && (!schema->until || format <= schema->until);
}

enum { LF_MAX_COLUMNS = 64 };

/* A set of columns, bit i for column i. */
typedef uint64_t lf_columns;
#define LF_ALL_COLUMNS (~(lf_columns)0)

#define LF_TABLE_HEAD                                                                              \
    const lf_schema *schema;                                                                       \
    size_t rows;                                                                                   \
    size_t capacity /* 0 in a view, which owns nothing */

/* A column may be NULL: not read, or missing in every row. Text cells belong to someone else. */
typedef struct {
    LF_TABLE_HEAD;
    void *column[LF_MAX_COLUMNS];
} lf_table;

size_t lf_type_size(lf_type type);
void lf_fill_missing(lf_type type, void *cells, size_t count);
/* The column's index, or -1. */
int lf_schema_find(const lf_schema *schema, const char *name);
/* The columns that are not NULL. */
lf_columns lf_table_present(const lf_table *table);

/* Makes room for `rows` rows in the `wanted` columns and in those it has. New cells are unset. */
void lf_table_reserve(lf_table *table, size_t rows, lf_columns wanted);
/* Adds a row of missing values, in every column, and returns its number. */
size_t lf_table_add_row(lf_table *table);
/* Adds rows of a table of the same schema, in every column; NULL ones give missing values. */
void lf_table_append(lf_table *table, const lf_table *from, size_t first, size_t count);
lf_table lf_table_view(const lf_table *table, size_t first, size_t count);
/* Leaves an empty table of the same schema. */
void lf_table_free(lf_table *table);

/* Rows [first, end) of a table. */
typedef struct {
    size_t first, end;
} lf_row_range;

/* The rows that have a value, in a sorted column. */
lf_row_range lf_rows_with(const int32_t *column, size_t rows, int32_t value);

/* Any cell that is not text. A missing value, or a NULL column, gives NaN. */
double lf_table_number(const lf_table *table, int column, size_t row);

/* The number a report printed: 13.81 for the float nearest to 13.81, which is 13.8100004... */
static inline double lf_printed(float value)
{
    const double round_to_integer = 6755399441055744.0; /* 1.5 * 2^52 */
    double hundredths = ((double)value * 100 + round_to_integer) - round_to_integer;
    double decimal = hundredths / 100;
    return (float)decimal == value ? decimal : (double)value;
}

#endif
