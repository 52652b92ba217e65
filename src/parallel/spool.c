#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* fallocate */
#endif
#include "parallel/spool.h"

#include "base/batch.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    size_t rows;
    lf_columns columns;
} shape;

typedef struct {
    shape shape;
    char *memory; /* NULL if it is in the file */
    uint64_t offset;
} piece;

typedef struct {
    char *memory;
    size_t end; /* the pieces from here on are not in it */
} chunk;

struct lf_spool {
    const lf_schema *schema;
    const lf_replacement *output;
    LF_VECTOR(piece) pieces;
    LF_VECTOR(chunk) chunks;
    char *free;
    size_t free_size, allocated, budget;
    int file;
    uint64_t file_size;
    lf_buffer unwritten; /* what follows file_size */
    bool has_unchecked_writes;
};

static size_t column_bytes(const lf_schema *schema, shape it, int column)
{
    size_t size = it.columns >> column & 1 ? lf_type_size(schema->columns[column].type) : 0;
    return (it.rows * size + 7) / 8 * 8;
}

static size_t piece_bytes(const lf_schema *schema, shape it)
{
    size_t bytes = 0;
    for (int c = 0; c < schema->column_count; c++)
        bytes += column_bytes(schema, it, c);
    return bytes;
}

static shape shape_of(const lf_table *table, lf_columns columns)
{
    return (shape){table->rows, table->rows ? columns & lf_table_present(table) : 0};
}

static void copy_columns(char *into, const lf_table *table, shape it)
{
    for (int c = 0; c < table->schema->column_count; c++) {
        size_t bytes = column_bytes(table->schema, it, c);
        if (!bytes)
            continue;
        memset(into + bytes - 8, 0, 8);
        memcpy(into, table->column[c], it.rows * lf_type_size(table->schema->columns[c].type));
        into += bytes;
    }
}

static lf_table view_of(const lf_schema *schema, shape it, const char *bytes)
{
    lf_table view = {.schema = schema, .rows = it.rows};
    for (int c = 0; c < schema->column_count; c++)
        if (it.columns >> c & 1) {
            view.column[c] = (char *)bytes;
            bytes += column_bytes(schema, it, c);
        }
    return view;
}

void lf_piece_pack(lf_buffer *message, const lf_table *table, lf_columns columns)
{
    shape it = shape_of(table, columns);
    LF_PACK(message, it);
    copy_columns(lf_buffer_extend(message, piece_bytes(table->schema, it)), table, it);
}

lf_table lf_piece_unpack(lf_span *message, const lf_schema *schema)
{
    shape it;
    LF_UNPACK(message, it);
    return view_of(schema, it, lf_unpack_bytes(message, piece_bytes(schema, it)));
}

lf_spool *lf_spool_create(const lf_schema *schema, size_t budget, const lf_replacement *output)
{
    lf_spool *spool = lf_alloc(1, sizeof *spool);
    *spool = (lf_spool){
        .schema = schema, .output = output, .budget = lf_batch_bytes(budget), .file = -1};
    return spool;
}

void lf_spool_release(lf_spool *spool, size_t end)
{
    for (size_t i = 0; i < spool->chunks.count && spool->chunks.items[i].end <= end; i++) {
        free(spool->chunks.items[i].memory);
        spool->chunks.items[i].memory = NULL;
    }
    if (end >= spool->pieces.count && spool->file >= 0) {
        (void)close(spool->file);
        spool->file = -1;
    }
#ifdef FALLOC_FL_PUNCH_HOLE
    /* Where the file system cannot, the room comes back when the file is closed. */
    if (end < spool->pieces.count && spool->pieces.items[end].offset)
        (void)fallocate(spool->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                        (off_t)spool->pieces.items[end].offset);
#endif
}

void lf_spool_destroy(lf_spool *spool)
{
    if (!spool)
        return;
    lf_spool_release(spool, SIZE_MAX);
    free(spool->chunks.items);
    free(spool->pieces.items);
    lf_buffer_free(&spool->unwritten);
    free(spool);
}

static void add_chunk(lf_spool *spool, size_t size)
{
    const size_t huge_page = LF_MEBIBYTES(2);
    void *memory = NULL;
    if (posix_memalign(&memory, size < huge_page ? 64 : huge_page, size) != 0)
        lf_fatal("out of memory (asked for %zu bytes)", size);
#ifdef MADV_HUGEPAGE
    /* Only advice: it saves a page fault for every 4 KiB, which costs more than filling them. */
    if (size >= huge_page)
        (void)madvise(memory, size, MADV_HUGEPAGE);
#endif
    LF_PUSH(spool->chunks, (chunk){memory, 0});
    spool->free = memory;
    spool->free_size = size;
    spool->allocated += size;
}

/* NULL once the budget is spent. */
static char *take_memory(lf_spool *spool, size_t size)
{
    if (spool->file >= 0)
        return NULL;
    if (!spool->free || size > spool->free_size) {
        size_t bytes = LF_MAX(size, LF_MEBIBYTES(spool->allocated ? 8 : 1));
        bytes = LF_MIN(bytes, spool->budget - spool->allocated);
        if (!bytes || bytes < size)
            return NULL;
        add_chunk(spool, bytes);
    }
    spool->chunks.items[spool->chunks.count - 1].end = spool->pieces.count + 1;
    spool->free += size;
    spool->free_size -= size;
    return spool->free - size;
}

static void cannot_write(const lf_spool *spool)
{
    lf_fatal("cannot write scratch data beside %s: %s", spool->output->shown, strerror(errno));
}

/* NFS takes a write that its server has no room for, and later reads zeros in its place. */
static void check_writes(lf_spool *spool)
{
    if (spool->has_unchecked_writes && !lf_flush_to_server(spool->file))
        cannot_write(spool);
    spool->has_unchecked_writes = false;
}

static void flush(lf_spool *spool)
{
    if (!lf_write_at(spool->file, spool->unwritten.data, spool->unwritten.size, spool->file_size))
        cannot_write(spool);
    spool->has_unchecked_writes |= spool->unwritten.size > 0;
    spool->file_size += spool->unwritten.size;
    spool->unwritten.size = 0;
}

void lf_spool_add(lf_spool *spool, const lf_table *table, lf_columns columns)
{
    piece it = {.shape = shape_of(table, columns)};
    size_t size = piece_bytes(spool->schema, it.shape);
    char *into = it.memory = take_memory(spool, size);
    if (!into) {
        if (spool->file < 0)
            spool->file = lf_replacement_scratch(spool->output);
        if (spool->file < 0)
            lf_fatal("cannot make a scratch file beside %s: %s", spool->output->shown,
                     strerror(errno));
        if (spool->unwritten.size >= lf_batch_bytes(LF_MEBIBYTES(1)))
            flush(spool);
        it.offset = spool->file_size + spool->unwritten.size;
        into = lf_buffer_extend(&spool->unwritten, size);
    }
    copy_columns(into, table, it.shape);
    LF_PUSH(spool->pieces, it);
}

size_t lf_spool_pieces(const lf_spool *spool)
{
    return spool->pieces.count;
}

size_t lf_spool_rows(const lf_spool *spool, size_t index)
{
    return spool->pieces.items[index].shape.rows;
}

lf_columns lf_spool_columns(const lf_spool *spool, size_t index)
{
    return spool->pieces.items[index].shape.columns;
}

/* Reads pieces that follow each other in the file with one call, and returns how many. */
static size_t read_pieces(lf_spool *spool, const piece *pieces, size_t count, char **into,
                          lf_table *views)
{
    size_t size = 0, taken = 0;
    for (; taken < count && pieces[taken].offset == pieces[0].offset + size; taken++) {
        views[taken] = view_of(spool->schema, pieces[taken].shape, *into + size);
        size += piece_bytes(spool->schema, pieces[taken].shape);
    }
    flush(spool);
    check_writes(spool);
    if (!lf_read_at(spool->file, *into, size, pieces[0].offset))
        lf_fatal("cannot read scratch data beside %s: %s", spool->output->shown, strerror(errno));
    *into += size;
    return taken;
}

void lf_spool_view(lf_spool *spool, size_t first, size_t count, lf_buffer *room, lf_table *views)
{
    /* Those in memory come before those in the file. */
    size_t done = 0, size = 0;
    const piece *pieces = count ? spool->pieces.items + first : NULL;
    for (; done < count && pieces[done].memory; done++)
        views[done] = view_of(spool->schema, pieces[done].shape, pieces[done].memory);
    for (size_t i = done; i < count; i++)
        size += piece_bytes(spool->schema, pieces[i].shape);
    room->size = 0;
    for (char *into = lf_buffer_extend(room, size); done < count;)
        done += read_pieces(spool, pieces + done, count - done, &into, views + done);
}
