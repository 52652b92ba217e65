/* Preloaded by the tests, to make system calls fail as they do on a cluster and to watch them.
 *
 * FAULT         no_locks, sync_error, late_full_disk, lost_write or no_memory
 * FAULT_RANK    the only rank that it strikes
 * FAULT_LOG     a file that gets a line, "RANK CALL", for each call of interest
 * FAULT_COUNT   the largest count that loopfold may pass to MPI */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#pragma GCC visibility push(default)

/* The function that this one stands in front of. */
#define NEXT(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

static const char *rank(void)
{
    const char *open_mpi = getenv("OMPI_COMM_WORLD_RANK"), *other = getenv("PMI_RANK");
    if (open_mpi)
        return open_mpi;
    return other ? other : "0";
}

static bool is_loopfold(void)
{
    return strcmp(program_invocation_short_name, "loopfold") == 0;
}

static bool strikes(const char *fault)
{
    const char *wanted = getenv("FAULT"), *only = getenv("FAULT_RANK");
    return is_loopfold() && wanted && strcmp(wanted, fault) == 0 &&
           (!only || strcmp(only, rank()) == 0);
}

static void note(const char *call, const char *detail)
{
    const char *path = getenv("FAULT_LOG");
    int file =
        path && is_loopfold() ? openat(AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT, 0600) : -1;
    if (file >= 0) {
        dprintf(file, "%s %s %s\n", rank(), call, detail);
        close(file);
    }
}

static int fail(int cause)
{
    errno = cause;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved names */

int flock(int file, int operation)
{
    return strikes("no_locks") ? fail(ENOLCK) : NEXT(flock)(file, operation);
}

int fsync(int file)
{
    struct stat status;
    note("fsync", fstat(file, &status) == 0 && S_ISDIR(status.st_mode) ? "directory" : "file");
    return strikes("sync_error") ? fail(EIO) : NEXT(fsync)(file);
}

/* As NFS does, which takes a write and only later hears that the server has no room. */
int sync_file_range(int file, off64_t offset, off64_t size, unsigned flags)
{
    return flags & SYNC_FILE_RANGE_WAIT_BEFORE && strikes("late_full_disk")
               ? fail(ENOSPC)
               : NEXT(sync_file_range)(file, offset, size, flags);
}

/* Notes each opening of the temporary store, with the descriptors that the rank already has of it.
 */
static void note_opening(const char *path, int flags)
{
    enum { MOST_DESCRIPTORS = 256 };
    struct stat named, opened;
    if (!getenv("FAULT_LOG") || !strstr(path, ".tmp-") || stat(path, &named) != 0)
        return;
    int readable = 0, writable = 0;
    for (int file = 0; file < MOST_DESCRIPTORS; file++)
        if (fstat(file, &opened) == 0 && opened.st_ino == named.st_ino &&
            opened.st_dev == named.st_dev)
            ++*((fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY ? &readable : &writable);
    char detail[64];
    (void)snprintf(detail, sizeof detail, "%s %d %d",
                   (flags & O_ACCMODE) == O_RDONLY ? "read" : "write", readable, writable);
    note("open", detail);
}

#define WATCH_OPEN(name)                                                                           \
    int name(const char *path, int flags, ...)                                                     \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        bool creates = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;                        \
        mode_t mode = creates ? va_arg(rest, mode_t) : 0;                                          \
        va_end(rest);                                                                              \
        note_opening(path, flags);                                                                 \
        note("file", path);                                                                        \
        return NEXT(name)(path, flags, mode);                                                      \
    }
WATCH_OPEN(open)
WATCH_OPEN(open64)

static void note_listing(int directory)
{
    char name[32], target[4096] = "";
    (void)snprintf(name, sizeof name, "/proc/self/fd/%d", directory);
    if (getenv("FAULT_LOG") && readlink(name, target, sizeof target - 1) > 0)
        note("opendir", target);
}

int openat64(int directory, const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    int file = NEXT(openat64)(directory, path, flags, mode), cause = errno;
    struct stat status;
    if (getenv("FAULT_LOG") && file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode))
        note("file", path);
    if (file >= 0 && flags & O_DIRECTORY)
        note_listing(file);
    errno = cause;
    return file;
}

int rename(const char *from, const char *to)
{
    note("rename", to);
    return NEXT(rename)(from, to);
}

int lstat64(const char *path, struct stat64 *status)
{
    note("stat", path);
    return NEXT(lstat64)(path, status);
}

int posix_memalign(void **memory, size_t alignment, size_t size)
{
    return size >= 1 << 20 && strikes("no_memory") ? ENOMEM
                                                   : NEXT(posix_memalign)(memory, alignment, size);
}

/* The first write of a column's size reports success, and does nothing. */
static bool is_lost(size_t size)
{
    static bool done;
    bool lose = !done && size >= 8192 && strikes("lost_write");
    done |= lose;
    return lose;
}

ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset)
{
    return is_lost(size) ? (ssize_t)size : NEXT(pwrite)(file, bytes, size, offset);
}

ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset)
{
    return is_lost(size) ? (ssize_t)size : NEXT(pwrite64)(file, bytes, size, offset);
}

ssize_t pwritev(int file, const struct iovec *parts, int count, off_t offset)
{
    return count == 1 && is_lost(parts->iov_len) ? (ssize_t)parts->iov_len
                                                 : NEXT(pwritev)(file, parts, count, offset);
}

/* HDF5 makes MPI calls of its own, which are not ours to judge. */
static void check_count(const char *call, int count, const void *caller)
{
    Dl_info from;
    const char *most = getenv("FAULT_COUNT");
    if (!most || !dladdr(caller, &from) || strstr(from.dli_fname, ".so"))
        return;
    if (count > strtol(most, NULL, 10))
        abort();
    if (count == strtol(most, NULL, 10))
        note(call, "full");
}

int MPI_Isend(const void *items, int count, MPI_Datatype type, int to, int tag, MPI_Comm team,
              MPI_Request *request)
{
    check_count("MPI_Isend", count, __builtin_return_address(0));
    return NEXT(MPI_Isend)(items, count, type, to, tag, team, request);
}

int MPI_Bcast(void *items, int count, MPI_Datatype type, int from, MPI_Comm team)
{
    check_count("MPI_Bcast", count, __builtin_return_address(0));
    return NEXT(MPI_Bcast)(items, count, type, from, team);
}

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm team)
{
    check_count("MPI_Allreduce", count, __builtin_return_address(0));
    return NEXT(MPI_Allreduce)(in, out, count, type, operation, team);
}

int MPI_File_open(MPI_Comm team, const char *path, int mode, MPI_Info hints, MPI_File *file)
{
    char value[32];
    int found = 0;
    if (hints != MPI_INFO_NULL &&
        MPI_Info_get(hints, "striping_factor", sizeof value - 1, value, &found) == MPI_SUCCESS &&
        found)
        note(access(path, F_OK) == 0 ? "late-hint" : "hint", value);
    return NEXT(MPI_File_open)(team, path, mode, hints, file);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
