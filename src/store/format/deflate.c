#include "store/format/deflate.h"

#include "base/memory.h"

#ifdef LF_HAVE_ISAL
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#else
#include <zlib.h>
#endif

struct lf_deflater {
    lf_buffer deflated, scratch;
};

size_t lf_deflated_limit(size_t size)
{
    return size + size / 8 + 1024;
}

#ifdef LF_HAVE_ISAL

/* ISA-L 2.30 leaves the upper halves of the vector registers in use, and the arithmetic that
 * follows then takes up to twice as long. */
static void leave_isal(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("vzeroupper");
#endif
}

uint32_t lf_extend_crc(uint32_t crc, const void *bytes, size_t size)
{
    crc = crc32_gzip_refl(crc, bytes, size);
    leave_isal();
    return crc;
}

static size_t run_engine(lf_buffer *scratch, lf_span cells, void *into, size_t room)
{
    struct isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    /* Level 1 is no faster, and level 3 no smaller. */
    stream.level = 2;
    scratch->size = 0;
    stream.level_buf = (uint8_t *)lf_buffer_extend(scratch, ISAL_DEF_LVL2_DEFAULT);
    stream.level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream.gzip_flag = IGZIP_ZLIB;
    stream.end_of_stream = 1;
    stream.next_in = (uint8_t *)cells.data;
    stream.avail_in = (uint32_t)cells.size;
    stream.next_out = into;
    stream.avail_out = (uint32_t)room;
    int result = isal_deflate_stateless(&stream);
    leave_isal();
    return result == COMP_OK ? stream.total_out : 0;
}

bool lf_inflate(lf_span deflated, void *cells, size_t size)
{
    struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = ISAL_ZLIB;
    state.next_in = (uint8_t *)deflated.data;
    state.avail_in = (uint32_t)deflated.size;
    state.next_out = cells;
    state.avail_out = (uint32_t)size;
    int result = isal_inflate_stateless(&state);
    leave_isal();
    return result == ISAL_DECOMP_OK && state.total_out == size;
}

#else

uint32_t lf_extend_crc(uint32_t crc, const void *bytes, size_t size)
{
    return (uint32_t)crc32_z(crc, bytes, size);
}

static size_t run_engine(lf_buffer *scratch, lf_span cells, void *into, size_t room)
{
    (void)scratch;
    uLongf size = room;
    return compress2(into, &size, (const Bytef *)cells.data, cells.size, 1) == Z_OK ? size : 0;
}

bool lf_inflate(lf_span deflated, void *cells, size_t size)
{
    uLongf made = size;
    return uncompress(cells, &made, (const Bytef *)deflated.data, deflated.size) == Z_OK &&
           made == size;
}

#endif

lf_deflater *lf_deflater_create(void)
{
    return lf_zalloc(1, sizeof(lf_deflater));
}

void lf_deflater_destroy(lf_deflater *deflater)
{
    if (!deflater)
        return;
    lf_buffer_free(&deflater->scratch);
    lf_buffer_free(&deflater->deflated);
    free(deflater);
}

lf_span lf_deflate(lf_deflater *deflater, lf_span cells)
{
    size_t room = lf_deflated_limit(cells.size);
    deflater->deflated.size = 0;
    char *into = lf_buffer_extend(&deflater->deflated, room);
    size_t size = run_engine(&deflater->scratch, cells, into, room);
    if (!size)
        lf_fatal("cannot compress a column");
    return (lf_span){into, size};
}
