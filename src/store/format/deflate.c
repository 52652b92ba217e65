#include "store/format/deflate.h"

#include "base/memory.h"

#include <zlib.h>
#ifdef LF_HAVE_LIBDEFLATE
#include <libdeflate.h>
#endif

struct lf_deflater {
    lf_buffer deflated;
    void *engine;
};

size_t lf_deflated_limit(size_t size)
{
    return size + size / 8 + 1024;
}

#ifdef LF_HAVE_LIBDEFLATE

static void *create_engine(void)
{
    return libdeflate_alloc_compressor(1);
}

static void destroy_engine(void *engine)
{
    libdeflate_free_compressor(engine);
}

static size_t run_engine(void *engine, lf_span cells, void *into, size_t room)
{
    return engine ? libdeflate_zlib_compress(engine, cells.data, cells.size, into, room) : 0;
}

#else

static void *create_engine(void)
{
    return NULL;
}

static void destroy_engine(void *engine)
{
    (void)engine;
}

static size_t run_engine(void *engine, lf_span cells, void *into, size_t room)
{
    (void)engine;
    uLongf size = room;
    return compress2(into, &size, (const Bytef *)cells.data, cells.size, 1) == Z_OK ? size : 0;
}

#endif

lf_deflater *lf_deflater_create(void)
{
    lf_deflater *deflater = lf_zalloc(1, sizeof *deflater);
    deflater->engine = create_engine();
    return deflater;
}

void lf_deflater_destroy(lf_deflater *deflater)
{
    if (!deflater)
        return;
    destroy_engine(deflater->engine);
    lf_buffer_free(&deflater->deflated);
    free(deflater);
}

lf_span lf_deflate(lf_deflater *deflater, lf_span cells)
{
    size_t room = lf_deflated_limit(cells.size);
    deflater->deflated.size = 0;
    char *into = lf_buffer_extend(&deflater->deflated, room);
    size_t size = run_engine(deflater->engine, cells, into, room);
    if (!size)
        lf_fatal("out of memory while compressing");
    return (lf_span){into, size};
}

bool lf_inflate(lf_span deflated, void *cells, size_t size)
{
#ifdef LF_HAVE_LIBDEFLATE
    struct libdeflate_decompressor *engine = libdeflate_alloc_decompressor();
    bool ok = engine && libdeflate_zlib_decompress(engine, deflated.data, deflated.size, cells,
                                                   size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(engine);
    return ok;
#else
    uLongf made = size;
    return uncompress(cells, &made, (const Bytef *)deflated.data, deflated.size) == Z_OK &&
           made == size;
#endif
}
