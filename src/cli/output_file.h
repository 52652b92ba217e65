/* The file that -o names. It is written whole or not at all, and never replaces an input. Only one
 * can be open at a time. */
#ifndef LF_CLI_OUTPUT_FILE_H
#define LF_CLI_OUTPUT_FILE_H

#include "base/error.h"

#include <stdio.h>

/* A stream to a temporary file beside `path`; to `path` itself if that is a device or a pipe; to
 * stdout if it is NULL or "-". Returns NULL on failure. */
FILE *lf_output_open(const char *path, lf_error *error);

/* Gives the file its name if `complete` and every write succeeded, else removes it. Returns whether
 * it was kept; `error` is left alone unless `complete`. */
bool lf_output_close(FILE *stream, bool complete, lf_error *error);

#endif
