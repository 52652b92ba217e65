/* The public library. It calls only those functions of store.h that return their failures, and none
 * that ends the program when memory runs out. */
#include "loopfold/loopfold.h"

#include "store/read/store.h"

#include <inttypes.h>

static const char *const keyed_groups[] = {"labels", "facts"};

struct loopfold_store {
    lf_store *store;
    lf_keyed keyed[LF_COUNT(keyed_groups)];
    bool keyed_read[LF_COUNT(keyed_groups)];
};

/* /runs/labels and /runs/facts have the rows of /runs, and their columns in `keyed`. */
typedef struct {
    const lf_schema *schema;
    const lf_keyed *keyed;
} table_handle;

/* Cells that need converting pass through the stack, so that a read allocates nothing. */
enum { BATCH = 1024 };

static _Thread_local lf_error failure;

const char *loopfold_version(void)
{
    return LF_VERSION;
}

const char *loopfold_error(void)
{
    return failure.message;
}

loopfold_store *loopfold_open(const char *path)
{
    if (!path) {
        lf_error_set(&failure, LF_EXIT_USAGE, "the path is NULL");
        return NULL;
    }
    loopfold_store *store = calloc(1, sizeof *store);
    if (!store) {
        lf_error_set(&failure, LF_EXIT_FAILED, "%s: out of memory", path);
        return NULL;
    }
    store->store = lf_store_open(path, &failure);
    if (store->store)
        return store;
    free(store);
    return NULL;
}

void loopfold_close(loopfold_store *store)
{
    if (store)
        lf_store_close(store->store);
    free(store);
}

static bool find_table(loopfold_store *store, const char *name, table_handle *table)
{
    if (!store || !name)
        return LF_MISUSE(&failure, "the store or the table is NULL");
    name += name[0] == '/';
    for (size_t i = 0; i < LF_COUNT(keyed_groups); i++) {
        if (!lf_starts_with(name, "runs/") || !lf_same(name + strlen("runs/"), keyed_groups[i]))
            continue;
        if (!store->keyed_read[i])
            store->keyed_read[i] =
                lf_store_read_keyed(store->store, keyed_groups[i], &store->keyed[i], &failure);
        *table = (table_handle){&lf_runs_schema, &store->keyed[i]};
        return store->keyed_read[i];
    }
    *table = (table_handle){lf_schema_named(name), NULL};
    return table->schema ? lf_store_may_have(store->store, table->schema, &failure)
                         : LF_MISUSE(&failure, "there is no table /%s", name);
}

static int column_count(table_handle table)
{
    return table.keyed ? (int)table.keyed->count : table.schema->column_count;
}

static const char *column_name(table_handle table, int column)
{
    return table.keyed ? table.keyed->keys[column] : table.schema->columns[column].name;
}

int64_t loopfold_row_count(loopfold_store *store, const char *table)
{
    table_handle found;
    return find_table(store, table, &found) ? (int64_t)lf_store_rows(store->store, found.schema)
                                            : -1;
}

int loopfold_column_count(loopfold_store *store, const char *table)
{
    table_handle found;
    return find_table(store, table, &found) ? column_count(found) : -1;
}

const char *loopfold_column_name(loopfold_store *store, const char *table, int column)
{
    table_handle found;
    if (!find_table(store, table, &found))
        return NULL;
    if (column >= 0 && column < column_count(found))
        return column_name(found, column);
    lf_error_set(&failure, LF_EXIT_USAGE, "%s has no column number %d", table, column);
    return NULL;
}

/* Some rows of one column. */
typedef struct {
    lf_store *store;
    table_handle table;
    int column;
    lf_type type;
    size_t first, count;
} cell_range;

static bool find_cells(loopfold_store *store, const char *table, const char *column, int64_t first,
                       size_t count, const void *values, cell_range *range)
{
    table_handle found;
    if (!find_table(store, table, &found))
        return false;
    if (!column || (!values && count))
        return LF_MISUSE(&failure, "the column or the array of values is NULL");
    size_t rows = lf_store_rows(store->store, found.schema);
    if (first < 0 || (size_t)first > rows || count > rows - (size_t)first)
        return LF_MISUSE(&failure, "%s has %zu rows, so not %zu from row %" PRId64, table, rows,
                         count, first);
    for (int i = 0; i < column_count(found); i++) {
        if (lf_same(column_name(found, i), column)) {
            lf_type type = found.keyed ? LF_TEXT : found.schema->columns[i].type;
            *range = (cell_range){store->store, found, i, type, (size_t)first, count};
            return true;
        }
    }
    return LF_MISUSE(&failure, "%s has no column '%s'", table, column);
}

static bool read_cells(const cell_range *range, size_t offset, size_t count, void *cells)
{
    return count == 0 || lf_store_read_column(range->store, range->table.schema, range->column,
                                              range->first + offset, count, cells, &failure);
}

static bool read_numbers(const cell_range *range, double *values)
{
    if (range->type == LF_TEXT)
        return LF_MISUSE(&failure, "'%s' holds text: use loopfold_read_texts",
                         column_name(range->table, range->column));
    double cells[BATCH];
    lf_table batch = {.schema = range->table.schema};
    batch.column[range->column] = cells;
    for (size_t done = 0; done < range->count; done += batch.rows) {
        batch.rows = LF_MIN(range->count - done, (size_t)BATCH);
        if (!read_cells(range, done, batch.rows, cells))
            return false;
        for (size_t i = 0; i < batch.rows; i++)
            values[done + i] = lf_table_number(&batch, range->column, i);
    }
    return true;
}

static bool read_enum_names(const cell_range *range, const char **values)
{
    const char *set = range->table.schema->columns[range->column].detail;
    lf_cell_ENUM cells[BATCH];
    for (size_t done = 0; done < range->count; done += BATCH) {
        size_t count = LF_MIN(range->count - done, (size_t)BATCH);
        if (!read_cells(range, done, count, cells))
            return false;
        for (size_t i = 0; i < count; i++)
            values[done + i] = lf_enum_member(set, cells[i]);
    }
    return true;
}

static bool read_texts(const cell_range *range, const char **values)
{
    if (range->type == LF_ENUM)
        return read_enum_names(range, values);
    if (range->type != LF_TEXT)
        return LF_MISUSE(&failure, "'%s' holds numbers: use loopfold_read_numbers",
                         column_name(range->table, range->column));
    if (!range->table.keyed)
        return read_cells(range, 0, range->count, values);
    for (size_t i = 0; i < range->count; i++)
        values[i] = range->table.keyed->values[range->column][range->first + i];
    return true;
}

int loopfold_read_numbers(loopfold_store *store, const char *table, const char *column,
                          int64_t first, size_t count, double *values)
{
    cell_range range;
    bool found = find_cells(store, table, column, first, count, values, &range);
    return found && read_numbers(&range, values) ? 0 : -1;
}

int loopfold_read_texts(loopfold_store *store, const char *table, const char *column, int64_t first,
                        size_t count, const char **values)
{
    cell_range range;
    bool found = find_cells(store, table, column, first, count, values, &range);
    return found && read_texts(&range, values) ? 0 : -1;
}
