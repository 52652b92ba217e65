#include "cli/commands.h"
#include "cli/options.h"
#include "cli/ranks.h"
#include "job/labels.h"

static const char *hint_problem(const char *key, const char *value)
{
    /* These are the longest key and value that every MPI must accept. */
    return strlen(key) > 32 || !*value || strlen(value) > 255
               ? "a hint has a key of up to 32 characters and a value of 1 to 255"
               : NULL;
}

static bool read_pairs(const char *option, const lf_words *words,
                       const char *(*problem_of)(const char *, const char *), lf_arena *arena,
                       lf_pairs *pairs, lf_error *error)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *equals = strchr(word, '=');
        if (!equals || equals == word)
            return LF_MISUSE(error, "--%s %s: expected KEY=VALUE", option, word);
        const char *key = lf_arena_span(arena, (lf_span){word, (size_t)(equals - word)});
        const char *problem =
            lf_pairs_get(*pairs, key) ? "that key is given twice" : problem_of(key, equals + 1);
        if (problem)
            return LF_MISUSE(error, "--%s %s: %s", option, word, problem);
        lf_pairs_set(pairs, arena, key, equals + 1);
    }
    return true;
}

static bool check_options(const lf_aggregate_options *options, lf_error *error)
{
    if (options->strict && options->allow_rejected)
        return LF_MISUSE(error, "--strict and --allow-rejected exclude each other");
    if (options->output && !*lf_base_name(options->output))
        return LF_MISUSE(error, "--output needs the name of a file");
    if (!options->input_count && !options->job_file && !options->files_from && !options->update)
        return LF_MISUSE(error, "no input: name reports or directories, or give -j JOB.json; see "
                                "'loopfold aggregate --help'");
    return true;
}

int lf_command_aggregate(int argc, char **argv)
{
    lf_timings timings = lf_timings_start();
    lf_aggregate_options it = {0};
    lf_words inputs = {0}, labels = {0}, hints = {0};
    bool serial = false;
    const lf_option options[] = {
        {"job", 'j', "JOB.json", "read inputs, labels and what to compare from a job file",
         .value = &it.job_file},
        {"output", 'o', "STORE.h5", "the store (default: the job's, else " LF_DEFAULT_OUTPUT ")",
         .value = &it.output},
        {"label", 0, "KEY=VALUE", "label every input; repeatable", .values = &labels},
        {"files-from", 0, "LIST", "a file of inputs, ended by newlines or NULs; - is stdin",
         .value = &it.files_from},
        {"update", 0, NULL, "add to the store, parsing only what is new or changed",
         .flag = &it.update},
        {"force", 0, NULL, "allow losing runs or, in an update, labels and old values",
         .flag = &it.force},
        {"recheck", 0, NULL, "read every input, even one that seems untouched",
         .flag = &it.recheck},
        {"dry-run", 0, NULL, "list what would be done, and write nothing", .flag = &it.dry_run},
        {"strict", 0, NULL, "write no store if an export is rejected", .flag = &it.strict},
        {"allow-rejected", 0, NULL, "exit 0, not 3, if exports are rejected",
         .flag = &it.allow_rejected},
        {"compress", 0, NULL, "deflate the numeric columns", .flag = &it.compress},
        {"hint", 0, "KEY=VALUE", "pass a hint to MPI-IO; repeatable", .values = &hints},
        {"serial", 0, NULL, "work alone, without MPI, even under a launcher", .flag = &serial},
        {"timings", 0, NULL, "print each phase's time, imbalance and memory", .flag = &it.timings},
        {"quiet", 'q', NULL, "print only warnings and errors", .flag = &it.quiet}};
    const lf_syntax syntax = {
        "aggregate [INPUT]... [OPTION]...",
        "Folds ONE View exports into one HDF5 store. An INPUT is a report, a directory to\n"
        "search, a quoted pattern with *, ** and {label}, or another store. Under mpirun\n"
        "or srun the ranks share the work; the store is the same on any number of them.\n\n"
        "Exit status: 0 done; 1 failed, and no store was changed; 2 wrong usage or job\n"
        "file; 3 store written, but some exports were rejected.",
        "  loopfold aggregate ~/experiments -o all.h5\n"
        "  mpirun -n 8 loopfold aggregate -j sweep.json\n"
        "  loopfold aggregate 'runs/{night}/*.tsv' -o nightly.h5 --update",
        options, LF_COUNT(options)};

    lf_error error;
    lf_arena arena = {0};
    bool help, ok = lf_parse_options(&syntax, argc, argv, &inputs, &help, &error);
    it.inputs = inputs.items;
    it.input_count = inputs.count;
    ok = ok &&
         (help || (read_pairs("label", &labels, lf_label_problem, &arena, &it.labels, &error) &&
                   read_pairs("hint", &hints, hint_problem, &arena, &it.hints, &error) &&
                   check_options(&it, &error)));
    lf_launch launch = serial ? LF_LAUNCH_ALONE : lf_team_launch();
    lf_exit status = LF_EXIT_OK;
    if (!ok)
        status = lf_report_mistake(launch, &error);
    else if (!help)
        status = lf_aggregate_on_ranks(launch, &it, &timings);
    else if (launch.is_first)
        lf_print_help(&syntax);
    free(inputs.items);
    free(labels.items);
    free(hints.items);
    lf_arena_free(&arena);
    return (int)status;
}
