#include "read/file.h"

#include "base/memory.h"
#include "read/text/decode.h"
#include "read/text/split.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static lf_read_status cannot_read(const char *shown, lf_error *error)
{
    lf_error_set(error, LF_EXIT_FAILED, "%s: cannot read it: %s", shown, strerror(errno));
    return LF_READ_REJECTED;
}

static lf_read_status not_a_file(const char *shown, lf_error *error)
{
    lf_error_set(error, LF_EXIT_FAILED,
                 "%s: not a report: it is a pipe, a socket or a device, not a regular file", shown);
    return LF_READ_NO_REPORT;
}

lf_read_status lf_file_open(lf_file *file, int directory, const char *path, const char *shown,
                            lf_error *error)
{
    int descriptor = openat(directory, path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return errno == ENXIO ? not_a_file(shown, error) : cannot_read(shown, error);
    struct stat status;
    lf_read_status result = LF_READ_OK;
    if (fstat(descriptor, &status) != 0)
        result = cannot_read(shown, error);
    else if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        result = not_a_file(shown, error);
    else
        *file = (lf_file){descriptor, (uint64_t)status.st_size, shown, S_ISDIR(status.st_mode)};
    if (result != LF_READ_OK)
        (void)close(descriptor);
    return result;
}

bool lf_file_read(const lf_file *file, size_t most, lf_buffer *bytes, lf_error *error)
{
    for (ssize_t got = -1; got && bytes->size < most;) {
        size_t room = most - bytes->size;
        got = read(file->descriptor, lf_buffer_extend(bytes, room), room);
        bytes->size -= room - (size_t)LF_MAX(got, 0);
        if (got < 0 && errno != EINTR)
            return cannot_read(file->shown, error) == LF_READ_OK;
    }
    lf_pad(bytes);
    return true;
}

bool lf_file_read_rest(const lf_file *file, size_t already_read, lf_buffer *bytes, lf_error *error)
{
    uint64_t total = bytes->size - already_read + file->size;
    if (total > LF_MAX_EXPORT_BYTES)
        return LF_FAIL(error, "%s: the export is larger than the limit of %d MiB", file->shown,
                       LF_MAX_EXPORT_BYTES / LF_MIB);
    /* With room for the padding, so that adding it does not double a large buffer. */
    bytes->data = lf_grow(bytes->data, &bytes->capacity, (size_t)total + 2 * LF_PADDING, 1);
    return lf_file_read(file, (size_t)total, bytes, error);
}

void lf_file_close(lf_file *file)
{
    (void)close(file->descriptor);
    file->descriptor = -1;
}
