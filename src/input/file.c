#include "input/file.h"

#include "base/file.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool close_after_failure(int descriptor)
{
    int cause = errno;
    (void)close(descriptor);
    errno = cause;
    return false;
}

static bool list_directory(const lf_file *directory, const char *path, lf_entry_visitor *visit,
                           void *context)
{
    int descriptor = openat((int)directory->handle, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    DIR *entries = fdopendir(descriptor);
    if (!entries)
        return close_after_failure(descriptor);
    const struct dirent *entry;
    while (errno = 0, (entry = readdir(entries)))
        if (!lf_same(entry->d_name, ".") && !lf_same(entry->d_name, ".."))
            visit(context, entry->d_name);
    int cause = errno;
    (void)closedir(entries);
    errno = cause;
    return !cause;
}

/* Times beyond the years 1678 to 2262 wrap around. */
static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
}

static lf_file_status converted(const struct stat *status)
{
    return (lf_file_status){.kind = S_ISREG(status->st_mode)   ? LF_REGULAR_FILE
                                    : S_ISDIR(status->st_mode) ? LF_DIRECTORY
                                                               : LF_SPECIAL_FILE,
                            .size = (uint64_t)status->st_size,
                            .inode = status->st_ino,
                            .modified_ns = nanoseconds(status->st_mtim),
                            .changed_ns = nanoseconds(status->st_ctim)};
}

static bool get_status(const lf_file *directory, const char *path, lf_file_status *status)
{
    struct stat found;
    if (fstatat((int)directory->handle, path, &found, 0) != 0)
        return false;
    *status = converted(&found);
    return true;
}

static bool open_file(const lf_file *directory, const char *path, lf_file *file)
{
    int descriptor =
        openat((int)directory->handle, path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return close_after_failure(descriptor);
    *file = (lf_file){directory->storage, descriptor, converted(&status)};
    return true;
}

static bool read_file(const lf_file *file, size_t most, lf_buffer *bytes)
{
    for (ssize_t got = -1; got && bytes->size < most;) {
        size_t room = most - bytes->size;
        got = read((int)file->handle, lf_buffer_extend(bytes, room), room);
        bytes->size -= room - (size_t)LF_MAX(got, 0);
        if (got < 0 && errno != EINTR)
            return false;
    }
    return true;
}

static void close_file(lf_file *file)
{
    (void)close((int)file->handle);
    file->handle = -1;
}

static const lf_storage posix = {list_directory, get_status, open_file, read_file, close_file};

const lf_file lf_file_system = {&posix, AT_FDCWD, {.kind = LF_DIRECTORY}};

bool lf_file_read_start(const lf_file *directory, const char *path, size_t most, lf_buffer *bytes)
{
    lf_file file;
    if (!lf_file_open(directory, path, &file))
        return false;
    bool done =
        file.status.kind == LF_REGULAR_FILE && lf_file_read(&file, bytes->size + most, bytes);
    lf_file_close(&file);
    return done;
}

bool lf_is_hdf5(const char *path)
{
    enum { LEAST_USER_BLOCK = 512 };
    static const char signature[] = "\211HDF\r\n\032\n";
    char found[sizeof signature - 1];
    lf_file file;
    if (!open_file(&lf_file_system, path, &file))
        return false;
    uint64_t size = file.status.kind == LF_REGULAR_FILE ? file.status.size : 0;
    bool is = false;
    /* A user block, whose size is a power of two, may come before the signature. */
    for (uint64_t at = 0; !is && at < size; at = at ? 2 * at : LEAST_USER_BLOCK)
        is = lf_read_at((int)file.handle, found, sizeof found, at) &&
             memcmp(found, signature, sizeof found) == 0;
    close_file(&file);
    return is;
}
