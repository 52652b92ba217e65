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
    lf_shape shape;
    char *memory; /* NULL if it is in the file, or has no rows */
    uint64_t offset;
} block;

typedef struct {
    char *memory;
    size_t end; /* one more than the highest index of a block in it */
} chunk;

struct lf_spool {
    const lf_schema *schema;
    const lf_replacement *output;
    LF_VECTOR(block) blocks;
    LF_VECTOR(chunk) chunks;
    char *free;
    size_t free_size, allocated, budget;
    int file;
    uint64_t file_size;
    lf_buffer unwritten; /* what follows file_size */
    bool has_unchecked_writes, is_out_of_order;
};

lf_spool *lf_spool_create(const lf_schema *schema, size_t budget, const lf_replacement *output)
{
    lf_spool *spool = lf_alloc(1, sizeof *spool);
    *spool = (lf_spool){
        .schema = schema, .output = output, .budget = lf_batch_bytes(budget), .file = -1};
    return spool;
}

void lf_spool_release(lf_spool *spool, size_t end)
{
    for (size_t i = 0; i < spool->chunks.count; i++)
        if (spool->chunks.items[i].end <= end) {
            free(spool->chunks.items[i].memory);
            spool->chunks.items[i].memory = NULL;
        }
    if (end >= spool->blocks.count && spool->file >= 0) {
        (void)close(spool->file);
        spool->file = -1;
    }
#ifdef FALLOC_FL_PUNCH_HOLE
    /* If the file system cannot punch holes, the space is freed when the file is closed. */
    if (!spool->is_out_of_order && end < spool->blocks.count && spool->blocks.items[end].offset)
        (void)fallocate(spool->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                        (off_t)spool->blocks.items[end].offset);
#endif
}

void lf_spool_destroy(lf_spool *spool)
{
    if (!spool)
        return;
    lf_spool_release(spool, SIZE_MAX);
    free(spool->chunks.items);
    free(spool->blocks.items);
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
    /* This may fail harmlessly. Huge pages save a page fault for every 4 KiB, and a fault costs
     * more than filling the page. */
    if (size >= huge_page)
        (void)madvise(memory, size, MADV_HUGEPAGE);
#endif
    LF_PUSH(spool->chunks, (chunk){memory, 0});
    spool->free = memory;
    spool->free_size = size;
    spool->allocated += size;
}

/* Makes sure that `size` bytes of memory are free. Returns false once the budget is spent. */
static bool reserve_memory(lf_spool *spool, size_t size)
{
    if (spool->file >= 0)
        return false;
    if (size <= spool->free_size)
        return true;
    size_t bytes = LF_MAX(size, LF_MEBIBYTES(spool->allocated ? 8 : 1));
    bytes = LF_MIN(bytes, spool->budget - spool->allocated);
    if (bytes >= size)
        add_chunk(spool, bytes);
    return bytes >= size;
}

static void cannot_write(const lf_spool *spool)
{
    lf_fatal("cannot write scratch data beside %s: %s", spool->output->shown, strerror(errno));
}

/* NFS accepts a write that its server has no room for, and later reads zeros in its place. So
 * writes are flushed to the server, which reports the error, before they are read back. */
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

static size_t size_of(const lf_spool *spool, lf_shape shape)
{
    return lf_shape_bytes(spool->schema, shape, LF_ALL_COLUMNS);
}

static block keep_in_memory(lf_spool *spool, size_t index, const lf_table *table, lf_shape wide)
{
    block it = {lf_row_block_make(spool->free, table, wide), spool->free, 0};
    size_t size = size_of(spool, it.shape);
    spool->free += size;
    spool->free_size -= size;
    chunk *last = &spool->chunks.items[spool->chunks.count - 1];
    last->end = LF_MAX(last->end, index + 1);
    return it;
}

static block spill(lf_spool *spool, const lf_table *table, lf_shape wide)
{
    if (spool->file < 0)
        spool->file = lf_replacement_scratch(spool->output);
    if (spool->file < 0)
        lf_fatal("cannot make a scratch file beside %s: %s", spool->output->shown, strerror(errno));
    if (spool->unwritten.size >= lf_batch_bytes(LF_MEBIBYTES(1)))
        flush(spool);
    size_t start = spool->unwritten.size;
    char *into = lf_buffer_extend(&spool->unwritten, size_of(spool, wide));
    block it = {lf_row_block_make(into, table, wide), NULL, spool->file_size + start};
    spool->unwritten.size = start + size_of(spool, it.shape);
    return it;
}

void lf_spool_put(lf_spool *spool, size_t index, const lf_table *table, lf_columns columns)
{
    spool->is_out_of_order |= index < spool->blocks.count;
    while (spool->blocks.count <= index)
        LF_PUSH(spool->blocks, (block){.offset = spool->file_size + spool->unwritten.size});
    block *it = &spool->blocks.items[index];
    it->shape = lf_shape_of(table, columns);
    if (it->shape.columns)
        *it = reserve_memory(spool, size_of(spool, it->shape))
                  ? keep_in_memory(spool, index, table, it->shape)
                  : spill(spool, table, it->shape);
}

void lf_spool_add(lf_spool *spool, const lf_table *table, lf_columns columns)
{
    lf_spool_put(spool, spool->blocks.count, table, columns);
}

size_t lf_spool_blocks(const lf_spool *spool)
{
    return spool->blocks.count;
}

size_t lf_spool_rows(const lf_spool *spool, size_t index)
{
    return spool->blocks.items[index].shape.rows;
}

lf_columns lf_spool_columns(const lf_spool *spool, size_t index)
{
    return spool->blocks.items[index].shape.columns;
}

static void read_file(lf_spool *spool, char *into, size_t size, uint64_t offset)
{
    if (!size)
        return;
    flush(spool);
    check_writes(spool);
    if (!lf_read_at(spool->file, into, size, offset))
        lf_fatal("cannot read scratch data beside %s: %s", spool->output->shown, strerror(errno));
}

void lf_spool_load(lf_spool *spool, size_t first, size_t count, lf_buffer *room,
                   lf_row_block *blocks)
{
    size_t size = 0;
    for (size_t i = first; i < first + count; i++)
        size += spool->blocks.items[i].memory ? 0 : size_of(spool, spool->blocks.items[i].shape);
    room->size = 0;
    char *into = lf_buffer_extend(room, size);
    /* Blocks that follow each other in the file are read with one call. */
    uint64_t offset = 0;
    size_t unread = 0;
    for (size_t i = 0; i < count; i++) {
        const block *it = &spool->blocks.items[first + i];
        blocks[i] =
            lf_row_block_at(it->memory ? it->memory : into + unread, spool->schema, it->shape);
        if (it->memory)
            continue;
        if (it->offset != offset + unread) {
            read_file(spool, into, unread, offset);
            into += unread;
            offset = it->offset;
            unread = 0;
        }
        unread += size_of(spool, it->shape);
    }
    read_file(spool, into, unread, offset);
}

lf_table lf_spool_view(lf_spool *spool, size_t index, lf_columns columns, lf_buffer *room)
{
    const block *it = &spool->blocks.items[index];
    /* The columns after the last that is wanted are not read. */
    lf_shape shape = it->shape;
    shape.columns &= LF_ALL_COLUMNS >> __builtin_clzll(columns | 1);
    size_t to_read = it->memory ? 0 : size_of(spool, shape);
    size_t to_widen = size_of(spool, (lf_shape){shape.rows, shape.narrow & columns, 0});
    room->size = 0;
    char *into = lf_buffer_extend(room, to_read + to_widen);
    read_file(spool, into, to_read, it->offset);
    lf_row_block found = lf_row_block_at(it->memory ? it->memory : into, spool->schema, shape);
    return lf_row_block_view(&found, columns, into + to_read);
}
