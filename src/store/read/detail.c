#include "store/read/detail.h"

bool lf_read_detail_of_run(lf_detail_reader *reader, lf_detail_kind kind, int32_t run,
                           lf_arena *arena, lf_detail_rows *rows, lf_error *error)
{
    lf_table *table = &reader->tables[kind];
    lf_row_range range = {0};
    *rows = (lf_detail_rows){0};
    table->schema = lf_detail_schemas[kind];
    if (lf_store_rows(reader->store, table->schema) &&
        !lf_store_find(reader->store, table->schema, run, &range, error))
        return false;
    if (range.first >= range.end)
        return true;
    reader->texts.schema = &lf_shared_texts_schema;
    if (!reader->texts.rows && !lf_store_read_all(reader->store, &reader->texts.table, error)) {
        reader->texts.rows = 0;
        return false;
    }
    if (!lf_store_read(reader->store, table, LF_ALL_COLUMNS, range.first, range.end - range.first,
                       error))
        return false;
    *rows = lf_detail_of_table(table, reader->texts.text, arena);
    return true;
}

void lf_detail_reader_free(lf_detail_reader *reader)
{
    if (reader->texts.schema)
        lf_table_free(&reader->texts.table);
    for (lf_table *table = reader->tables; table < reader->tables + LF_DETAIL_KINDS; table++)
        if (table->schema)
            lf_table_free(table);
}
