/* The call chains that lead to a loop or a function. */
#ifndef LF_READ_ONEVIEW_DETAIL_CHAINS_H
#define LF_READ_ONEVIEW_DETAIL_CHAINS_H

#include "base/intern.h"
#include "read/oneview/detail/advice.h"

/* A file of chains, such as cc_fcts.cc. It is binary, and has a record for each row of a table.
 * Initialise with {0}. Its spans point into the bytes that it was given. */
typedef struct {
    LF_VECTOR(lf_span) names, records;
    size_t frame_bytes;
} lf_chain_file;

/* Whether the file starts with its names. Up to 2.16 they are the lines of dictionary.txt. */
bool lf_chains_have_names(lf_span bytes);
/* Finds the records, and checks every frame of them. The error has the cause alone. */
bool lf_open_chains(lf_chain_file *file, lf_span bytes, lf_span dictionary, lf_error *cause);
void lf_chain_file_free(lf_chain_file *file);

/* Where the rows of chains go. */
typedef struct {
    const lf_interner *own_modules; /* those that hold the program's own code */
    lf_detail_list *list;
    lf_arena *arena;
} lf_chain_target;

/* These add a row, otherwise like `spot`, for each chain. The second reads the <table> at which
 * `rows` starts. */
void lf_chains_in_record(const lf_chain_file *file, size_t record, lf_detail_row spot,
                         const lf_chain_target *target);
void lf_chains_on_page(lf_rows *rows, lf_detail_row spot, const lf_chain_target *target);

#endif
