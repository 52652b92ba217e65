#include "store/read/heap.h"

#include "base/file.h"

#include <errno.h>

/* A collection and each object in it start with 16 bytes that end in a size. */
enum { HEADER_BYTES = 16, SIZE_AT = 8 };

struct lf_heap_collection {
    uint64_t address;
    char *bytes;
    lf_span *objects; /* by index */
    size_t object_limit;
};

static uint64_t number_at(const char *bytes, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

static bool damaged(void)
{
    errno = EILSEQ;
    return false;
}

static bool index_objects(struct lf_heap_collection *collection, size_t size)
{
    collection->object_limit = LF_MIN(size / HEADER_BYTES + 1, (size_t)UINT16_MAX + 1);
    collection->objects = calloc(collection->object_limit, sizeof(lf_span));
    if (!collection->objects)
        return false;
    for (size_t at = HEADER_BYTES; at + HEADER_BYTES <= size;) {
        const char *header = collection->bytes + at;
        uint64_t index = number_at(header, 2), length = number_at(header + SIZE_AT, 8);
        if (!index) /* the free space, which comes last */
            return length == size - at || damaged();
        if (length > size - at - HEADER_BYTES)
            return damaged();
        if (index >= collection->object_limit) {
            /* If objects have been replaced, an index can exceed the number of objects. */
            lf_span *wider = calloc((size_t)UINT16_MAX + 1, sizeof *wider);
            if (!wider)
                return false;
            memcpy(wider, collection->objects, collection->object_limit * sizeof *wider);
            free(collection->objects);
            collection->objects = wider;
            collection->object_limit = (size_t)UINT16_MAX + 1;
        }
        collection->objects[index] = (lf_span){header + HEADER_BYTES, length};
        at += HEADER_BYTES + (length + 7) / 8 * 8;
    }
    return true;
}

static bool load(lf_heap *heap, struct lf_heap_collection *collection)
{
    char header[HEADER_BYTES];
    uint64_t address = collection->address;
    if (address > heap->file_size || heap->file_size - address < HEADER_BYTES)
        return damaged();
    if (!lf_read_at(heap->file, header, sizeof header, address))
        return false;
    uint64_t size = number_at(header + SIZE_AT, 8);
    if (memcmp(header, "GCOL\1", 5) != 0 || size < HEADER_BYTES || size > heap->file_size - address)
        return damaged();
    heap->bytes += size;
    collection->bytes = malloc(size);
    return collection->bytes && lf_read_at(heap->file, collection->bytes, size, address) &&
           index_objects(collection, size);
}

static const struct lf_heap_collection *find(lf_heap *heap, uint64_t address)
{
    if (heap->latest < heap->count && heap->collections[heap->latest].address == address)
        return &heap->collections[heap->latest];
    size_t low = 0;
    for (size_t high = heap->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (heap->collections[middle].address == address)
            return &heap->collections[heap->latest = middle];
        if (heap->collections[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    if (heap->count == heap->capacity) {
        void *wider = realloc(heap->collections, (2 * heap->count + 8) * sizeof *heap->collections);
        if (!wider)
            return NULL;
        heap->collections = wider;
        heap->capacity = 2 * heap->count + 8;
    }
    struct lf_heap_collection loaded = {.address = address}, *slot = &heap->collections[low];
    if (!load(heap, &loaded)) {
        free(loaded.bytes);
        free(loaded.objects);
        return NULL;
    }
    memmove(slot + 1, slot, (heap->count++ - low) * sizeof *slot);
    *slot = loaded;
    return slot;
}

bool lf_heap_text(lf_heap *heap, const char reference[LF_HEAP_REFERENCE_BYTES], lf_span *text)
{
    uint64_t length = number_at(reference, 4), index = number_at(reference + 12, 4);
    const struct lf_heap_collection *collection = find(heap, number_at(reference + 4, 8));
    if (!collection)
        return false;
    if (index >= collection->object_limit)
        return damaged();
    *text = collection->objects[index];
    return (text->data && text->size == length) || damaged();
}

void lf_heap_empty(lf_heap *heap)
{
    for (size_t i = 0; i < heap->count; i++) {
        free(heap->collections[i].bytes);
        free(heap->collections[i].objects);
    }
    free(heap->collections);
    *heap = (lf_heap){.file = heap->file, .file_size = heap->file_size};
}
