/* Reading a compressed column without HDF5's filter. */
#include "store/format/deflate.h"
#include "store/read/reading.h"

#include <stdlib.h>

bool lf_has_own_chunks(hid_t dataset, size_t rows)
{
    if (H5Dget_offset(dataset) != HADDR_UNDEF)
        return false;
    hid_t properties = H5Dget_create_plist(dataset);
    hsize_t chunk_rows = 0;
    bool has =
        properties >= 0 && H5Pget_nfilters(properties) == 1 &&
        H5Pget_filter2(properties, 0, NULL, NULL, NULL, 0, NULL, NULL) == H5Z_FILTER_DEFLATE &&
        H5Pget_chunk(properties, 1, &chunk_rows) == 1 && chunk_rows == lf_chunk_rows(rows);
    lf_release(properties);
    return has;
}

/* Reads the chunk that starts at row `first`, still deflated. Returns its size, or 0 on failure. */
static size_t read_deflated(hid_t dataset, hsize_t first, char *into, size_t room)
{
    hsize_t size = 0;
    uint32_t skipped_filters = 0;
    if (H5Dget_chunk_storage_size(dataset, &first, &size) < 0 || size > room)
        return 0;
#if H5_VERSION_GE(2, 0, 0)
    herr_t result = H5Dread_chunk2(dataset, H5P_DEFAULT, &first, &skipped_filters, into, &room);
#else
    herr_t result = H5Dread_chunk(dataset, H5P_DEFAULT, &first, &skipped_filters, into);
#endif
    return result < 0 || skipped_filters ? 0 : size;
}

bool lf_read_chunks(const lf_cell_source *source, size_t first, size_t count, char *cells)
{
    size_t cell = lf_type_size(source->column.type), rows = lf_chunk_rows(source->rows);
    size_t bytes = rows * cell, room = lf_deflated_limit(bytes);
    /* The last chunk reaches past the end of the column, and would overflow `cells`. So it is
     * inflated into this buffer. */
    char *last = malloc(bytes + room);
    bool ok = last;
    for (size_t done = 0; ok && done < count; done += rows) {
        char *into = cells + done * cell, *deflated = last + bytes;
        size_t size = read_deflated(source->dataset, first + done, deflated, room);
        bool is_whole = count - done >= rows;
        ok = size && lf_inflate((lf_span){deflated, size}, is_whole ? into : last, bytes);
        if (ok && !is_whole)
            memcpy(into, last, (count - done) * cell);
    }
    free(last);
    return ok;
}
