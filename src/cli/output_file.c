#include "cli/output_file.h"

#include "base/cleanup.h"
#include "base/replacement.h"
#include "cli/inputs.h"

#include <errno.h>
#include <unistd.h>

static lf_replacement file;

static void end(void)
{
    lf_cleanup_arm(NULL, NULL);
    lf_replacement_abandon(&file);
    lf_replacement_free(&file);
}

static FILE *cannot_write(int cause, lf_error *error)
{
    lf_error_set(error, LF_EXIT_FAILED, "cannot write %s: %s", file.shown, strerror(cause));
    return NULL;
}

static FILE *open_temporary(lf_error *error)
{
    if (!lf_replacement_check(&file, "a file", error))
        return NULL;
    if (!lf_cleanup_on_signals(""))
        return cannot_write(errno, error);
    int descriptor = lf_replacement_create(&file, error);
    if (descriptor < 0)
        return NULL;
    lf_cleanup_arm(file.temporary, NULL);
    FILE *stream = fdopen(descriptor, "w");
    if (stream)
        return stream;
    int cause = errno;
    (void)close(descriptor);
    return cannot_write(cause, error);
}

static FILE *open_device(lf_error *error)
{
    FILE *stream = fopen(file.shown, "w");
    return stream ? stream : cannot_write(errno, error);
}

FILE *lf_output_open(const char *path, lf_error *error)
{
    if (!path || lf_same(path, "-"))
        return stdout;
    struct stat status;
    bool exists = stat(path, &status) == 0, is_device = exists && !S_ISREG(status.st_mode);
    const char *kind = exists && !is_device && status.st_size ? lf_input_kind(path) : NULL;
    if (kind) {
        lf_error_set(error, LF_EXIT_USAGE, "%s is %s, and is not overwritten; give -o another path",
                     path, kind);
        return NULL;
    }
    lf_replacement_start(&file, path);
    FILE *stream = is_device ? open_device(error) : open_temporary(error);
    if (!stream)
        end();
    return stream;
}

bool lf_output_close(FILE *stream, bool complete, lf_error *error)
{
    if (stream == stdout)
        return complete;
    bool written = complete && fflush(stream) == 0 && !ferror(stream) &&
                   (!file.temporary || fsync(fileno(stream)) == 0);
    int cause = errno;
    bool ok = fclose(stream) == 0 && written;
    if (complete && !ok)
        cannot_write(written ? errno : cause, error);
    ok = ok && (!file.temporary || lf_replacement_commit(&file, error));
    end();
    return ok;
}
