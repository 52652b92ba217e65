/* The one way to list a directory and to read its files. The file system is one storage; another,
 * such as an archive, opens as a directory whose files carry its own operations. */
#ifndef LF_INPUT_FILE_H
#define LF_INPUT_FILE_H

#include "base/buffer.h"

typedef enum { LF_REGULAR_FILE, LF_DIRECTORY, LF_SPECIAL_FILE } lf_file_kind;

typedef struct {
    lf_file_kind kind;
    uint64_t size, inode;
    int64_t modified_ns, changed_ns; /* since 1970 */
} lf_file_status;

/* An open file or directory. */
typedef struct {
    const struct lf_storage *storage;
    intptr_t handle; /* its meaning is up to the storage */
    lf_file_status status;
} lf_file;

/* `name` lives only during the call. */
typedef void lf_entry_visitor(void *context, const char *name);

/* The operations of one kind of storage. Paths are relative to `directory`. On failure errno says
 * why. No operation blocks on a pipe. */
typedef struct lf_storage {
    /* Visits every entry but "." and "..", in no particular order. */
    bool (*list)(const lf_file *directory, const char *path, lf_entry_visitor *visit,
                 void *context);
    /* Gets the status of a file without opening it. */
    bool (*status)(const lf_file *directory, const char *path, lf_file_status *status);
    /* Opens a file of any kind, which the caller must close. A socket fails with ENXIO. */
    bool (*open)(const lf_file *directory, const char *path, lf_file *file);
    /* Appends to `bytes` until it holds `most` of them or the file ends. */
    bool (*read)(const lf_file *file, size_t most, lf_buffer *bytes);
    void (*close)(lf_file *file);
} lf_storage;

/* The file system, as the working directory. Always open. Links are followed. */
extern const lf_file lf_file_system;

static inline bool lf_file_list(const lf_file *directory, const char *path, lf_entry_visitor *visit,
                                void *context)
{
    return directory->storage->list(directory, path, visit, context);
}

static inline bool lf_file_status_of(const lf_file *directory, const char *path,
                                     lf_file_status *status)
{
    return directory->storage->status(directory, path, status);
}

static inline bool lf_file_open(const lf_file *directory, const char *path, lf_file *file)
{
    return directory->storage->open(directory, path, file);
}

static inline bool lf_file_read(const lf_file *file, size_t most, lf_buffer *bytes)
{
    return file->storage->read(file, most, bytes);
}

static inline void lf_file_close(lf_file *file)
{
    file->storage->close(file);
}

/* Appends up to `most` bytes from the start of a regular file. False if it cannot. */
bool lf_file_read_start(const lf_file *directory, const char *path, size_t most, lf_buffer *bytes);

/* Whether a regular file has HDF5's signature. */
bool lf_is_hdf5(const char *path);

#endif
