#include "store/publish/lock.h"

#include "base/clock.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the lock file holds. */
typedef struct {
    char host[256];
    pid_t process, parent;
} holder;

static holder this_process(void)
{
    holder me = {.process = getpid(), .parent = getppid()};
    if (gethostname(me.host, sizeof me.host - 1) != 0)
        me.host[0] = '\0';
    return me;
}

/* A rank outlives a launcher that was killed by a second or two. */
static bool is_dying(const holder *other)
{
    return lf_same(other->host, this_process().host) && other->parent > 0 &&
           kill(other->parent, 0) != 0 && errno == ESRCH;
}

static bool is_turned_off(void)
{
    const char *setting = getenv("HDF5_USE_FILE_LOCKING");
    return setting && (lf_same(setting, "FALSE") || lf_same(setting, "0"));
}

/* The holder before us removes the file, and a lock on a removed file keeps nobody out. */
static bool is_at(int file, const char *path)
{
    struct stat opened, named;
    return fstat(file, &opened) == 0 && stat(path, &named) == 0 && opened.st_ino == named.st_ino;
}

static int open_lock(const char *path)
{
    /* In a sticky directory, Linux refuses O_CREAT on a file of another user. */
    int file = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0 && errno == ENOENT)
        file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    /* Teams share a store: what one member's killed job leaves must not keep another out. */
    if (file >= 0)
        (void)fchmod(file, 0666);
    return file;
}

bool lf_lock(const char *path, const char *store, int *file, lf_error *error)
{
    enum { STEP_MS = 100, MOST_STEPS = 100 };
    for (int step = 0;; step++) {
        *file = open_lock(path);
        if (*file < 0)
            return LF_FAIL(error, "cannot write beside %s: %s", store, strerror(errno));
        int cause = flock(*file, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
        holder other = {0}, me = this_process();
        if (!cause && is_at(*file, path)) {
            /* Only for the message to a second writer: the lock holds even on a full disk. */
            ssize_t written = pwrite(*file, &me, sizeof me, 0);
            (void)written;
            return true;
        }
        if (pread(*file, &other, sizeof other, 0) != sizeof other)
            other = (holder){0};
        other.host[sizeof other.host - 1] = '\0';
        (void)close(*file);
        *file = -1;
        if (cause && cause != EWOULDBLOCK) {
            (void)unlink(path);
            return is_turned_off() ||
                   LF_FAIL(
                       error,
                       "cannot lock %s: %s; mount the file system with locking (Lustre: -o "
                       "flock; NFS: without nolock), or set HDF5_USE_FILE_LOCKING=FALSE and run "
                       "one writer at a time",
                       store, strerror(cause));
        }
        if (step == MOST_STEPS || (cause && !is_dying(&other)))
            return LF_FAIL(error, "%s is being written by another job (process %ld on %s)", store,
                           (long)other.process, *other.host ? other.host : "some host");
        lf_pause(cause ? STEP_MS : 0);
    }
}
