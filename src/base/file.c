#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Adds the result of one read or write to `done`. Returns whether the transfer can go on. */
static bool advance(ssize_t moved, size_t *done)
{
    if (moved > 0)
        *done += (size_t)moved;
    else if (moved == 0)
        errno = EIO;
    return moved > 0 || errno == EINTR;
}

bool lf_read_at(int file, void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;)
        if (!advance(pread(file, (char *)bytes + done, size - done, (off_t)(offset + done)), &done))
            return false;
    return true;
}

bool lf_write_at(int file, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;)
        if (!advance(pwrite(file, (const char *)bytes + done, size - done, (off_t)(offset + done)),
                     &done))
            return false;
    return true;
}

bool lf_read_file(const char *path, size_t most, lf_buffer *content)
{
    enum { STEP = 64 * 1024 };
    int file = lf_same(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    int cause = 0;
    for (ssize_t got = 1; got && !cause;) {
        got = read(file, lf_buffer_extend(content, STEP), STEP);
        content->size -= STEP - (size_t)LF_MAX(got, 0);
        if (got < 0 && errno != EINTR)
            cause = errno;
        else if (content->size > most)
            cause = EFBIG;
    }
    (void)close(file);
    errno = cause;
    return !cause;
}

bool lf_flush_to_server(int file)
{
    int copy = dup(file);
    return copy >= 0 && close(copy) == 0;
}

void lf_refresh_directory(const char *path)
{
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0)
        (void)close(directory);
}

char *lf_path_join(lf_arena *arena, const char *directory, const char *name)
{
    if (*name == '/')
        return lf_arena_text(arena, name);
    size_t head = strlen(directory), tail = strlen(name);
    char *path = lf_arena_alloc(arena, head + tail + 2, 1), *end = stpcpy(path, directory);
    if (head && end[-1] != '/')
        *end++ = '/';
    memcpy(end, name, tail + 1);
    return path;
}

char *lf_path_directory(lf_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return lf_arena_text(arena, ".");
    return lf_arena_span(arena, (lf_span){path, LF_MAX((size_t)(slash - path), 1)});
}

char *lf_path_normalize(lf_arena *arena, const char *absolute)
{
    char *path = lf_arena_alloc(arena, strlen(absolute) + 2, 1), *end = path;
    for (const char *next = absolute; *next;) {
        lf_span name = {next, strcspn(next, "/")};
        next += name.size + (next[name.size] == '/');
        if (lf_span_is(name, "..")) {
            while (end > path && *--end != '/')
                continue;
        } else if (name.size && !lf_span_is(name, ".")) {
            *end++ = '/';
            memcpy(end, name.data, name.size);
            end += name.size;
        }
    }
    if (end == path)
        *end++ = '/';
    *end = '\0';
    return path;
}

char *lf_path_relative(lf_arena *arena, const char *directory, const char *path)
{
    /* `shared` ends on a boundary between components in both. */
    size_t shared = 0;
    for (size_t i = 0;; i++) {
        if ((!directory[i] || directory[i] == '/') && (!path[i] || path[i] == '/'))
            shared = i;
        if (!directory[i] || directory[i] != path[i])
            break;
    }
    char *way = lf_arena_text(arena, path + shared + (path[shared] == '/'));
    for (const char *rest = directory + shared; *rest; rest++)
        if (*rest == '/' && rest[1])
            way = *way ? lf_path_join(arena, "..", way) : lf_arena_text(arena, "..");
    return *way ? way : lf_arena_text(arena, ".");
}
