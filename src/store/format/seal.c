#include "store/format/seal.h"

#include "base/buffer.h"
#include "base/file.h"
#include "base/hash.h"
#include "model/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Beyond this, hashing takes about as long as HDF5 would. */
enum { MOST_BYTES = 32 << 20 };

/* It follows the columns, each an lf_extent and a path with its NUL, and comes before the hash. */
typedef struct {
    char mark[8];
    uint32_t format, is_compressed;
    uint64_t count, bytes;
} footer;

static const char mark[8] = "loopfold";

static bool hash_file(int file, uint64_t size, uint64_t *hash)
{
    enum { STEP = 64 * 1024 };
    char *bytes = malloc(STEP);
    bool ok = bytes;
    *hash = 0;
    for (uint64_t at = 0; ok && at < size; at += STEP) {
        size_t now = (size_t)LF_MIN(size - at, (uint64_t)STEP);
        ok = lf_read_at(file, bytes, now, at);
        *hash = ok ? 31 * *hash + lf_hash((lf_span){bytes, now}) : 0;
    }
    free(bytes);
    return ok;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const lf_sealed_column *)a)->path, ((const lf_sealed_column *)b)->path);
}

static bool append(lf_seal *seal, int file, uint64_t size)
{
    lf_buffer bytes = {0};
    LF_SORT(seal->columns, by_path);
    for (size_t i = 0; i < seal->columns.count; i++) {
        LF_PACK(&bytes, seal->columns.items[i].extent);
        lf_pack_text(&bytes, seal->columns.items[i].path);
    }
    footer end = {{0}, LF_FORMAT_VERSION, seal->is_compressed, seal->columns.count, bytes.size};
    memcpy(end.mark, mark, sizeof mark);
    LF_PACK(&bytes, end);
    uint64_t hash;
    bool ok = lf_write_at(file, bytes.data, bytes.size, size) &&
              hash_file(file, size + bytes.size, &hash) &&
              lf_write_at(file, &hash, sizeof hash, size + bytes.size);
    lf_buffer_free(&bytes);
    return ok;
}

bool lf_seal_write(lf_seal *seal, const char *path)
{
    struct stat status;
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    if (fstat(file, &status) == 0 &&
        (status.st_size > MOST_BYTES || append(seal, file, (uint64_t)status.st_size)))
        return close(file) == 0;
    int cause = errno;
    (void)close(file);
    errno = cause;
    return false;
}

static bool list_columns(lf_seal *seal, const footer *end)
{
    const char *next = seal->bytes, *limit = next + end->bytes;
    for (; seal->columns.count < end->count; next += strlen(next) + 1) {
        if ((size_t)(limit - next) <= sizeof(lf_extent))
            return false;
        lf_sealed_column *column = &seal->columns.items[seal->columns.count++];
        memcpy(&column->extent, next, sizeof(lf_extent));
        column->path = next += sizeof(lf_extent);
    }
    return true;
}

static bool is_unchanged(int file, uint64_t size)
{
    uint64_t stated, hash;
    return lf_read_at(file, &stated, sizeof stated, size) && hash_file(file, size, &hash) &&
           hash == stated;
}

bool lf_seal_read(lf_seal *seal, int file, uint64_t file_size, bool is_trusted)
{
    footer end;
    uint64_t hashed = file_size - sizeof(uint64_t), footer_at = hashed - sizeof end;
    if (file_size < sizeof end + sizeof(uint64_t) ||
        !lf_read_at(file, &end, sizeof end, footer_at) ||
        memcmp(end.mark, mark, sizeof mark) != 0 || end.format != LF_FORMAT_VERSION ||
        end.bytes > footer_at || !end.count || end.count > end.bytes / sizeof(lf_extent) ||
        (!is_trusted && !is_unchanged(file, hashed)))
        return false;
    *seal = (lf_seal){.columns.items = calloc(end.count, sizeof(lf_sealed_column)),
                      .is_compressed = end.is_compressed,
                      .bytes = malloc(end.bytes)};
    if (seal->columns.items && seal->bytes &&
        lf_read_at(file, seal->bytes, end.bytes, footer_at - end.bytes) &&
        !seal->bytes[end.bytes - 1] && list_columns(seal, &end))
        return true;
    lf_seal_free(seal);
    return false;
}

void lf_seal_free(lf_seal *seal)
{
    free(seal->columns.items);
    free(seal->bytes);
    *seal = (lf_seal){0};
}

size_t lf_seal_search(const lf_seal *seal, const char *path)
{
    size_t low = 0;
    for (size_t high = seal->columns.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(seal->columns.items[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const lf_extent *lf_seal_find(const lf_seal *seal, const char *path)
{
    size_t at = lf_seal_search(seal, path);
    return at < seal->columns.count && lf_same(seal->columns.items[at].path, path)
               ? &seal->columns.items[at].extent
               : NULL;
}
