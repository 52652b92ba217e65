#include "job/load.h"

#include "base/file.h"

#include <errno.h>
#include <unistd.h>

static bool read_for_all(const lf_job_sharing *sharing, const char *path, const char *what,
                         lf_buffer *content, lf_error *error)
{
    bool ok = !sharing->is_reader || lf_read_file(path, LF_MAX_JOB_BYTES, content);
    if (!ok && errno == EFBIG)
        lf_error_set(error, LF_EXIT_USAGE, "%s: the %s is larger than the limit of %d MiB", path,
                     what, LF_MAX_JOB_BYTES >> 20);
    else if (!ok)
        lf_error_set(error, LF_EXIT_USAGE, "%s: cannot read the %s: %s", path, what,
                     strerror(errno));
    return sharing->pass_on(ok, content, error);
}

static bool add_input(lf_job *job, const char *path, bool may_be_pattern, lf_error *error)
{
    lf_input input = {.path = path, .pattern = {.root = path}};
    if (!*path)
        return LF_MISUSE(error, "an input's path is empty");
    if (may_be_pattern && lf_has_wildcard(path) && access(path, F_OK) != 0) {
        const char *problem = lf_pattern_parse(path, &job->arena, &input.pattern);
        if (problem)
            return LF_MISUSE(error, "in the path \"%s\", %s", path, problem);
    }
    LF_PUSH(job->inputs, input);
    return true;
}

/* Adds the paths of a list, one on each line. If the list has a NUL, NULs separate the paths
 * instead, as `find -print0` writes them. */
static bool add_listed(lf_job *job, const char *name, lf_span list, lf_error *error)
{
    if (list.size >= 2 && (!memcmp(list.data, "\xff\xfe", 2) || !memcmp(list.data, "\xfe\xff", 2)))
        return LF_MISUSE(error, "%s:1: the list is UTF-16; save it as UTF-8", name);
    if (list.size >= 3 && !memcmp(list.data, "\xef\xbb\xbf", 3))
        lf_unpack_bytes(&list, 3);
    char separator = memchr(list.data, '\0', list.size) ? '\0' : '\n';
    while (list.size) {
        const char *end = memchr(list.data, separator, list.size);
        lf_span path = {list.data, end ? (size_t)(end - list.data) : list.size};
        lf_unpack_bytes(&list, path.size + (end != NULL));
        while (separator && path.size && strchr("\r \t", path.data[path.size - 1]))
            path.size--;
        if (path.size && !add_input(job, lf_arena_span(&job->arena, path), false, error))
            return false;
    }
    return true;
}

static bool load_files(lf_job *job, const lf_job_sources *sources, const lf_job_sharing *sharing,
                       lf_error *error)
{
    const char *job_file = sources->job_file, *list = sources->files_from;
    lf_buffer text = {0};
    bool ok = !job_file || (read_for_all(sharing, job_file, "job file", &text, error) &&
                            lf_job_parse(job, lf_buffer_span(&text), job_file, error));
    text.size = 0;
    ok = ok && (!list || (read_for_all(sharing, list, "list of files", &text, error) &&
                          add_listed(job, list, lf_buffer_span(&text), error)));
    lf_buffer_free(&text);
    return ok;
}

bool lf_job_load(lf_job *job, const lf_job_sources *sources, const lf_job_sharing *sharing,
                 lf_error *error)
{
    bool ok = load_files(job, sources, sharing, error);
    for (size_t i = 0; ok && i < sources->input_count; i++)
        ok = add_input(job, sources->inputs[i], true, error);
    if (sources->job_file)
        job->directory = lf_path_directory(&job->arena, sources->job_file);
    if (sources->output || !job->output)
        job->output = sources->output ? sources->output : LF_DEFAULT_OUTPUT;
    else if (job->directory && !lf_same(job->directory, "."))
        job->output = lf_path_join(&job->arena, job->directory, job->output);
    return ok;
}
