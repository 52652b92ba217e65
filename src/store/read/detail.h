/* Reading the detail of a run; see model/detail.h. */
#ifndef LF_STORE_READ_DETAIL_H
#define LF_STORE_READ_DETAIL_H

#include "model/detail.h"
#include "store/read/store.h"

/* Set `store`, and zero the rest, to start. */
typedef struct {
    lf_store *store;
    lf_shared_texts texts; /* read when a first row needs them */
    lf_table tables[LF_DETAIL_KINDS];
} lf_detail_reader;

/* Reads the rows of one kind that a row of /runs has. They last as long as `arena` and the store.
 */
bool lf_read_detail_of_run(lf_detail_reader *reader, lf_detail_kind kind, int32_t run,
                           lf_arena *arena, lf_detail_rows *rows, lf_error *error);
void lf_detail_reader_free(lf_detail_reader *reader);

#endif
