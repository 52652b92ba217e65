/* Finding a column in the file, and checking that it is what the schema says. */
#include "store/read/reading.h"

#include <stdio.h>

static size_t table_number(const lf_schema *schema)
{
    size_t t = 0;
    while (lf_schemas[t] && lf_schemas[t] != schema)
        t++;
    return t;
}

int lf_store_format(const lf_store *store)
{
    return store->format;
}

size_t lf_store_rows(const lf_store *store, const lf_schema *schema)
{
    return store->rows[table_number(schema)];
}

/* Makes a source without a dataset. Left so, it stands for a column that the store does not
 * have. */
static lf_cell_source *new_source(lf_store *store, const char *path, const lf_column *column,
                                  size_t rows, lf_error *error)
{
    lf_cell_source *source = lf_store_own(store, 1, sizeof *source);
    if (!source) {
        lf_no_memory(store, error);
        return NULL;
    }
    *source = (lf_cell_source){.next = store->sources,
                               .column = *column,
                               .rows = rows,
                               .dataset = H5I_INVALID_HID,
                               .type = H5I_INVALID_HID,
                               .first_checksum = -1,
                               .stride = LF_HEAP_REFERENCE_BYTES};
    store->sources = source;
    (void)snprintf(source->path, sizeof source->path, "%s", path);
    return source;
}

/* Opens the dataset and reads its attribute. */
static lf_cell_source *start_source(lf_store *store, const char *path, const lf_column *column,
                                    lf_error *error)
{
    lf_cell_source *source = new_source(store, path, column, 0, error);
    if (!source)
        return NULL;

    if (column->type == LF_ROW)
        source->row_limit = lf_store_rows(store, lf_schema_named(column->detail));
    else if (column->type == LF_ENUM)
        source->row_limit = (size_t)lf_enum_count_in(lf_enum_named(column->detail), store->format);
    source->type = lf_memory_type_in(column, store->format);
    source->dataset = lf_open_dataset(store, path, &source->rows, error);
    bool ok = source->dataset >= 0 && (source->type >= 0 || lf_no_memory(store, error)) &&
              (lf_read_integer(source->dataset, LF_FIRST_CHECKSUM, &source->first_checksum) ||
               lf_damaged(store, error, "%s has no checksums", path));
    return ok ? source : NULL;
}

static bool check_extent(const lf_store *store, const lf_cell_source *source, lf_error *error)
{
    lf_type type = source->column.type;
    bool may_be_unwritten = !source->rows || type == LF_FLOAT || type == LF_INT;
    bool ok = source->first_checksum < 0
                  ? may_be_unwritten
                  : (uint64_t)source->first_checksum + lf_block_count(source->rows) <=
                        store->checksum_count;
    return ok || lf_damaged(store, error, "%s has no checksums", source->path);
}

static bool has_its_type(const lf_cell_source *source)
{
    hid_t type = H5Dget_type(source->dataset);
    bool ok = type >= 0 && (source->column.type == LF_TEXT ? H5Tis_variable_str(type) > 0
                                                           : H5Tequal(type, source->type) > 0);
    lf_release(type);
    return ok;
}

lf_cell_source *lf_open_source(lf_store *store, const char *path, const lf_column *column,
                               size_t rows, lf_error *error)
{
    lf_cell_source *source = start_source(store, path, column, error);
    if (!source)
        return NULL;
    bool ok = has_its_type(source);
    if (!ok)
        lf_damaged(store, error, "%s has the wrong type", path);
    else if (source->rows != rows)
        ok = lf_damaged(store, error, "%s has %zu rows, not %zu", path, source->rows, rows);
    source->has_own_chunks = ok && source->first_checksum >= 0 && column->type != LF_TEXT &&
                             lf_has_own_chunks(source->dataset, rows);
    return ok && check_extent(store, source, error) ? source : NULL;
}

static bool is_absent(const lf_store *store, const lf_schema *schema, int column)
{
    return !lf_is_in_format(schema, store->format) || schema->columns[column].since > store->format;
}

lf_cell_source *lf_open_column(lf_store *store, const lf_schema *schema, int column,
                               lf_error *error)
{
    lf_cell_source **slot = &store->columns[table_number(schema)][column];
    if (!*slot) {
        char path[128];
        (void)snprintf(path, sizeof path, "/%s/%s", schema->name, schema->columns[column].name);
        lf_quiet before = lf_quiet_begin();
        *slot = (is_absent(store, schema, column) ? new_source : lf_open_source)(
            store, path, &schema->columns[column], lf_store_rows(store, schema), error);
        lf_quiet_end(before);
    }
    return *slot;
}

lf_cell_source *lf_open_member(lf_store *store, const lf_schema *digest, int column,
                               lf_error *error)
{
    char path[128];
    (void)snprintf(path, sizeof path, "/digest/%s", lf_digest_name(digest));
    const lf_column *wanted = &digest->columns[column];
    if (is_absent(store, digest, column))
        return new_source(store, path, wanted, 0, error);
    lf_cell_source *source = start_source(store, path, wanted, error);
    if (!source)
        return NULL;
    source->first_checksum += column * (int64_t)lf_block_count(source->rows);
    source->stride = 0;
    for (int c = 0; c < digest->column_count && !is_absent(store, digest, c); c++) {
        lf_type type = digest->columns[c].type;
        if (c == column)
            source->offset = source->stride;
        source->stride += type == LF_TEXT ? LF_HEAP_REFERENCE_BYTES : lf_type_size(type);
    }
    /* Reading through a record of one member gives that member as a plain column. */
    hid_t member = source->type;
    source->type = H5Tcreate(H5T_COMPOUND, lf_type_size(wanted->type));
    bool ok = (source->type >= 0 && H5Tinsert(source->type, wanted->name, 0, member) >= 0) ||
              lf_no_memory(store, error);
    lf_release(member);
    return ok && check_extent(store, source, error) ? source : NULL;
}

void lf_close_sources(lf_store *store)
{
    for (lf_cell_source *source = store->sources; source; source = source->next) {
        lf_release(source->type);
        lf_release(source->dataset);
    }
}

bool lf_store_written(lf_store *store, const lf_schema *schema, lf_columns *written,
                      lf_error *error)
{
    *written = 0;
    for (int c = 0; c < schema->column_count; c++) {
        const lf_cell_source *source = lf_open_column(store, schema, c, error);
        if (!source)
            return false;
        *written |= (lf_columns)(source->first_checksum >= 0) << c;
    }
    return true;
}

bool lf_store_is_compressed(lf_store *store)
{
    lf_error ignored;
    lf_quiet before = lf_quiet_begin();
    const lf_cell_source *source =
        lf_open_column(store, &lf_stats_schema, LF_INDEX(stats, part), &ignored);
    hid_t properties = source ? H5Dget_create_plist(source->dataset) : H5I_INVALID_HID;
    bool compressed = properties >= 0 && H5Pget_nfilters(properties) > 0;
    lf_release(properties);
    lf_quiet_end(before);
    return compressed;
}
