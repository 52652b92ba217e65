/* A project's job, store and reports are often moved or copied together, as a CI workspace is. A
 * store does not record where it lies, so that equal inputs give equal stores; a move is told from
 * the paths. All paths here are absolute and normalized. */
#ifndef LF_UPDATE_MOVES_H
#define LF_UPDATE_MOVES_H

#include <stdbool.h>

/* The part of `path` below the project, which is the deepest folder that holds both it and the
 * store. The result is "" or starts with a slash. */
const char *lf_below_project(const char *path, const char *store_directory);

/* Whether renaming the project's folder would have turned `before` into `now`. */
bool lf_has_moved_with_store(const char *before, const char *now, const char *store_directory);

#endif
