#include "store/publish/lock.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A holder is taken for dead once it has missed ten heartbeats: a busy file server may delay some.
 */
enum { HEARTBEAT_MS = 1000, STEP_MS = 100, MOST_STEPS = 10 * HEARTBEAT_MS / STEP_MS };

/* What the lock file holds. */
typedef struct {
    char host[256];
    pid_t process, parent;
    uint32_t heartbeats;
} holder;

static holder this_process(void)
{
    holder me = {.process = getpid(), .parent = getppid()};
    if (gethostname(me.host, sizeof me.host - 1) != 0)
        me.host[0] = '\0';
    return me;
}

/* Reads the lock file. If it is short or unreadable, the missing fields are zero. */
static holder read_holder(int file)
{
    holder other = {0};
    if (pread(file, &other, sizeof other, 0) < 0)
        return (holder){0};
    other.host[sizeof other.host - 1] = '\0';
    return other;
}

/* A failure to write is ignored: the kernel's lock holds even on a full disk. */
static void write_holder(int file, holder me)
{
    (void)(lf_write_at(file, &me, sizeof me, 0) && lf_flush_to_server(file));
}

static bool is_on_this_host(const holder *other)
{
    return lf_same(other->host, this_process().host);
}

/* Whether the holder's parent has died. A rank outlives a killed launcher by a second or two, so
 * its lock is worth waiting for. */
static bool is_dying(const holder *other)
{
    return is_on_this_host(other) && other->parent > 0 && kill(other->parent, 0) != 0 &&
           errno == ESRCH;
}

static bool is_turned_off(void)
{
    const char *setting = getenv("HDF5_USE_FILE_LOCKING");
    return setting && (lf_same(setting, "FALSE") || lf_same(setting, "0"));
}

/* Whether the open file is still the one at `path`. The previous holder removes the file, and a
 * lock on a removed file keeps nobody out. */
static bool is_at(int file, const char *path)
{
    struct stat opened, named;
    return fstat(file, &opened) == 0 && stat(path, &named) == 0 && opened.st_ino == named.st_ino;
}

static int open_lock(const char *path, bool *is_new)
{
    int file = -1;
    *is_new = false;
    /* Its holder may remove the file between the two calls. */
    for (int attempt = 0; file < 0 && attempt < MOST_STEPS; attempt++) {
        file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        *is_new = file >= 0;
        if (*is_new || errno != EEXIST)
            break;
        file = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
        if (file < 0 && errno != ENOENT)
            break;
    }
    /* Several users may share a store. The file is writable by all, so that one left by a killed
     * job does not keep other users out. */
    if (*is_new)
        (void)fchmod(file, 0666);
    return file;
}

/* Each attempt opens the file anew, as only then must a network file system show what another host
 * has written. */
static bool wait_for_lock(const char *path, const char *store, int *file, lf_error *error)
{
    holder first = {0};
    for (int step = 0;; step++) {
        bool is_new;
        *file = open_lock(path, &is_new);
        if (*file < 0)
            return LF_FAIL(error, "cannot write beside %s: %s", store, strerror(errno));
        /* A file that this process has created is its own. Another job locks it only briefly, to
         * read it, so this waits for the lock. */
        int cause = flock(*file, is_new ? LOCK_EX : LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
        bool is_locked_by_other = cause == EWOULDBLOCK;
        if (cause && !is_locked_by_other && !is_turned_off()) {
            (void)close(*file);
            if (is_new)
                (void)unlink(path);
            return LF_FAIL(
                error,
                "cannot lock %s: %s; mount the file system with locking (Lustre: -o flock), or "
                "set HDF5_USE_FILE_LOCKING=FALSE",
                store, strerror(cause));
        }

        holder other = read_holder(*file);
        if (!step)
            first = other;
        bool is_alive = is_locked_by_other || memcmp(&other, &first, sizeof other) != 0;
        /* A kernel lock always works within one host. So if this process got the lock, a holder
         * that names this host is dead. */
        bool is_dead = (!cause && is_on_this_host(&other)) || (step == MOST_STEPS && !is_alive);
        if ((is_new || is_dead) && is_at(*file, path))
            return true;
        (void)close(*file);
        if (step == MOST_STEPS || (is_alive && !is_dying(&other)))
            return LF_FAIL(error, "%s is being written by another job (process %ld on %s)", store,
                           (long)other.process, *other.host ? other.host : "some host");
        lf_pause(STEP_MS);
    }
}

static void *beat_until_stopped(void *context)
{
    const lf_lock *lock = context;
    holder me = this_process();
    struct pollfd stop = {.fd = lock->stop_event, .events = POLLIN};
    while (poll(&stop, 1, HEARTBEAT_MS) <= 0) {
        me.heartbeats++;
        write_holder(lock->file, me);
    }
    return NULL;
}

/* Returns 0 or an errno. The thread blocks all signals, because their handlers expect to interrupt
 * the job's own thread. */
static int start_heartbeat(lf_lock *lock)
{
    sigset_t all, before;
    if (sigfillset(&all) != 0 || (lock->stop_event = eventfd(0, EFD_CLOEXEC)) < 0)
        return errno;
    int cause = pthread_sigmask(SIG_SETMASK, &all, &before);
    if (!cause) {
        cause = pthread_create(&lock->heartbeat, NULL, beat_until_stopped, lock);
        /* This cannot fail, as the call above succeeded. */
        (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    if (cause)
        (void)close(lock->stop_event);
    return cause;
}

/* The file is removed before it is unlocked, so that the next job never locks a file that is about
 * to be removed. */
static void remove_and_unlock(const char *path, int file)
{
    (void)unlink(path);
    (void)close(file);
}

bool lf_lock_take(lf_lock *lock, const char *path, const char *store, lf_error *error)
{
    if (!wait_for_lock(path, store, &lock->file, error))
        return false;
    write_holder(lock->file, this_process());
    int cause = start_heartbeat(lock);
    if (cause) {
        remove_and_unlock(path, lock->file);
        return LF_FAIL(error, "cannot start the thread that keeps the lock of %s: %s", store,
                       strerror(cause));
    }
    lock->path = path;
    return true;
}

void lf_lock_release(lf_lock *lock)
{
    if (!lock->path)
        return;
    if (eventfd_write(lock->stop_event, 1) != 0 || pthread_join(lock->heartbeat, NULL) != 0)
        lf_fatal("internal error: cannot stop the thread that keeps %s", lock->path);
    (void)close(lock->stop_event);
    remove_and_unlock(lock->path, lock->file);
    lock->path = NULL;
}
