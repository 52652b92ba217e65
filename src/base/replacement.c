#include "base/replacement.h"

#include "base/batch.h"
#include "base/file.h"
#include "base/log.h"
#include "base/permissions.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#define TEMPORARY "tmp-"
enum { RANDOM_LETTERS = 6 };

static const char *follow_links(const char *path, lf_arena *arena)
{
    enum { MOST_LINKS = 40 };
    for (int i = 0; i < MOST_LINKS; i++) {
        char target[PATH_MAX];
        ssize_t size = readlink(path, target, sizeof target);
        if (size <= 0 || size == PATH_MAX)
            break;
        path = lf_path_join(arena, lf_path_directory(arena, path),
                            lf_arena_span(arena, (lf_span){target, (size_t)size}));
    }
    return path;
}

void lf_replacement_start(lf_replacement *replacement, const char *path)
{
    *replacement = (lf_replacement){0};
    lf_arena *arena = &replacement->arena;
    replacement->shown = lf_arena_text(arena, path);
    replacement->path = follow_links(replacement->shown, arena);
    replacement->directory = lf_path_directory(arena, replacement->path);
}

static char *sibling(const lf_replacement *replacement, lf_arena *arena, const char *suffix)
{
    return lf_path_join(arena, replacement->directory,
                        lf_arena_format(arena, ".%s.%s", lf_base_name(replacement->path), suffix));
}

const char *lf_replacement_sibling(lf_replacement *replacement, const char *suffix)
{
    return sibling(replacement, &replacement->arena, suffix);
}

/* What follows ".NAME." in `name`, or NULL if it does not start so. */
static const char *suffix_of(const lf_replacement *replacement, const char *name)
{
    const char *own = lf_base_name(replacement->path);
    size_t size = strlen(own);
    return *name == '.' && lf_starts_with(name + 1, own) && name[size + 1] == '.' ? name + size + 2
                                                                                  : NULL;
}

bool lf_replacement_owns(const lf_replacement *replacement, const char *name)
{
    return suffix_of(replacement, name) != NULL;
}

static bool cannot_write(const lf_replacement *replacement, lf_error *error)
{
    return LF_FAIL(error, "cannot write beside %s: %s", replacement->shown, strerror(errno));
}

static bool look(const lf_replacement *replacement, struct stat *status)
{
    lf_refresh_directory(replacement->directory);
    if (stat(replacement->path, status) == 0)
        return true;
    *status = (struct stat){0};
    return errno == ENOENT;
}

static bool is_held_by_sticky_bit(const lf_replacement *replacement)
{
    struct stat directory;
    uid_t me = geteuid();
    return stat(replacement->directory, &directory) == 0 && (directory.st_mode & S_ISVTX) && me &&
           me != directory.st_uid && me != replacement->before.st_uid;
}

bool lf_replacement_look(lf_replacement *replacement, const char *kind, lf_error *error)
{
    const struct stat *before = &replacement->before;
    const char *shown = replacement->shown;
    if (!look(replacement, &replacement->before))
        return LF_FAIL(error, "cannot use %s: %s", shown, strerror(errno));
    return !before->st_nlink || S_ISREG(before->st_mode) ||
           LF_FAIL(error, "%s is %s, not %s, and is left as it is", shown,
                   S_ISDIR(before->st_mode) ? "a directory" : "a special file", kind);
}

bool lf_replacement_check(lf_replacement *replacement, const char *kind, lf_error *error)
{
    const char *shown = replacement->shown;
    if (!lf_replacement_look(replacement, kind, error))
        return false;
    if (!replacement->before.st_nlink)
        return true;
    if (access(replacement->path, W_OK) != 0)
        return LF_FAIL(error, "cannot replace %s: %s", shown, strerror(errno));
    return !is_held_by_sticky_bit(replacement) ||
           LF_FAIL(error,
                   "cannot replace %s: it belongs to another user, and its directory is sticky; "
                   "choose another output, or have the directory's owner run 'chmod -t' on it",
                   shown);
}

/* A random name for a temporary file. mkstemp is not used, since its mode of 0600 would override
 * the umask and the directory's default ACL. */
static const char *fresh_name(const lf_replacement *replacement, lf_arena *arena)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    char random[RANDOM_LETTERS + 1] = "";
    if (getentropy(random, RANDOM_LETTERS) != 0)
        return NULL;
    for (size_t i = 0; i < RANDOM_LETTERS; i++)
        random[i] = letters[(unsigned char)random[i] % (sizeof letters - 1)];
    return sibling(replacement, arena, lf_arena_format(arena, TEMPORARY "%s", random));
}

static int create_new(const char *path, mode_t mode)
{
    return path ? open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode) : -1;
}

int lf_replacement_create(lf_replacement *replacement, lf_error *error)
{
    const char *name = fresh_name(replacement, &replacement->arena);
    int file = create_new(name, replacement->before.st_nlink ? 0600 : 0666);
    if (file < 0)
        cannot_write(replacement, error);
    else
        replacement->temporary = name;
    return file;
}

bool lf_replacement_recreate(lf_replacement *replacement,
                             bool (*create)(const void *context, const char *path),
                             const void *context, lf_error *error)
{
    const char *first = replacement->temporary;
    const char *name = fresh_name(replacement, &replacement->arena);
    bool has_group;
    if (!name)
        return cannot_write(replacement, error);
    /* Even if `create` fails it may have made the file, which is then abandoned like any other. */
    replacement->temporary = name;
    bool ok = (create(context, name) && lf_copy_permissions(first, name, &has_group)) ||
              cannot_write(replacement, error);
    (void)unlink(first);
    return ok;
}

int lf_replacement_scratch(const lf_replacement *replacement)
{
    lf_arena arena = {0};
    const char *name = fresh_name(replacement, &arena);
    int file = create_new(name, 0600), cause = errno;
    /* If this fails, the file is a leftover for the next writer to clear. */
    if (file >= 0)
        (void)unlink(name);
    lf_arena_free(&arena);
    errno = cause;
    return file;
}

int lf_replacement_lack_of_room(const lf_replacement *replacement)
{
    /* statvfs knows nothing of quotas, so this makes a trial write. It syncs it too, since NFS
     * reports a full disk or quota only then. The write goes to the temporary file, because a file
     * of its own would be left behind if another rank aborted the job just after it was made. */
    const size_t size = LF_MEBIBYTES(1);
    char *bytes = lf_alloc(size, 1);
    /* The bytes are pseudo-random, as zeros would take no room on a file system that compresses. */
    for (size_t i = 0, state = 1; i < size; i++)
        bytes[i] = (char)((state = state * 6364136223846793005U + 1) >> 56);
    const int file = open(replacement->temporary, O_WRONLY | O_CLOEXEC);
    struct stat status;
    /* Blocks may be reserved past the file's end, so the write starts beyond as many as it has. */
    const bool has_room =
        file >= 0 && fstat(file, &status) == 0 &&
        lf_write_at(file, bytes, size, (uint64_t)(status.st_size + 512 * status.st_blocks)) &&
        fsync(file) == 0;
    const int cause = has_room ? 0 : errno;
    if (file >= 0)
        (void)close(file);
    free(bytes);
    return cause == ENOSPC || cause == EDQUOT ? cause : 0;
}

bool lf_replacement_target_changed(const lf_replacement *replacement)
{
    struct stat now;
    const struct stat *before = &replacement->before;
    return look(replacement, &now) && now.st_nlink &&
           (!before->st_nlink || now.st_ino != before->st_ino || now.st_size != before->st_size ||
            now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != before->st_mtim.tv_nsec);
}

static bool keep_permissions(const lf_replacement *replacement, lf_error *error)
{
    bool has_group = true;
    if (replacement->before.st_nlink &&
        !lf_copy_permissions(replacement->path, replacement->temporary, &has_group) &&
        errno != ENOENT)
        return LF_FAIL(error, "cannot keep the permissions of %s, so it is left as it is: %s",
                       replacement->shown, strerror(errno));
    if (!has_group)
        lf_log_warning("%s cannot keep its group, as you are not a member of it",
                       replacement->shown);
    return true;
}

bool lf_replacement_commit(lf_replacement *replacement, lf_error *error)
{
    if (!keep_permissions(replacement, error))
        return false;
    if (rename(replacement->temporary, replacement->path) != 0)
        return LF_FAIL(error, "cannot replace %s: %s", replacement->shown, strerror(errno));
    replacement->temporary = NULL;

    int directory = open(replacement->directory, O_RDONLY | O_CLOEXEC);
    if (directory < 0 || (fsync(directory) != 0 && errno != EINVAL))
        lf_log_warning("%s is complete, but its directory could not be synced: %s",
                       replacement->shown, strerror(errno));
    if (directory >= 0)
        (void)close(directory);
    return true;
}

/* Whether a suffix is that of a temporary file. It also matches the files that Open MPI makes
 * beside one in a job on several nodes, such as TEMPORARY.data.RANK. */
static bool is_leftover(const char *suffix)
{
    const size_t size = strlen(TEMPORARY) + RANDOM_LETTERS;
    return suffix && lf_starts_with(suffix, TEMPORARY) && strcspn(suffix, ".") >= size &&
           strchr(".-", suffix[size]);
}

void lf_replacement_clear_leftovers(lf_replacement *replacement)
{
    /* Leftovers only take up room, so nothing here is an error. */
    DIR *listing = opendir(replacement->directory);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (is_leftover(suffix_of(replacement, entry->d_name)))
            (void)unlinkat(dirfd(listing), entry->d_name, 0);
    (void)closedir(listing);
}

void lf_replacement_abandon(lf_replacement *replacement)
{
    if (replacement->temporary)
        (void)unlink(replacement->temporary);
    replacement->temporary = NULL;
}

void lf_replacement_free(lf_replacement *replacement)
{
    lf_arena_free(&replacement->arena);
    *replacement = (lf_replacement){0};
}
