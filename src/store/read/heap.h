/* Private to the reader. HDF5 keeps variable-length text in "global heap collections", the one part
 * of the file without a checksum, and trusts the sizes it finds there: one damaged byte can crash
 * or hang it. So text is read here, with every size checked. The layout is that of the HDF5 File
 * Format Specification, III.E, for files with 8-byte addresses and no user block. */
#ifndef LF_STORE_READ_HEAP_H
#define LF_STORE_READ_HEAP_H

#include "base/text.h"

/* What stands for one text in a dataset. */
enum { LF_HEAP_REFERENCE_BYTES = 16 };

/* Set `file` and `file_size`, and zero the rest, to start. */
typedef struct {
    int file;
    uint64_t file_size;
    struct lf_heap_collection *collections; /* by address */
    size_t count, capacity;
    size_t bytes;  /* that the loaded collections hold */
    size_t latest; /* the collection that was last looked for */
} lf_heap;

/* Finds the text that a reference points to, which is valid until the heap is emptied. On failure
 * it returns false with errno set: ENOMEM, EILSEQ for damage, or the error of a read. */
bool lf_heap_text(lf_heap *heap, const char reference[LF_HEAP_REFERENCE_BYTES], lf_span *text);
void lf_heap_empty(lf_heap *heap);

#endif
