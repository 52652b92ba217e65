/* Stamps as a store keeps them: equal ones show that an input would be read as it was before. */
#ifndef LF_READ_STAMPS_H
#define LF_READ_STAMPS_H

#include "read/read.h"

/* The file system's time, which on a file server need not be this machine's. */
typedef struct {
    int64_t start_ns;
    double start_s; /* lf_now() at that time */
} lf_file_clock;

/* Starts the clock. `recent` is NULL or a file that was just made; if its time is behind this
 * machine's, the clock starts from that. */
lf_file_clock lf_file_clock_start(const char *recent);

void lf_stamp_format(lf_stamp stamp, char text[LF_HASH128_TEXT]);
/* Writes an input's stamp without opening any report, or "" if the input cannot be listed. */
void lf_stamp_text(const char *path, char text[LF_HASH128_TEXT]);

/* Like lf_reader_load, but writes the content's hash and a stamp that any later change will alter.
 * A file can change twice in one tick of its clock, so one that has just changed is loaded again
 * when that tick is over. The stamp is "" for a file dated in the future, and both texts are ""
 * after a failure. `files` is for lf_reader_take_listing, and must have been listed after the
 * clock's start. */
lf_read_status lf_load_stamped(lf_reader *reader, const char *path, const char *shown,
                               lf_span files, const lf_file_clock *clock,
                               char hash[LF_HASH128_TEXT], char stamp[LF_HASH128_TEXT],
                               lf_error *error);

#endif
