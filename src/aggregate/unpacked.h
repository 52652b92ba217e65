/* People unpack an archive where it lies, and keep both. */
#ifndef LF_AGGREGATE_UNPACKED_H
#define LF_AGGREGATE_UNPACKED_H

#include "aggregate/entries.h"

/* For each entry: its unpacked copy if it lies in an archive and has one, else itself. The caller
 * frees the result. */
size_t *lf_find_unpacked(const lf_export_entry *entries, size_t count);

#endif
