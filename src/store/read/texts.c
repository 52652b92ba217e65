/* Loading a column of text, whole. */
#include "store/read/reading.h"

#include "base/file.h"

#include <errno.h>

enum { KEPT_HEAP_BYTES = 128 * 1024 };

/* Copies the texts into one block that the store owns. */
static bool keep(lf_store *store, lf_cell_source *source, const lf_span *texts, lf_error *error)
{
    /* Neighbours are often equal, and then share their copy. */
    size_t bytes = 1;
    for (size_t row = 0; row < source->rows; row++)
        bytes += texts[row].size + 1;
    const char **kept = lf_store_own(store, source->rows, sizeof *kept);
    char *next = lf_store_own(store, bytes, 1);
    if (!kept || !next)
        return lf_no_memory(store, error);
    for (size_t row = 0; row < source->rows; row++) {
        if (row && texts[row].size == texts[row - 1].size &&
            memcmp(texts[row].data, kept[row - 1], texts[row].size) == 0) {
            kept[row] = kept[row - 1];
            continue;
        }
        if (texts[row].size)
            memcpy(next, texts[row].data, texts[row].size);
        kept[row] = next;
        next += texts[row].size + 1;
    }
    source->texts = kept;
    return true;
}

static bool load_from_heap(lf_store *store, lf_cell_source *source, haddr_t address, lf_span *texts,
                           lf_error *error)
{
    char *references = calloc(source->rows, source->stride);
    bool ok = references &&
              lf_read_at(store->heap.file, references, source->rows * source->stride, address);
    for (size_t row = 0; ok && row < source->rows; row++)
        ok = lf_heap_text(&store->heap, references + row * source->stride + source->offset,
                          &texts[row]);
    if (ok)
        ok = keep(store, source, texts, error);
    else if (errno == ENOMEM)
        lf_no_memory(store, error);
    else
        lf_damaged(store, error, "cannot read the text of %s (%s)", source->path,
                   errno == EILSEQ ? "its heap is corrupt" : strerror(errno));
    /* Short columns share heap collections, so a few are kept loaded for the next column. */
    if (store->heap.bytes > KEPT_HEAP_BYTES)
        lf_heap_empty(&store->heap);
    free(references);
    return ok;
}

/* Reads the texts through HDF5, for a store that another tool has repacked into a layout that
 * heap.c cannot read. */
static bool load_through_hdf5(lf_store *store, lf_cell_source *source, lf_span *texts,
                              lf_error *error)
{
    char **read = calloc(source->rows, sizeof *read);
    if (!read)
        return lf_no_memory(store, error);
    bool ok = H5Dread(source->dataset, source->type, H5S_ALL, H5S_ALL, H5P_DEFAULT, read) >= 0 ||
              lf_unreadable(store, source->path, error);
    for (size_t row = 0; ok && row < source->rows; row++)
        texts[row] = lf_span_of(read[row] ? read[row] : "");
    bool was_read = ok;
    ok = ok && keep(store, source, texts, error);
    for (size_t row = 0; was_read && row < source->rows; row++)
        (void)H5free_memory(read[row]);
    free(read);
    return ok;
}

bool lf_load_texts(lf_store *store, lf_cell_source *source, lf_error *error)
{
    lf_span *texts = calloc(source->rows, sizeof *texts);
    if (!texts)
        return lf_no_memory(store, error);
    haddr_t address = H5Dget_offset(source->dataset);
    bool is_plain = store->plain_layout && address != HADDR_UNDEF &&
                    H5Dget_storage_size(source->dataset) == source->rows * source->stride;
    bool ok = is_plain ? load_from_heap(store, source, address, texts, error)
                       : load_through_hdf5(store, source, texts, error);
    free(texts);
    return ok;
}
