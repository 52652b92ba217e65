#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* sync_file_range */
#endif
#include "store/publish/output.h"

#include "base/file.h"
#include "base/log.h"
#include "parallel/team.h"
#include "store/publish/cleanup.h"
#include "store/publish/lock.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define RANDOM "XXXXXX"

/* The store is replaced where it really is, so that a link to it stays a link. */
static const char *follow_links(const char *path, lf_arena *arena)
{
    enum { MOST_LINKS = 40, MAX_TARGET = 4096 };
    for (int i = 0; i < MOST_LINKS; i++) {
        char target[MAX_TARGET];
        ssize_t size = readlink(path, target, sizeof target);
        if (size <= 0 || size == MAX_TARGET)
            break;
        path = lf_path_join(arena, lf_path_directory(arena, path),
                            lf_arena_span(arena, (lf_span){target, (size_t)size}));
    }
    return path;
}

static void remove_leftovers(const char *directory, const char *prefix)
{
    /* Leftovers only take up room, so nothing here is an error. */
    DIR *listing = opendir(directory);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (lf_starts_with(entry->d_name, prefix) &&
            strlen(entry->d_name) == strlen(prefix) + strlen(RANDOM))
            (void)unlinkat(dirfd(listing), entry->d_name, 0);
    (void)closedir(listing);
}

static bool look_at_path(lf_output *output, lf_error *error)
{
    if (stat(output->path, &output->before) != 0) {
        output->before = (struct stat){0};
        return errno == ENOENT ||
               LF_FAIL(error, "cannot use %s: %s", output->shown, strerror(errno));
    }
    if (!S_ISREG(output->before.st_mode))
        return LF_FAIL(error, "%s is %s, not a loopfold store, and is left as it is", output->shown,
                       S_ISDIR(output->before.st_mode) ? "a directory" : "a special file");
    if (access(output->path, W_OK) != 0)
        return LF_FAIL(error, "cannot replace %s: %s", output->shown, strerror(errno));
    output->exists = output->before.st_size > 0;
    return true;
}

static bool claim(lf_output *output, lf_arena *arena, lf_error *error)
{
    const char *directory = lf_path_directory(arena, output->path);
    const char *name = lf_base_name(output->path);
    const char *lock = lf_path_join(arena, directory, lf_arena_format(arena, ".%s.lock", name));
    /* Looked at twice: early for the clearer message, and again once nobody else can change it. */
    if (!look_at_path(output, error) || !lf_lock(lock, output->shown, &output->lock_file, error))
        return false;
    output->lock = output->lock_file >= 0 ? lock : NULL;
    if (!look_at_path(output, error))
        return false;

    const char *prefix = lf_arena_format(arena, ".%s.tmp-", name);
    remove_leftovers(directory, prefix);
    char *temporary = lf_path_join(arena, directory, lf_arena_format(arena, "%s" RANDOM, prefix));
    output->file = mkstemp(temporary);
    if (output->file < 0)
        return LF_FAIL(error, "cannot write beside %s: %s", output->shown, strerror(errno));
    output->temporary = temporary;
    return true;
}

bool lf_output_claim(lf_output *output, const char *path, lf_arena *arena, lf_error *error)
{
    *output = (lf_output){.shown = path,
                          .path = follow_links(path, arena),
                          .file = -1,
                          .lock_file = -1,
                          .is_open = true};
    if (!lf_team_agree(!lf_is_root() || claim(output, arena, error), error))
        return false;
    lf_buffer message = {0};
    LF_PACK(&message, output->exists);
    lf_pack_text(&message, lf_is_root() ? output->temporary : "");
    lf_team_broadcast(&message);
    lf_span received = lf_buffer_span(&message);
    LF_UNPACK(&received, output->exists);
    output->temporary = lf_arena_text(arena, lf_unpack_text(&received));
    lf_buffer_free(&message);
    lf_cleanup_arm(output->temporary, output->lock);

    if (!lf_is_root())
        output->file = open(output->temporary, O_RDWR | O_CLOEXEC);
    return lf_team_agree(
        output->file >= 0 ||
            LF_FAIL(error,
                    "rank %d cannot open a file beside %s (%s); the output must be "
                    "on a file system that all nodes share",
                    lf_team_rank(), path, strerror(errno)),
        error);
}

int lf_output_scratch(const lf_output *output)
{
    lf_arena arena = {0};
    int stem = (int)(strlen(output->temporary) - strlen(RANDOM));
    char *path = lf_arena_format(&arena, "%.*s" RANDOM, stem, output->temporary);
    int file = mkstemp(path);
    if (file < 0 || unlink(path) != 0)
        lf_fatal("cannot make a scratch file beside %s: %s", output->shown, strerror(errno));
    lf_arena_free(&arena);
    return file;
}

void lf_output_vacate(const lf_output *output)
{
    lf_error error;
    /* First wait for all: until then the file is what a failing rank removes. */
    (void)lf_team_max(0);
    bool ok = !lf_is_root() || unlink(output->temporary) == 0 ||
              LF_FAIL(&error, "cannot write beside %s: %s", output->shown, strerror(errno));
    if (!lf_team_agree(ok, &error))
        lf_fatal("%s", error.message);
}

void lf_output_reopen(lf_output *output)
{
    (void)close(output->file);
    output->file = open(output->temporary, O_RDWR | O_CLOEXEC);
    if (output->file < 0)
        lf_fatal("cannot write beside %s: %s", output->shown, strerror(errno));
}

void lf_output_start_sync(const lf_output *output)
{
#ifdef SYNC_FILE_RANGE_WRITE
    /* Only a hint: fsync reports any error. */
    (void)sync_file_range(output->file, 0, 0, SYNC_FILE_RANGE_WRITE);
#else
    (void)output;
#endif
}

bool lf_output_sync(const lf_output *output, lf_error *error)
{
    return fsync(output->file) == 0 ||
           LF_FAIL(error, "cannot write %s: %s", output->shown, strerror(errno));
}

/* Locks can be turned off, or be local to a node. */
static bool is_unchanged(const lf_output *output)
{
    struct stat now;
    const struct stat *before = &output->before;
    if (stat(output->path, &now) != 0)
        return true;
    return before->st_nlink && now.st_ino == before->st_ino && now.st_size == before->st_size &&
           now.st_mtim.tv_sec == before->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == before->st_mtim.tv_nsec;
}

/* Those of the old store, else of any new file. Some file systems have none, so this may fail. */
static void set_permissions(const lf_output *output)
{
    mode_t mask = umask(0);
    umask(mask);
    bool replaces = output->before.st_nlink;
    if (replaces && fchown(output->file, output->before.st_uid, output->before.st_gid) != 0 &&
        fchown(output->file, (uid_t)-1, output->before.st_gid) != 0)
        lf_log_warning("%s cannot keep its group: %s", output->shown, strerror(errno));
    (void)fchmod(output->file, replaces ? output->before.st_mode & 0777 : 0666 & ~mask);
}

bool lf_output_publish(lf_output *output, lf_error *error)
{
    if (!is_unchanged(output))
        return LF_FAIL(error, "something else wrote %s while this job ran, and it is left as it is",
                       output->shown);
    set_permissions(output);
    if (rename(output->temporary, output->path) != 0)
        return LF_FAIL(error, "cannot replace %s: %s", output->shown, strerror(errno));

    lf_arena arena = {0};
    int directory = open(lf_path_directory(&arena, output->path), O_RDONLY | O_CLOEXEC);
    if (directory < 0 || (fsync(directory) != 0 && errno != EINVAL))
        lf_log_warning("%s is complete, but its directory could not be synced: %s", output->shown,
                       strerror(errno));
    if (directory >= 0)
        (void)close(directory);
    lf_arena_free(&arena);
    return true;
}

void lf_output_release(lf_output *output)
{
    if (!output->is_open)
        return;
    lf_cleanup_disarm();
    if (lf_is_root() && output->temporary)
        (void)unlink(output->temporary);
    if (output->lock)
        (void)unlink(output->lock);
    if (output->file >= 0)
        (void)close(output->file);
    if (output->lock_file >= 0)
        (void)close(output->lock_file);
    output->is_open = false;
}
