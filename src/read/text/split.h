/* Finding the separators of a line, 64 bytes at a time. */
#ifndef LF_READ_TEXT_SPLIT_H
#define LF_READ_TEXT_SPLIT_H

#include "read/limits.h"

#include <stddef.h>
#include <stdint.h>

/* A splitter may read LF_PADDING bytes past a line's end, and write that many offsets too many. */
enum { LF_PADDING = 64, LF_SPLIT_ROOM = LF_MAX_CELLS + 2 * LF_PADDING };

/* Splits a line, which must end with a line feed. Writes to `next` the offset after each separator
 * and after the line feed, and returns how many it wrote: the number of cells. It stops early once
 * that is above LF_MAX_CELLS. */
typedef size_t lf_splitter(const char *line, char separator, uint32_t next[LF_SPLIT_ROOM]);

/* The splitters that this processor can run, from the fastest to the plain one, then NULL. */
lf_splitter *const *lf_splitters(void);

#endif
