#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Orders the configs of each application by whole-run time, and gives the best for\n"
    "each number of workers.";

static const char examples[] = "  loopfold best sweep.h5 --where threads=96\n"
                               "  loopfold best sweep.h5 --by compiler";

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    const char *const *by = arguments;
    return lf_ask_best(query, *by, result, error);
}

int lf_command_best(int argc, char **argv)
{
    const char *by = NULL;
    const lf_option options[] = {
        {"by", 0, "KEY,...", "only the best config for each value", .value = &by}};
    const lf_question question = {
        .syntax = {"best STORE [OPTION]...", description, examples, options, LF_COUNT(options)},
        .arguments = (void *)&by,
        .answer = answer};
    return lf_run_question(&question, argc, argv);
}
