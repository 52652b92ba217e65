/* Reading cells in whole blocks, so that each can be checked before anything uses it. */
#include "store/read/reading.h"

#include <math.h>

static bool in_range(const lf_cell_source *source, const void *cells, size_t count)
{
    uint32_t highest = 0;
    if (source->column.type == LF_ROW)
        for (size_t i = 0; i < count; i++)
            highest = LF_MAX(highest, ((const uint32_t *)cells)[i]);
    else if (source->column.type == LF_ENUM)
        for (size_t i = 0; i < count; i++)
            highest = LF_MAX(highest, (uint32_t)((const uint8_t *)cells)[i]);
    else
        return true;
    return highest < source->row_limit;
}

/* Checks the checksums and ranges of whole blocks: `first` starts one, and `first + count` ends
 * one. */
static bool check_blocks(const lf_store *store, const lf_cell_source *source, size_t first,
                         size_t count, const void *cells, lf_error *error)
{
    const uint32_t *checksums = store->checksums + source->first_checksum;
    for (size_t done = 0; done < count; done += LF_BLOCK_ROWS) {
        size_t row = first + done, rows = LF_MIN(count - done, (size_t)LF_BLOCK_ROWS);
        const char *block = (const char *)cells + done * lf_type_size(source->column.type);
        if (lf_checksum(source->column.type, block, rows) != checksums[row / LF_BLOCK_ROWS])
            return lf_damaged(store, error, "rows %zu to %zu of %s fail their checksum", row,
                              row + rows - 1, source->path);
        if (!in_range(source, block, rows))
            return lf_damaged(store, error, "one of rows %zu to %zu of %s points outside %s", row,
                              row + rows - 1, source->path, source->column.detail);
    }
    return true;
}

static bool read_unchecked(const lf_store *store, const lf_cell_source *source, size_t first,
                           size_t count, void *cells, lf_error *error)
{
    lf_quiet before = lf_quiet_begin();
    hsize_t start = first, length = count;
    hid_t memory = H5Screate_simple(1, &length, NULL), file = H5Dget_space(source->dataset);
    bool ok = (memory >= 0 && file >= 0 &&
               H5Sselect_hyperslab(file, H5S_SELECT_SET, &start, NULL, &length, NULL) >= 0 &&
               H5Dread(source->dataset, source->type, memory, file, H5P_DEFAULT, cells) >= 0) ||
              lf_unreadable(store, source->path, error);
    lf_release(file);
    lf_release(memory);
    lf_quiet_end(before);
    return ok;
}

static bool read_blocks(const lf_store *store, const lf_cell_source *source, size_t first,
                        size_t count, void *cells, lf_error *error)
{
    lf_quiet before = lf_quiet_begin();
    bool is_read = source->has_own_chunks && lf_read_chunks(source, first, count, cells);
    lf_quiet_end(before);
    return (is_read || read_unchecked(store, source, first, count, cells, error)) &&
           check_blocks(store, source, first, count, cells, error);
}

bool lf_check_unwritten(const lf_store *store, const lf_cell_source *source, void *cells,
                        size_t room, lf_error *error)
{
    if (source->dataset < 0 || !H5Dget_storage_size(source->dataset))
        return true;
    lf_table column = {.schema = &(lf_schema){.columns = &source->column}, .column = {cells}};
    for (size_t first = 0; first < source->rows; first += room) {
        size_t count = LF_MIN(source->rows - first, room);
        if (!read_unchecked(store, source, first, count, cells, error))
            return false;
        for (size_t row = 0; row < count; row++)
            if (!isnan(lf_table_number(&column, 0, row)))
                return lf_damaged(store, error, "%s has values but no checksums", source->path);
    }
    return true;
}

static const char *cached_block(lf_store *store, lf_cell_source *source, size_t block,
                                lf_error *error)
{
    size_t slot = block % LF_CACHED_BLOCKS;
    if (source->cache[slot].block == block + 1)
        return source->cache[slot].cells;
    size_t first = block * LF_BLOCK_ROWS,
           count = LF_MIN(source->rows - first, (size_t)LF_BLOCK_ROWS);
    if (!source->cache[slot].cells)
        source->cache[slot].cells = lf_store_own(store, LF_MIN(source->rows, (size_t)LF_BLOCK_ROWS),
                                                 lf_type_size(source->column.type));
    source->cache[slot].block = 0;
    if (source->cache[slot].cells
            ? !read_blocks(store, source, first, count, source->cache[slot].cells, error)
            : !lf_no_memory(store, error))
        return NULL;
    source->cache[slot].block = block + 1;
    return source->cache[slot].cells;
}

static bool read_numbers(lf_store *store, lf_cell_source *source, size_t first, size_t count,
                         char *cells, lf_error *error)
{
    /* As many blocks as stay in the processor's cache until they are checked. */
    enum { AT_ONCE = 4 * LF_BLOCK_ROWS };
    size_t size = lf_type_size(source->column.type);
    for (size_t row = first, end = first + count, step; row < end; row += step) {
        char *into = cells + (row - first) * size;
        size_t skip = row % LF_BLOCK_ROWS;
        size_t whole =
            end == source->rows ? end - row : (end - row) / LF_BLOCK_ROWS * LF_BLOCK_ROWS;
        if (!skip && whole) {
            step = LF_MIN(whole, (size_t)AT_ONCE);
            if (!read_blocks(store, source, row, step, into, error))
                return false;
        } else {
            step = LF_MIN(end - row, LF_BLOCK_ROWS - skip);
            const char *block = cached_block(store, source, row / LF_BLOCK_ROWS, error);
            if (!block)
                return false;
            memcpy(into, block + skip * size, step * size);
        }
    }
    return true;
}

static bool read_texts(lf_store *store, lf_cell_source *source, size_t first, size_t count,
                       void *cells, lf_error *error)
{
    if (!source->texts) {
        lf_quiet before = lf_quiet_begin();
        bool ok = lf_load_texts(store, source, error) &&
                  check_blocks(store, source, 0, source->rows, source->texts, error);
        lf_quiet_end(before);
        if (!ok) {
            source->texts = NULL;
            return false;
        }
    }
    memcpy(cells, source->texts + first, count * sizeof *source->texts);
    return true;
}

bool lf_read_source(lf_store *store, lf_cell_source *source, size_t first, size_t count,
                    void *cells, lf_error *error)
{
    if (first > source->rows || count > source->rows - first)
        return lf_damaged(store, error, "another table points past the end of %s", source->path);
    if (!count || source->first_checksum < 0) {
        lf_fill_missing(source->column.type, cells, count);
        return true;
    }
    return source->column.type == LF_TEXT ? read_texts(store, source, first, count, cells, error)
                                          : read_numbers(store, source, first, count, cells, error);
}

bool lf_store_read_column(lf_store *store, const lf_schema *schema, int column, size_t first,
                          size_t count, void *cells, lf_error *error)
{
    lf_cell_source *source = lf_open_column(store, schema, column, error);
    return source && lf_read_source(store, source, first, count, cells, error);
}

/* Finds the first row whose value is above `value`. A binary search visits more blocks than the
 * cache holds, so the first value of each visited block is kept in `block_starts`. */
static bool first_above(lf_store *store, lf_cell_source *source, int32_t value, size_t *row,
                        lf_error *error)
{
    size_t low = 0;
    for (size_t high = lf_block_count(source->rows); low < high;) {
        size_t middle = (low + high) / 2;
        int32_t *start = &source->block_starts[middle];
        if (!*start) {
            if (!lf_read_source(store, source, middle * LF_BLOCK_ROWS, 1, start, error))
                return false;
            ++*start;
        }
        if (*start - 1 <= value)
            low = middle + 1;
        else
            high = middle;
    }
    *row = 0;
    if (!low)
        return true;
    const int32_t *cells =
        (const int32_t *)(const void *)cached_block(store, source, low - 1, error);
    if (!cells)
        return false;
    size_t first = (low - 1) * LF_BLOCK_ROWS;
    *row =
        first + lf_rows_with(cells, LF_MIN(source->rows - first, (size_t)LF_BLOCK_ROWS), value).end;
    return true;
}

bool lf_store_find(lf_store *store, const lf_schema *schema, int32_t value, lf_row_range *rows,
                   lf_error *error)
{
    lf_cell_source *source = lf_open_column(store, schema, 0, error);
    if (!source)
        return false;
    if (!source->block_starts)
        source->block_starts = lf_store_own(store, lf_block_count(source->rows), sizeof(int32_t));
    if (!source->block_starts)
        return lf_no_memory(store, error);
    return first_above(store, source, value - 1, &rows->first, error) &&
           first_above(store, source, value, &rows->end, error);
}

bool lf_store_setting(lf_store *store, const char *key, const char **value, lf_error *error)
{
    const lf_schema *schema = &lf_settings_schema;
    *value = "";
    for (size_t row = 0; row < lf_store_rows(store, schema); row++) {
        const char *name = "";
        if (!lf_store_read_column(store, schema, LF_INDEX(settings, key), row, 1, &name, error))
            return false;
        if (lf_same(name, key))
            return lf_store_read_column(store, schema, LF_INDEX(settings, value), row, 1, value,
                                        error);
    }
    return true;
}
