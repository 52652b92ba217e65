#include "cli/output_file.h"

#include "base/memory.h"
#include "base/text.h"
#include "input/search.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* Static, for the signal handler. `temporary` is "" when there is nothing to remove. */
static char target[PATH_MAX], temporary[PATH_MAX];

static void remove_temporary(void)
{
    if (*temporary)
        (void)unlink(temporary);
    *temporary = '\0';
}

static void remove_and_end(int number)
{
    remove_temporary();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void remove_on_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < LF_COUNT(numbers); i++)
        if (signal(numbers[i], remove_and_end) == SIG_IGN)
            (void)signal(numbers[i], SIG_IGN);
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    (void)umask(mask);
    return 0666 & ~mask;
}

static FILE *open_temporary(mode_t mode)
{
    int size = snprintf(temporary, sizeof temporary, "%s.partial-XXXXXX", target);
    errno = ENAMETOOLONG;
    int descriptor = size > 0 && (size_t)size < sizeof temporary ? mkstemp(temporary) : -1;
    if (descriptor < 0) {
        *temporary = '\0';
        return NULL;
    }
    remove_on_signals();
    /* Some file systems have no modes, and the contents matter more. */
    (void)fchmod(descriptor, mode);
    FILE *stream = fdopen(descriptor, "w");
    if (!stream) {
        (void)close(descriptor);
        remove_temporary();
    }
    return stream;
}

FILE *lf_output_open(const char *path, lf_error *error)
{
    if (!path || lf_same(path, "-"))
        return stdout;
    struct stat status;
    bool exists = stat(path, &status) == 0, regular = exists && S_ISREG(status.st_mode);
    if (regular && lf_is_hdf5(path)) {
        lf_error_set(error, LF_EXIT_USAGE,
                     "%s is an HDF5 file, and is not overwritten; give -o another path", path);
        return NULL;
    }
    /* Through a symbolic link, the file that it points at is replaced. */
    if (!regular || !realpath(path, target))
        (void)snprintf(target, sizeof target, "%s", path);
    FILE *stream = NULL;
    if (exists && !regular)
        stream = fopen(path, "w");
    else if (!exists || access(path, W_OK) == 0)
        stream = open_temporary(exists ? status.st_mode & 0777 : new_file_mode());
    if (!stream)
        lf_error_set(error, LF_EXIT_FAILED, "cannot write %s: %s", path, strerror(errno));
    return stream;
}

bool lf_output_close(FILE *stream, bool complete, lf_error *error)
{
    if (stream == stdout)
        return complete;
    bool written = complete && fflush(stream) == 0 && !ferror(stream) &&
                   (!*temporary || fsync(fileno(stream)) == 0);
    int cause = errno;
    bool closed = fclose(stream) == 0;
    if (written && closed && (!*temporary || rename(temporary, target) == 0)) {
        *temporary = '\0';
        return true;
    }
    if (complete)
        lf_error_set(error, LF_EXIT_FAILED, "cannot write %s: %s", target,
                     strerror(written ? errno : cause));
    remove_temporary();
    return false;
}
