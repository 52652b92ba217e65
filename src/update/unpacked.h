/* Finds exports that are there twice because an archive was unpacked where it lies, and kept. */
#ifndef LF_UPDATE_UNPACKED_H
#define LF_UPDATE_UNPACKED_H

#include <stddef.h>

typedef struct {
    const char *hash; /* NULL for one that takes no part */
    const char *path;
} lf_content_at;

/* Returns for each entry the index of its unpacked copy, if it lies in an archive and has one, else
 * its own index. The caller frees the result. */
size_t *lf_find_unpacked(const lf_content_at *entries, size_t count);

#endif
