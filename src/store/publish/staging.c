#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* fallocate, sync_file_range */
#endif
#include "store/publish/staging.h"

#include "base/batch.h"
#include "base/cleanup.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "parallel/open_mpi.h"
#include "parallel/team.h"
#include "store/read/store.h"
#include "store/write/hints.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#define KIND "a loopfold store"

static void end_job(const char *message)
{
    /* Several ranks may fail at once, but only the one that removes the temporary file should
     * print. The others pause, and its abort ends them. If no abort comes, something else removed
     * the file, and they print after all. */
    bool was_armed = lf_cleanup_is_armed();
    if (!lf_cleanup_run() && was_armed && lf_team_size() > 1)
        lf_pause(5000);
    lf_log_error("%s", message);
    lf_team_abort();
}

static bool cannot_write(const lf_staging *staging, lf_error *error)
{
    return LF_FAIL(error, "cannot write %s: %s", staging->file.shown, strerror(errno));
}

static bool create_with_hints(const void *hints, const char *path)
{
    return lf_create_with_hints(path, *(const lf_pairs *)hints);
}

static bool claim(lf_staging *staging, lf_pairs hints, lf_error *error)
{
    lf_replacement *file = &staging->file;
    const char *lock = lf_replacement_sibling(file, "lock");
    /* Checked twice: early for the clearer message, and again once nobody else can change it. */
    if (!lf_replacement_check(file, KIND, error) ||
        !lf_lock_take(&staging->lock, lock, file->shown, error) ||
        !lf_replacement_check(file, KIND, error))
        return false;
    staging->replaces = file->before.st_size > 0;

    lf_replacement_clear_leftovers(file);
    int descriptor = lf_replacement_create(file, error);
    return descriptor >= 0 && (close(descriptor) == 0 || cannot_write(staging, error)) &&
           (!hints.count || lf_team_size() == 1 ||
            lf_replacement_recreate(file, create_with_hints, &hints, error));
}

static bool claim_and_arm(lf_staging *staging, lf_pairs hints, lf_error *error)
{
    lf_cleanup_defer_signals(true);
    const bool is_claimed = claim(staging, hints, error);
    if (is_claimed)
        lf_cleanup_arm(staging->file.temporary, staging->lock.path);
    lf_cleanup_defer_signals(false);
    return is_claimed;
}

static void announce(lf_staging *staging)
{
    lf_replacement *file = &staging->file;
    lf_buffer message = {0};
    LF_PACK(&message, staging->replaces);
    lf_pack_text(&message, lf_is_root() ? file->temporary : "");
    lf_team_broadcast(&message);
    lf_span received = lf_buffer_span(&message);
    LF_UNPACK(&received, staging->replaces);
    file->temporary = lf_arena_text(&file->arena, lf_unpack_text(&received));
    lf_buffer_free(&message);
}

static bool open_temporary(lf_staging *staging, lf_error *error)
{
    staging->descriptor = open(staging->file.temporary, O_RDONLY | O_CLOEXEC);
    return staging->descriptor >= 0 ||
           LF_FAIL(error,
                   "rank %d cannot open a file beside %s (%s); the output must be on a file system "
                   "that all nodes share",
                   lf_team_rank(), staging->file.shown, strerror(errno));
}

static void start(lf_staging *staging, const char *path)
{
    *staging = (lf_staging){.descriptor = -1};
    lf_replacement_start(&staging->file, path);
    lf_on_fatal(end_job);
}

bool lf_staging_look(lf_staging *staging, const char *path, lf_error *error)
{
    start(staging, path);
    bool ok = lf_replacement_look(&staging->file, KIND, error);
    staging->replaces = lf_team_max(staging->file.before.st_size) > 0;
    return lf_team_agree(ok, error);
}

bool lf_staging_begin(lf_staging *staging, const char *path, lf_pairs hints, lf_error *error)
{
    start(staging, path);
    if (!lf_cleanup_on_signals("loopfold: error: stopped by a signal; no store was changed\n") ||
        signal(SIGPIPE, SIG_IGN) == SIG_ERR)
        lf_fatal("cannot install the signal handlers");
    if (!lf_open_mpi_allow_path(staging->file.path))
        lf_fatal("cannot set Open MPI's parameters: %s", strerror(errno));
    if (!lf_team_agree(!lf_is_root() || claim_and_arm(staging, hints, error), error))
        return false;
    announce(staging);
    lf_cleanup_arm(staging->file.temporary, staging->lock.path);
    /* This node's cache may still map the store's name to a file that an earlier job replaced. */
    lf_refresh_directory(staging->file.directory);
    return lf_team_agree(open_temporary(staging, error), error);
}

void lf_staging_reserve(const lf_staging *staging, uint64_t first, uint64_t bytes)
{
    if (!lf_is_root() || bytes < lf_batch_bytes(LF_MEBIBYTES(1)))
        return;
    int file = open(staging->file.temporary, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return;
    /* Only a hint: the writes report a lack of room. posix_fallocate might write zeros instead. */
    (void)fallocate(file, FALLOC_FL_KEEP_SIZE, (off_t)first, (off_t)bytes);
    (void)close(file);
}

void lf_staging_start_sync(const lf_staging *staging)
{
    /* Only a hint: fsync reports any error. */
    (void)sync_file_range(staging->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

bool lf_staging_sync(const lf_staging *staging, lf_error *error)
{
    return fsync(staging->descriptor) == 0 || cannot_write(staging, error);
}

/* NFS reports a full disk late, to whoever has the file open, and MPI-IO does not pass that on.
 * Waiting for one byte returns any such error, without the wait for the whole file of an fsync. */
static bool close_temporary(lf_staging *staging, lf_error *error)
{
    bool ok = sync_file_range(staging->descriptor, 0, 1, SYNC_FILE_RANGE_WAIT_BEFORE) == 0 ||
              (errno == ENOSYS && fsync(staging->descriptor) == 0) || cannot_write(staging, error);
    (void)close(staging->descriptor);
    staging->descriptor = -1;
    return ok;
}

bool lf_staging_hand_over(lf_staging *staging, lf_error *error)
{
    return lf_team_agree(close_temporary(staging, error), error) &&
           lf_team_agree(open_temporary(staging, error), error);
}

/* MPI-IO can lose a write and say nothing, so the ranks share out a check of every cell. */
static bool read_back(const lf_staging *staging, lf_error *error)
{
    const lf_replacement *file = &staging->file;
    lf_store *store = lf_store_open(file->temporary, error);
    bool ok = store && lf_store_verify(store, lf_team_rank(), lf_team_size(), error);
    lf_store_close(store);
    if (lf_team_agree(ok, error))
        return true;
    errno = lf_is_root() ? lf_replacement_lack_of_room(file) : 0;
    if (errno)
        return cannot_write(staging, error);
    return LF_FAIL(error,
                   "the new %s did not read back as it was written, and is not published (%s)",
                   file->shown, error->message);
}

static bool commit(lf_staging *staging, lf_error *error)
{
    /* Locks can be turned off or be local to a node, so another job may have written the store. */
    if (lf_replacement_target_changed(&staging->file))
        return LF_FAIL(error, "something else wrote %s while this job ran, and it is left as it is",
                       staging->file.shown);
    return lf_replacement_commit(&staging->file, error);
}

bool lf_staging_publish(lf_staging *staging, lf_error *error)
{
    if (!lf_staging_hand_over(staging, error))
        return false;
    if (lf_is_scribe())
        lf_staging_start_sync(staging);
    if (!read_back(staging, error) ||
        !lf_team_agree(!lf_is_scribe() || lf_staging_sync(staging, error), error))
        return false;
    lf_cleanup_hold_signals();
    return lf_team_agree(!lf_is_root() || commit(staging, error), error);
}

void lf_staging_end(lf_staging *staging)
{
    if (!staging->file.path)
        return;
    lf_cleanup_arm(NULL, NULL);
    if (staging->descriptor >= 0)
        (void)close(staging->descriptor);
    if (lf_is_root())
        lf_replacement_abandon(&staging->file);
    lf_lock_release(&staging->lock);
    lf_replacement_free(&staging->file);
}
