/* Finding the separators of a line, 64 bytes at a time. */
#ifndef LF_READ_TEXT_SPLIT_H
#define LF_READ_TEXT_SPLIT_H

#include "read/limits.h"

#include <stddef.h>
#include <stdint.h>

/* This many bytes after a line's end are read, and this many offsets after its last are written. */
enum { LF_PADDING = 64, LF_SPLIT_ROOM = LF_MAX_CELLS + 2 * LF_PADDING };

/* Writes the offset that follows each separator, and the line feed, to `next`, and returns how many
 * there are: the number of cells. It gives up somewhere above LF_MAX_CELLS. A line feed must come.
 */
typedef size_t lf_splitter(const char *line, char separator, uint32_t next[LF_SPLIT_ROOM]);

/* Those that this processor runs, from the fastest to the plain one, then NULL. */
lf_splitter *const *lf_splitters(void);

#endif
