/* Preloaded by the tests, to make system calls fail as they do on a cluster and to watch them.
 *
 * FAULT         no_locks, unsupported_locks, local_locks, sync_error, late_full_disk, lost_write,
 *               no_memory or bad_striping
 * FAULT_RANK    the only rank that it strikes
 * FAULT_PROGRAM the program that it strikes, if not loopfold
 * FAULT_HOST    the name of this host
 * FAULT_HOLD    a file: no store is published while it exists
 * FAULT_STOP    a step of writing the store, such as "write 3": the rank stops itself before it
 * FAULT_HURRY   if set, pauses take a hundredth of their time
 * FAULT_LUSTRE  the keys by which MPI-IO stripes a file: ompio, swapped or standard
 * FAULT_MPI     the name and version of the MPI library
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
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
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

/* NULL in the programs around the one under test, such as its launcher. */
static const char *setting(const char *name)
{
    const char *program = getenv("FAULT_PROGRAM");
    return strcmp(program_invocation_short_name, program ? program : "loopfold") == 0 ? getenv(name)
                                                                                      : NULL;
}

static bool is_chosen_rank(void)
{
    const char *only = getenv("FAULT_RANK");
    return !only || strcmp(only, rank()) == 0;
}

static bool strikes(const char *fault)
{
    const char *wanted = setting("FAULT");
    return wanted && strcmp(wanted, fault) == 0 && is_chosen_rank();
}

static void note(const char *call, const char *detail)
{
    const char *path = setting("FAULT_LOG");
    int file = path ? openat(AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT, 0600) : -1;
    if (file >= 0) {
        dprintf(file, "%s %s %s\n", rank(), call, detail);
        close(file);
    }
}

/* By thread, because the lock's heartbeat thread also writes, and does so by the clock. */
static _Thread_local bool has_opened_temporary;

typedef enum { WRITE, SYNC_FILE, PUBLISH, SYNC_DIRECTORY, STEP_KINDS } step_kind;

/* Counts the steps of each kind from when the rank opens the temporary store. A test that stops a
 * rank at a step does not depend on how fast the machine is. */
static void take_step(step_kind kind)
{
    static const char *const names[] = {"write", "sync-file", "publish", "sync-directory"};
    static int taken[STEP_KINDS];
    if (!has_opened_temporary)
        return;
    char step[32];
    (void)snprintf(step, sizeof step, "%s %d", names[kind], ++taken[kind]);
    note("step", step);
    const char *stop = setting("FAULT_STOP");
    if (stop && strcmp(stop, step) == 0 && is_chosen_rank() && raise(SIGSTOP) != 0)
        abort();
}

static int fail(int cause)
{
    errno = cause;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved names */

int flock(int file, int operation)
{
    enum { CRAY_DVS_ENOTSUPP = 524 };
    if (strikes("unsupported_locks"))
        return fail(CRAY_DVS_ENOTSUPP);
    /* A lock that binds one node is always free on a node that has only this job. */
    if (strikes("local_locks"))
        return 0;
    return strikes("no_locks") ? fail(ENOLCK) : NEXT(flock)(file, operation);
}

int gethostname(char *name, size_t size)
{
    const char *host = setting("FAULT_HOST");
    if (!host)
        return NEXT(gethostname)(name, size);
    return snprintf(name, size, "%s", host) < 0 ? -1 : 0;
}

int nanosleep(const struct timespec *wanted, struct timespec *left)
{
    struct timespec brief = {wanted->tv_sec / 100,
                             wanted->tv_sec % 100 * 10000000 + wanted->tv_nsec / 100};
    return NEXT(nanosleep)(setting("FAULT_HURRY") ? &brief : wanted, left);
}

int fsync(int file)
{
    struct stat status;
    bool is_directory = fstat(file, &status) == 0 && S_ISDIR(status.st_mode);
    take_step(is_directory ? SYNC_DIRECTORY : SYNC_FILE);
    note("fsync", is_directory ? "directory" : "file");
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
    if (!strstr(path, ".tmp-"))
        return;
    has_opened_temporary = true;
    if (!getenv("FAULT_LOG") || stat(path, &named) != 0)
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
    take_step(PUBLISH);
    note("rename", to);
    for (const char *hold = setting("FAULT_HOLD"); hold && access(hold, F_OK) == 0;)
        usleep(10000);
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
    take_step(WRITE);
    return is_lost(size) ? (ssize_t)size : NEXT(pwrite)(file, bytes, size, offset);
}

ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset)
{
    take_step(WRITE);
    return is_lost(size) ? (ssize_t)size : NEXT(pwrite64)(file, bytes, size, offset);
}

ssize_t pwritev(int file, const struct iovec *parts, int count, off_t offset)
{
    take_step(WRITE);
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

int MPI_Get_library_version(char *version, int *length)
{
    const char *wanted = setting("FAULT_MPI");
    if (!wanted)
        return NEXT(MPI_Get_library_version)(version, length);
    *length = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "%s", wanted);
    return MPI_SUCCESS;
}

/* 0 if there is none. */
static long hint(MPI_Info hints, const char *key)
{
    char value[32];
    int found = 0;
    if (hints == MPI_INFO_NULL ||
        MPI_Info_get(hints, key, sizeof value - 1, value, &found) != MPI_SUCCESS || !found)
        return 0;
    return strtol(value, NULL, 10);
}

/* `standard` is the key that MPI has for it, and `other` the one that some Open MPIs took for that.
 */
static long striping(MPI_Info hints, const char *standard, const char *other, const char *ompio)
{
    const char *keys = setting("FAULT_LUSTRE");
    if (keys && strcmp(keys, "standard") == 0)
        return hint(hints, standard);
    if (keys && strcmp(keys, "ompio") == 0)
        return hint(hints, ompio);
    long first = hint(hints, keys ? other : standard);
    return first ? first : hint(hints, ompio);
}

/* As Open MPI does on Lustre: given striping, it has Lustre create the file, and only then opens
 * that with the caller's flags. */
int MPI_File_open(MPI_Comm team, const char *path, int mode, MPI_Info hints, MPI_File *file)
{
    long count = striping(hints, "striping_factor", "striping_unit", "stripe_width");
    long size = striping(hints, "striping_unit", "striping_factor", "stripe_size");
    if (!count && !size)
        return NEXT(MPI_File_open)(team, path, mode, hints, file);
    char detail[64];
    (void)snprintf(detail, sizeof detail, size ? "%ld %ld" : "%ld", count, size);
    note(access(path, F_OK) == 0 ? "late-hint" : "hint", detail);
    int created = setting("FAULT_LUSTRE") && mode & MPI_MODE_CREATE
                      ? openat(AT_FDCWD, path, O_WRONLY | O_CREAT, 0644)
                      : -1;
    if (created >= 0)
        close(created);
    return strikes("bad_striping") ? MPI_ERR_IO
                                   : NEXT(MPI_File_open)(team, path, mode, hints, file);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
