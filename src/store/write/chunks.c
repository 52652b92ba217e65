#include "store/write/chunks.h"

#include "parallel/team.h"
#include "store/format/deflate.h"

#include <errno.h>

/* Consecutive rows of one column. In a message, their bytes follow this header. */
typedef struct {
    size_t column, first, count, bytes;
} stretch;

/* A chunk that lacks some rows. Until ranks exchange them, those that it has are consecutive. */
typedef struct {
    stretch rows;
    char *cells;
} partial;

struct lf_chunker {
    const lf_target *target;
    const hid_t *datasets;
    const lf_schema *schema;
    size_t rows, chunk_rows;
    bool is_shared;
    lf_deflater *deflater;
    LF_VECTOR(partial) partials;
    lf_buffer deflated;
};

lf_chunker *lf_chunker_create(const lf_target *target, const hid_t *datasets,
                              const lf_schema *schema, size_t rows, bool is_shared)
{
    lf_chunker *chunker = lf_alloc(1, sizeof *chunker);
    *chunker = (lf_chunker){.target = target,
                            .datasets = datasets,
                            .schema = schema,
                            .rows = rows,
                            .chunk_rows = lf_chunk_rows(rows),
                            .is_shared = is_shared,
                            .deflater = lf_deflater_create()};
    return chunker;
}

static size_t cell_size(const lf_chunker *chunker, size_t column)
{
    return lf_type_size(chunker->schema->columns[column].type);
}

static void pack(lf_buffer *message, stretch rows, lf_span bytes)
{
    rows.bytes = bytes.size;
    LF_PACK(message, rows);
    lf_buffer_add(message, bytes.data, bytes.size);
}

static void deflate_chunk(lf_chunker *chunker, stretch rows, const char *cells)
{
    lf_span whole = {cells, chunker->chunk_rows * cell_size(chunker, rows.column)};
    rows.first -= rows.first % chunker->chunk_rows;
    pack(&chunker->deflated, rows, lf_deflate(chunker->deflater, whole));
}

static partial *partial_for(lf_chunker *chunker, stretch rows)
{
    for (size_t i = 0; i < chunker->partials.count; i++) {
        partial *it = &chunker->partials.items[i];
        if (it->rows.column == rows.column &&
            it->rows.first / chunker->chunk_rows == rows.first / chunker->chunk_rows)
            return it;
    }
    rows.count = 0;
    /* HDF5 stores even the last chunk at full size, so the rows past the end are zeros. */
    char *cells = lf_zalloc(chunker->chunk_rows, cell_size(chunker, rows.column));
    LF_PUSH(chunker->partials, (partial){rows, cells});
    return &chunker->partials.items[chunker->partials.count - 1];
}

/* Adds rows that lie within one chunk, and deflates the chunk once it is complete. */
static void add_rows(lf_chunker *chunker, stretch rows, const char *cells)
{
    if (rows.count == chunker->chunk_rows) {
        deflate_chunk(chunker, rows, cells);
        return;
    }
    size_t skip = rows.first % chunker->chunk_rows, size = cell_size(chunker, rows.column);
    partial *it = partial_for(chunker, rows);
    memcpy(it->cells + skip * size, cells, rows.count * size);
    it->rows.count += rows.count;
    if (it->rows.count < LF_MIN(chunker->chunk_rows, chunker->rows - (rows.first - skip)))
        return;
    deflate_chunk(chunker, rows, it->cells);
    free(it->cells);
    *it = chunker->partials.items[--chunker->partials.count];
}

static void write_deflated(lf_chunker *chunker)
{
    if (chunker->is_shared)
        lf_team_gather(&chunker->deflated);
    const bool has_file = !chunker->is_shared || lf_is_root();
    for (lf_span rest = lf_buffer_span(&chunker->deflated); has_file && rest.size;) {
        stretch rows;
        LF_UNPACK(&rest, rows);
        errno = 0;
        lf_must(chunker->target, H5Dwrite_chunk(chunker->datasets[rows.column], H5P_DEFAULT, 0,
                                                &(hsize_t){rows.first}, rows.bytes,
                                                lf_unpack_bytes(&rest, rows.bytes)));
    }
    chunker->deflated.size = 0;
}

void lf_chunker_put(lf_chunker *chunker, int column, size_t first, size_t count, const void *cells)
{
    stretch rows = {.column = (size_t)column, .first = first};
    for (; rows.first < first + count; rows.first += rows.count) {
        rows.count = LF_MIN(first + count - rows.first,
                            chunker->chunk_rows - rows.first % chunker->chunk_rows);
        add_rows(chunker, rows,
                 (const char *)cells + (rows.first - first) * cell_size(chunker, rows.column));
    }
    write_deflated(chunker);
}

/* Completes the chunks whose rows come from several ranks. With many ranks that is most chunks, so
 * they are dealt out among the ranks, and not all left to root. */
static void complete_partials(lf_chunker *chunker)
{
    size_t ranks = (size_t)lf_team_size();
    lf_buffer *outgoing = lf_team_messages(), incoming = {0};
    for (size_t i = 0; i < chunker->partials.count; i++) {
        const partial *it = &chunker->partials.items[i];
        size_t size = cell_size(chunker, it->rows.column);
        size_t number = it->rows.first / chunker->chunk_rows + it->rows.column;
        pack(&outgoing[number % ranks], it->rows,
             (lf_span){it->cells + it->rows.first % chunker->chunk_rows * size,
                       it->rows.count * size});
        free(it->cells);
    }
    chunker->partials.count = 0;
    lf_team_deliver(outgoing, &incoming);
    for (lf_span rest = lf_buffer_span(&incoming); rest.size;) {
        stretch rows;
        LF_UNPACK(&rest, rows);
        add_rows(chunker, rows, lf_unpack_bytes(&rest, rows.bytes));
    }
    lf_buffer_free(&incoming);
    write_deflated(chunker);
}

void lf_chunker_finish(lf_chunker *chunker)
{
    if (!chunker)
        return;
    if (chunker->is_shared)
        complete_partials(chunker);
    if (chunker->partials.count)
        lf_fatal("internal error: /%s lacks some rows", chunker->schema->name);
    lf_deflater_destroy(chunker->deflater);
    free(chunker->partials.items);
    lf_buffer_free(&chunker->deflated);
    free(chunker);
}
