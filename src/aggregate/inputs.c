/* The job file, the list of files and the command line, as one job. */
#include "aggregate/pipeline.h"

#include "base/file.h"

#include <errno.h>
#include <unistd.h>

/* Only root has standard input, and one reader spares the file server. */
static bool read_for_all(const char *path, const char *what, lf_buffer *content, lf_error *error)
{
    bool ok = !lf_is_root() || lf_read_file(path, LF_MAX_JOB_BYTES, content);
    if (!ok && errno == EFBIG)
        lf_error_set(error, LF_EXIT_USAGE, "%s: the %s is larger than the limit of %d MiB", path,
                     what, LF_MAX_JOB_BYTES >> 20);
    else if (!ok)
        lf_error_set(error, LF_EXIT_USAGE, "%s: cannot read the %s: %s", path, what,
                     strerror(errno));
    if (!lf_team_agree(ok, error))
        return false;
    lf_team_broadcast(content);
    return true;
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

/* A path on each line; or, if there is a NUL, before each NUL, as `find -print0` gives. */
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

static bool load_files(lf_pipeline *pipeline, lf_error *error)
{
    const lf_aggregate_options *options = pipeline->options;
    lf_buffer text = {0};
    bool ok = !options->job_file ||
              (read_for_all(options->job_file, "job file", &text, error) &&
               lf_job_parse(&pipeline->job, lf_buffer_span(&text), options->job_file, error));
    text.size = 0;
    ok = ok && (!options->files_from ||
                (read_for_all(options->files_from, "list of files", &text, error) &&
                 add_listed(&pipeline->job, options->files_from, lf_buffer_span(&text), error)));
    lf_buffer_free(&text);
    return ok;
}

const char *lf_load_job(lf_pipeline *pipeline, lf_error *error)
{
    const lf_aggregate_options *options = pipeline->options;
    lf_job *job = &pipeline->job;
    bool ok = load_files(pipeline, error);
    for (size_t i = 0; ok && i < options->input_count; i++)
        ok = add_input(job, options->inputs[i], true, error);
    if (!lf_team_agree(ok, error))
        return NULL;
    if (options->job_file)
        pipeline->job_directory = lf_path_directory(&pipeline->arena, options->job_file);
    if (!options->output && job->output)
        return lf_path_join(&pipeline->arena,
                            lf_same(pipeline->job_directory, ".") ? "" : pipeline->job_directory,
                            job->output);
    return options->output ? options->output : LF_DEFAULT_OUTPUT;
}
