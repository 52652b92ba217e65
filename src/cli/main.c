#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/commands.h"
#include "store/read/store.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

#define NAME(name, summary) #name,
#define SUMMARY(name, summary) summary,
#define FUNCTION(name, summary) lf_command_##name,
static const char *const names[] = {LF_COMMANDS(NAME)};
static const char *const summaries[] = {LF_COMMANDS(SUMMARY)};
static int (*const functions[])(int, char **) = {LF_COMMANDS(FUNCTION)};

static void print_usage(FILE *stream)
{
    (void)fputs("Usage: loopfold COMMAND [ARGUMENT]...\n\n"
                "Folds MAQAO ONE View and Caliper profiles into one HDF5 store, and says\n"
                "what scales, what changed and what to fix.\n\nCommands:\n",
                stream);
    for (size_t i = 0; i < LF_COUNT(names); i++)
        (void)fprintf(stream, "  %-11s%s\n", names[i], summaries[i]);
    (void)fputs(
        "\nStart with 'loopfold init FOLDER'. An export is one report or experiment directory,\n"
        "a store is the HDF5 file that holds them, and a config is one setup with its repeats.\n"
        "\n'loopfold COMMAND --help' describes a command; 'loopfold --version' gives the "
        "version.\n",
        stream);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return LF_EXIT_USAGE;
    }
    if (lf_same(argv[1], "help") && argc > 2) {
        static char help[] = "--help";
        argv[1] = argv[2];
        argv[2] = help;
    }
    if (lf_same(argv[1], "--help") || lf_same(argv[1], "-h") || lf_same(argv[1], "help")) {
        print_usage(stdout);
        return LF_EXIT_OK;
    }
    if (lf_same(argv[1], "--version")) {
        printf("loopfold %s\n", LF_VERSION);
        return LF_EXIT_OK;
    }
    for (size_t i = 0; i < LF_COUNT(names); i++)
        if (lf_same(argv[1], names[i]))
            return functions[i](argc - 1, argv + 1);
    const char *nearest = lf_nearest(argv[1], names, LF_COUNT(names));
    if (nearest)
        lf_log_error("unknown command '%s'; did you mean '%s'? See 'loopfold --help'", argv[1],
                     nearest);
    else
        lf_log_error("unknown command '%s'. See 'loopfold --help'", argv[1]);
    return LF_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    /* Past `ulimit -f`, a write must fail and be reported, not kill the process. */
    (void)signal(SIGXFSZ, SIG_IGN);
    lf_store_silence_hdf5();
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        lf_log_error("cannot write the output: %s", strerror(errno));
        return LF_EXIT_FAILED;
    }
    return status;
}
