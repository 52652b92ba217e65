/* Whole reads and writes, and paths as text. On failure errno says why. */
#ifndef LF_BASE_FILE_H
#define LF_BASE_FILE_H

#include "base/arena.h"
#include "base/buffer.h"

/* These two transfer exactly `size` bytes. A file that ends too soon fails with EIO. */
bool lf_read_at(int file, void *bytes, size_t size, uint64_t offset);
bool lf_write_at(int file, const void *bytes, size_t size, uint64_t offset);
/* Appends all of a file or pipe; "-" is standard input. More than `most` bytes is EFBIG. */
bool lf_read_file(const char *path, size_t most, lf_buffer *content);

/* A network file system may report a write error only at close. This closes a duplicate of the
 * descriptor to learn of such errors, so the file stays open. Unlike fsync, it costs nothing on a
 * local disk. */
bool lf_flush_to_server(int file);

/* Makes this node notice the names that others have changed there: a client of NFS checks what it
 * has cached of a directory when that is opened. */
void lf_refresh_directory(const char *path);

/* Returns "directory/name", or `name` alone if it is absolute. */
char *lf_path_join(lf_arena *arena, const char *directory, const char *name);
/* The directory part of a path, which is "." for a bare name. */
char *lf_path_directory(lf_arena *arena, const char *path);
/* An absolute path without ".", ".." or repeated slashes. Links are not followed. */
char *lf_path_normalize(lf_arena *arena, const char *absolute);
/* The relative path from `directory` to `path`. Both must be normalized. */
char *lf_path_relative(lf_arena *arena, const char *directory, const char *path);

#endif
