/* Stamps as a store keeps them: equal ones show that an input would be read as it was before. */
#ifndef LF_READ_STAMPS_H
#define LF_READ_STAMPS_H

#include "read/read.h"

/* The file system's time, which on a file server need not be this machine's. */
typedef struct {
    int64_t start_ns;
    double start_s; /* lf_now() at that time */
} lf_file_clock;

/* `recent`, if not NULL, is a file that was just made. */
lf_file_clock lf_file_clock_start(const char *recent);

void lf_stamp_format(lf_stamp stamp, char text[LF_HASH128_TEXT]);
/* Opens no report. "" if the input cannot be listed. */
void lf_stamp_text(const char *path, char text[LF_HASH128_TEXT]);

/* lf_reader_load, with the content's hash and a stamp that any later change will alter. A file can
 * change twice in one tick of its clock, so one that has just changed is loaded when that tick is
 * over. The stamp is "" for a file from the future, and both are after a failure. `files`, for
 * lf_reader_take_listing, were listed after the clock's start. */
lf_read_status lf_load_stamped(lf_reader *reader, const char *path, const char *shown,
                               lf_span files, const lf_file_clock *clock,
                               char hash[LF_HASH128_TEXT], char stamp[LF_HASH128_TEXT],
                               lf_error *error);

#endif
