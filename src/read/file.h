/* Reading a regular file, without ever waiting on something else. */
#ifndef LF_READ_FILE_H
#define LF_READ_FILE_H

#include "base/buffer.h"
#include "read/read.h"

typedef struct {
    int descriptor;
    uint64_t size;
    const char *shown;
    bool is_directory;
} lf_file;

/* Opens a regular file or a directory, relative to the descriptor `directory` or AT_FDCWD. Anything
 * else is LF_READ_NO_REPORT. Only LF_READ_OK leaves something to close. */
lf_read_status lf_file_open(lf_file *file, int directory, const char *path, const char *shown,
                            lf_error *error);
/* Appends to `bytes` until it holds `most` of them or the file ends, and pads it. */
bool lf_file_read(const lf_file *file, size_t most, lf_buffer *bytes, lf_error *error);
/* Appends the rest of the file, within the limit on an export's size. */
bool lf_file_read_rest(const lf_file *file, size_t already_read, lf_buffer *bytes, lf_error *error);
void lf_file_close(lf_file *file);

#endif
