#include "base/file.h"
#include "base/log.h"
#include "cli/ask.h"
#include "cli/commands.h"
#include "cli/draft_summary.h"
#include "cli/output_file.h"
#include "job/load.h"

#include <sys/stat.h>

#define DEFAULT_JOB "loopfold.json"

static bool is_vacant(const char *path, lf_error *error)
{
    struct stat status;
    return lf_same(path, "-") || lstat(path, &status) != 0 ||
           LF_MISUSE(error, "%s exists, and is not overwritten; give -o another path", path);
}

/* Checks again that the path is free, as a file may have appeared there while the exports were
 * read. */
static bool write_job(const lf_draft *draft, const char *path, lf_error *error)
{
    FILE *stream = is_vacant(path, error) ? lf_output_open(path, error) : NULL;
    if (!stream)
        return false;
    lf_draft_write(draft, stream);
    return lf_output_close(stream, is_vacant(path, error), error);
}

static bool init(const lf_words *inputs, const char *path, lf_error *error)
{
    if (!inputs->count)
        return LF_MISUSE(error,
                         "no input: name reports or directories; see 'loopfold init --help'");
    if (!*lf_base_name(path))
        return LF_MISUSE(error, "--output needs the name of a file");
    lf_job job = lf_job_empty();
    lf_draft draft = {0};
    const lf_job_sources sources = {.inputs = inputs->items, .input_count = inputs->count};
    bool ok = is_vacant(path, error) && lf_job_load(&job, &sources, NULL, error) &&
              lf_draft_job(&job, lf_path_directory(&job.arena, path), &draft, error) &&
              write_job(&draft, path, error);
    if (ok)
        lf_print_draft(lf_same(path, "-") ? stderr : stdout, &draft);
    if (ok && !lf_same(path, "-") && fflush(stdout) == 0)
        lf_log_note("Wrote %s. Check it, then run: loopfold aggregate -j %s -o %.*s.h5", path, path,
                    (int)(strlen(path) - (lf_ends_with(path, ".json") ? strlen(".json") : 0)),
                    path);
    lf_draft_free(&draft);
    lf_job_free(&job);
    return ok;
}

int lf_command_init(int argc, char **argv)
{
    const char *output = NULL;
    lf_words inputs = {0};
    const lf_option options[] = {{"output", 'o', "JOB.json",
                                  "the job file (default: " DEFAULT_JOB "); - is stdout",
                                  .value = &output}};
    const lf_syntax syntax = {
        "init INPUT... [-o JOB.json]",
        "Drafts a job file from what the reports state and from their paths: which\n"
        "executables are one program, the labels, which runs are repeats, and what to scale\n"
        "over and compare by. It prints what will be compared, and never overwrites a file.",
        "  loopfold init ~/results -o results.json\n"
        "  loopfold aggregate -j results.json",
        options, LF_COUNT(options)};

    lf_error error;
    bool help, ok = lf_parse_options(&syntax, argc, argv, &inputs, &help, &error);
    if (ok && help)
        lf_print_help(&syntax);
    else if (ok)
        ok = init(&inputs, output ? output : DEFAULT_JOB, &error);
    free(inputs.items);
    return ok ? LF_EXIT_OK : lf_failure(&error);
}
