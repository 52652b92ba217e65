#include "store/write/additions.h"

#include "parallel/team.h"
#include "store/write/chunks.h"

#include <errno.h>

enum { CONVERSION_BYTES = 32 * 1024 };

typedef struct {
    const lf_schema *schema;
    size_t rows;
    int64_t first_checksum[LF_MAX_COLUMNS];
} table_record;

struct lf_writer {
    lf_target target;
    bool resumed;
    bool has_file; /* if the store is compressed, only root opens the file in part 1 */
    hid_t transfer;
    LF_VECTOR(uint32_t) checksums;
    /* The tables of part 1. Part 2 adds their attributes and unwritten columns, since MPI-IO would
     * give an unwritten dataset all its space. */
    LF_VECTOR(table_record) unfinished;
    table_record table;
    hid_t group, datasets[LF_MAX_COLUMNS];
    lf_chunker *chunker; /* NULL unless the table is compressed */
};

static int64_t reserve_checksums(lf_writer *writer, size_t rows)
{
    size_t first = writer->checksums.count;
    for (size_t i = 0; i < lf_block_count(rows); i++)
        LF_PUSH(writer->checksums, 0);
    return (int64_t)first;
}

static bool is_deflated(const lf_writer *writer, const lf_column *column, size_t rows)
{
    return writer->target.options.compress && column->type != LF_TEXT && rows;
}

static hid_t make_column(lf_writer *writer, hid_t group, const lf_column *column, size_t rows,
                         bool written)
{
    const lf_target *target = &writer->target;
    hid_t type = lf_file_type(target, column), properties = lf_dataset_properties(target);
    if (!written) {
        double missing;
        lf_fill_missing(column->type, &missing, 1);
        lf_must(target, H5Pset_fill_value(properties, type, &missing));
    } else if (is_deflated(writer, column, rows)) {
        lf_must(target, H5Pset_chunk(properties, 1, &(hsize_t){lf_chunk_rows(rows)}));
        /* There is no shuffle filter: it would break up the repeated values among a report's
         * figures. */
        lf_must(target, H5Pset_deflate(properties, 1));
    }
    hid_t dataset = lf_make_dataset(target, group, column->name, type, rows, properties);
    lf_close(target, type);
    return dataset;
}

static void write_cells(lf_writer *writer, hid_t dataset, hid_t type, size_t first, size_t count,
                        const void *cells)
{
    const lf_target *target = &writer->target;
    hsize_t start = first, length = LF_MAX(count, 1);
    hid_t memory = lf_must(target, H5Screate_simple(1, &length, NULL));
    hid_t file = lf_must(target, H5Dget_space(dataset));
    if (count) {
        lf_must(target, H5Sselect_hyperslab(file, H5S_SELECT_SET, &start, NULL, &length, NULL));
    } else {
        lf_must(target, H5Sselect_none(memory));
        lf_must(target, H5Sselect_none(file));
    }
    errno = 0;
    lf_must(target,
            H5Dwrite(dataset, type, memory, file, writer->transfer, count ? cells : &start));
    lf_close(target, file);
    lf_close(target, memory);
}

static void write_column(lf_writer *writer, hid_t dataset, const lf_column *column, size_t first,
                         size_t count, const void *cells)
{
    hid_t type = lf_must(&writer->target, lf_memory_type(column));
    write_cells(writer, dataset, type, first, count, cells);
    lf_close(&writer->target, type);
}

lf_writer *lf_writer_create(const lf_writer_options *options)
{
    lf_writer *writer = lf_zalloc(1, sizeof *writer);
    lf_target *target = &writer->target;
    target->options = *options;
    LF_RESERVE(writer->checksums, 1);
    writer->has_file = !options->compress || lf_is_root();
    if (!writer->has_file)
        return writer;
    bool uses_mpi_io = options->collective && !options->compress;
    lf_open_target(target, true, uses_mpi_io);
    writer->transfer = lf_must(target, H5Pcreate(H5P_DATASET_XFER));
    if (uses_mpi_io)
        lf_must(target, H5Pset_dxpl_mpio(writer->transfer, H5FD_MPIO_COLLECTIVE));
    return writer;
}

/* Makes /breakdowns and its groups for the first table in them. */
static void make_parents(const lf_target *target, const char *path)
{
    static const char *const descriptions[] = {
        "Profiled Time divided into parts other than loops",
        "The parts of one sort, and their tables as the loops have them in the root group"};
    lf_arena arena = {0};
    const char *slash = strchr(path, '/');
    for (size_t depth = 0; slash && depth < LF_COUNT(descriptions); depth++) {
        const char *parent = lf_arena_span(&arena, (lf_span){path, (size_t)(slash - path)});
        if (!lf_must(target, H5Lexists(target->file, parent, H5P_DEFAULT)))
            lf_close(target, lf_make_group(target, parent, descriptions[depth]));
        slash = strchr(slash + 1, '/');
    }
    lf_arena_free(&arena);
}

void lf_writer_begin_table(lf_writer *writer, const lf_schema *schema, size_t rows,
                           lf_columns written)
{
    writer->table = (table_record){.schema = schema, .rows = rows};
    const lf_target *target = &writer->target;
    if (writer->has_file) {
        make_parents(target, schema->name);
        writer->group = lf_make_group(target, schema->name, schema->description);
    }
    if (target->options.compress && rows)
        writer->chunker = lf_chunker_create(target, writer->datasets, schema, rows,
                                            target->options.collective && !writer->resumed);
    for (int c = 0; c < schema->column_count; c++) {
        bool has_cells = rows && (written >> c & 1);
        writer->table.first_checksum[c] = has_cells ? reserve_checksums(writer, rows) : -1;
        writer->datasets[c] =
            has_cells && writer->has_file
                ? make_column(writer, writer->group, &schema->columns[c], rows, true)
                : H5I_INVALID_HID;
    }
}

void lf_writer_put(lf_writer *writer, int column, size_t first, size_t count, const void *cells)
{
    const table_record *table = &writer->table;
    if (!table->rows)
        return;
    lf_add_checksums(writer->checksums.items + table->first_checksum[column],
                     table->schema->columns[column].type, cells, first, count, table->rows);
    if (is_deflated(writer, &table->schema->columns[column], table->rows))
        lf_chunker_put(writer->chunker, column, first, count, cells);
    else
        write_column(writer, writer->datasets[column], &table->schema->columns[column], first,
                     count, cells);
}

/* Creates the columns that were not written, and gives every column its attributes and its
 * scale. */
static void complete_table(lf_writer *writer)
{
    const lf_target *target = &writer->target;
    const table_record *table = &writer->table;
    hid_t scale = lf_make_scale(target, writer->group, "row", table->rows);
    for (int c = 0; c < table->schema->column_count; c++) {
        const lf_column *column = &table->schema->columns[c];
        if (table->first_checksum[c] < 0)
            writer->datasets[c] =
                make_column(writer, writer->group, column, table->rows, !table->rows);
        lf_describe(target, writer->datasets[c], column, table->first_checksum[c]);
    }
    lf_attach_columns(target, scale, writer->datasets, (size_t)table->schema->column_count);
    lf_close(target, scale);
}

void lf_writer_end_table(lf_writer *writer)
{
    lf_chunker_finish(writer->chunker);
    writer->chunker = NULL;
    if (writer->resumed)
        complete_table(writer);
    else
        LF_PUSH(writer->unfinished, writer->table);
    if (!writer->has_file)
        return;
    for (int c = 0; c < writer->table.schema->column_count; c++)
        if (writer->datasets[c] >= 0)
            lf_close(&writer->target, writer->datasets[c]);
    lf_close(&writer->target, writer->group);
}

uint32_t *lf_writer_end_collective(lf_writer *writer, size_t *count)
{
    if (writer->has_file) {
        lf_close(&writer->target, writer->transfer);
        lf_close(&writer->target, writer->target.file);
    }
    *count = writer->checksums.count;
    return writer->checksums.items;
}

void lf_writer_resume(lf_writer *writer)
{
    lf_target *target = &writer->target;
    writer->resumed = writer->has_file = true;
    /* By default HDF5 allocates and clears two buffers of 1 MiB for each column of text. */
    writer->transfer = lf_must(target, H5Pcreate(H5P_DATASET_XFER));
    lf_must(target, H5Pset_buffer(writer->transfer, CONVERSION_BYTES, NULL, NULL));
    lf_open_target(target, false, false);
    lf_commit_enums(target);
    for (size_t i = 0; i < writer->unfinished.count; i++) {
        const table_record *table = &writer->unfinished.items[i];
        writer->table = *table;
        writer->group = lf_must(target, H5Gopen2(target->file, table->schema->name, H5P_DEFAULT));
        for (int c = 0; c < table->schema->column_count; c++)
            if (table->first_checksum[c] >= 0)
                writer->datasets[c] = lf_must(
                    target, H5Dopen2(writer->group, table->schema->columns[c].name, H5P_DEFAULT));
        lf_writer_end_table(writer);
    }
}

void lf_writer_add_table(lf_writer *writer, const lf_table *table)
{
    lf_writer_begin_table(writer, table->schema, table->rows, lf_table_present(table));
    for (int c = 0; c < table->schema->column_count; c++)
        if (table->column[c])
            lf_writer_put(writer, c, 0, table->rows, table->column[c]);
    lf_writer_end_table(writer);
}

static int64_t add_checksums(lf_writer *writer, lf_type type, const void *cells, size_t rows)
{
    int64_t first = reserve_checksums(writer, rows);
    lf_add_checksums(writer->checksums.items + first, type, cells, 0, rows, rows);
    return first;
}

void lf_writer_add_keyed(lf_writer *writer, const char *group, const lf_keyed *keyed, size_t rows)
{
    const lf_target *target = &writer->target;
    lf_arena arena = {0};
    const char *path = lf_arena_format(&arena, "runs/%s", group);
    hid_t parent = lf_make_group(target, path, lf_arena_format(&arena, "The runs' %s", group));
    hid_t scale = lf_must(target, H5Dopen2(target->file, "/runs/row", H5P_DEFAULT));
    hid_t *datasets = lf_arena_alloc(&arena, keyed->count, sizeof *datasets);
    for (size_t i = 0; i < keyed->count; i++) {
        lf_column column = {keyed->keys[i], "", "", "Empty where unset", .type = LF_TEXT};
        datasets[i] = make_column(writer, parent, &column, rows, true);
        write_column(writer, datasets[i], &column, 0, rows, keyed->values[i]);
        lf_describe(target, datasets[i], &column,
                    add_checksums(writer, LF_TEXT, keyed->values[i], rows));
    }
    lf_attach_columns(target, scale, datasets, keyed->count);
    for (size_t i = 0; i < keyed->count; i++)
        lf_close(target, datasets[i]);
    lf_close(target, scale);
    lf_close(target, parent);
    lf_arena_free(&arena);
}

/* Packs the rows as records with no padding, and returns their type. */
static hid_t pack_records(const lf_target *target, const lf_table *table, char **records)
{
    const lf_schema *schema = table->schema;
    size_t width = 0, offset = 0;
    for (int c = 0; c < schema->column_count; c++)
        width += lf_type_size(schema->columns[c].type);
    *records = lf_alloc(table->rows, width);
    hid_t type = lf_must(target, H5Tcreate(H5T_COMPOUND, width));
    for (int c = 0; c < schema->column_count; c++) {
        size_t size = lf_type_size(schema->columns[c].type);
        hid_t member = lf_must(target, lf_memory_type(&schema->columns[c]));
        lf_must(target, H5Tinsert(type, schema->columns[c].name, offset, member));
        lf_close(target, member);
        for (size_t row = 0; row < table->rows; row++)
            memcpy(*records + row * width + offset, (const char *)table->column[c] + row * size,
                   size);
        offset += size;
    }
    return type;
}

void lf_writer_add_digest(lf_writer *writer, const lf_table *digest)
{
    const lf_target *target = &writer->target;
    const lf_schema *schema = digest->schema;
    hid_t group = lf_must(target, H5Lexists(target->file, "digest", H5P_DEFAULT))
                      ? lf_must(target, H5Gopen2(target->file, "digest", H5P_DEFAULT))
                      : lf_make_group(target, "digest", "The most telling rows, with names inline");
    char *records;
    hid_t memory = pack_records(target, digest, &records), type = lf_must(target, H5Tcopy(memory));
    lf_commit(target, lf_digest_name(schema), type);
    hid_t dataset = lf_make_dataset(target, group, lf_digest_name(schema), type, digest->rows,
                                    lf_dataset_properties(target));
    if (digest->rows)
        write_cells(writer, dataset, memory, 0, digest->rows, records);
    int64_t first = (int64_t)writer->checksums.count;
    for (int c = 0; c < schema->column_count; c++)
        add_checksums(writer, schema->columns[c].type, digest->column[c], digest->rows);

    lf_arena arena = {0};
    hid_t scale = lf_make_scale(
        target, group, lf_arena_format(&arena, "%s_row", lf_digest_name(schema)), digest->rows);
    lf_attach_columns(target, scale, &dataset, 1);
    lf_describe(target, dataset, &(lf_column){.units = "", .description = schema->description},
                first);
    /* h5dump shows only the name of a committed type, so it would not say what the fields are. */
    const char *names = schema->columns[0].name;
    for (int c = 1; c < schema->column_count; c++)
        names = lf_arena_format(&arena, "%s, %s", names, schema->columns[c].name);
    lf_set_text(target, dataset, "columns", names);
    hid_t objects[] = {scale, dataset, type, memory, group};
    for (size_t i = 0; i < LF_COUNT(objects); i++)
        lf_close(target, objects[i]);
    lf_arena_free(&arena);
    free(records);
}

static void add_checksum_table(lf_writer *writer)
{
    const lf_target *target = &writer->target;
    size_t count = writer->checksums.count;
    hid_t group = lf_make_group(target, "checksums", "A block of 16384 rows of one column");
    hid_t scale = lf_make_scale(target, group, "row", count);
    hid_t dataset = lf_make_dataset(target, target->file, LF_CHECKSUMS, H5T_NATIVE_UINT32, count,
                                    lf_dataset_properties(target));
    write_cells(writer, dataset, H5T_NATIVE_UINT32, 0, count, writer->checksums.items);
    lf_attach_columns(target, scale, &dataset, 1);
    lf_describe(target, dataset,
                &(lf_column){"crc32", .units = "", .description = "CRC-32 of the block's cells"},
                -1);
    lf_close(target, dataset);
    lf_close(target, scale);
    lf_close(target, group);
}

void lf_writer_add_settings(lf_writer *writer, const char *job)
{
    const lf_target *target = &writer->target;
    const char *keys[] = {"version", "job"}, *values[] = {LF_VERSION, job};
    lf_settings settings = LF_EMPTY(settings);
    settings.rows = LF_COUNT(keys);
    settings.key = keys;
    settings.value = values;
    lf_writer_add_table(writer, &settings.table);
    add_checksum_table(writer);
    lf_set_text(target, target->file, "format", "loopfold");
    lf_set_integer(target, target->file, "format_version", LF_FORMAT_VERSION);
    for (size_t i = 0; i < LF_COUNT(keys); i++)
        lf_set_text(target, target->file, keys[i], values[i]);
}

void lf_writer_carry_over(lf_writer *writer, const char *store, bool is_replaced)
{
    lf_copy_additions(&writer->target, store, is_replaced);
}

void lf_writer_finish(lf_writer *writer)
{
    const lf_target *target = &writer->target;
    lf_close(target, writer->transfer);
    /* HDF5 puts off closing a file, and so its last errors, while an object in it is open. */
    if (lf_must(target, H5Fget_obj_count(target->file, H5F_OBJ_ALL | H5F_OBJ_LOCAL)) != 1)
        lf_fatal("internal error: an object of %s is still open", target->options.output->shown);
    lf_close(target, target->file);
}

void lf_writer_destroy(lf_writer *writer)
{
    if (!writer)
        return;
    free(writer->checksums.items);
    free(writer->unfinished.items);
    free(writer);
}
