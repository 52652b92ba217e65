/* People unpack an archive where it lies, and keep both. */
#ifndef LF_UPDATE_UNPACKED_H
#define LF_UPDATE_UNPACKED_H

#include <stddef.h>

typedef struct {
    const char *hash; /* NULL for one that takes no part */
    const char *path;
} lf_content_at;

/* For each entry: its unpacked copy if it lies in an archive and has one, else itself. The caller
 * frees the result. */
size_t *lf_find_unpacked(const lf_content_at *entries, size_t count);

#endif
