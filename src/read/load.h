/* Brings an input into memory, within the limits, and padded for the scanners. */
#ifndef LF_READ_LOAD_H
#define LF_READ_LOAD_H

#include "read/oneview/directory/files.h"
#include "read/read.h"

/* A loaded input, as a format's parser gets it. Initialise with {0}, and reuse it for each input.
 */
typedef struct {
    const char *shown; /* stands for the input in messages */
    bool is_directory;
    /* A file's contents. For a directory, the name, size and contents of each file in turn. */
    lf_buffer bytes;
    size_t extras_size; /* how many bytes at the end of `bytes` are extra files */
    lf_buffer unhashed; /* the extra files that no hash covers */
    /* Of a directory. It stays open until the next load, so that its detail can be read. */
    lf_file root;
    lf_experiment_listing listing;
    lf_stamp stamp;
} lf_content;

/* Opens a regular file or a directory. Anything else is LF_READ_NO_REPORT. Only LF_READ_OK leaves
 * something to close. */
lf_read_status lf_open_input(const lf_file *directory, const char *path, const char *shown,
                             lf_file *file, lf_error *error);
/* A file is loaded in two steps, so that what is no report need not be read to its end. The second
 * also undoes gzip. */
bool lf_load_first_block(lf_content *content, const lf_file *file, lf_error *error);
bool lf_load_rest(lf_content *content, const lf_file *file, lf_error *error);
/* Loads the files of an experiment, and undoes gzip. `files` is their packed listing, or empty. */
bool lf_load_directory(lf_content *content, const lf_file *root, lf_span files, lf_error *error);
/* Replaces `bytes` with one more file of the loaded directory, padded. LF_READ_NO_REPORT if it is
 * not there. */
lf_read_status lf_load_named(const lf_content *content, const char *path, lf_buffer *bytes,
                             lf_error *error);
void lf_content_free(lf_content *content);

static inline lf_span lf_bytes_of_file(const lf_content *content, const lf_experiment_file *file)
{
    return (lf_span){(lf_is_unhashed(file->role) ? &content->unhashed : &content->bytes)->data +
                         file->offset,
                     file->size};
}

#endif
