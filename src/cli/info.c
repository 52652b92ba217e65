#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Says what a store holds: its applications, and the labels and facts that\n"
    "--where can choose by.";

static const char examples[] = "  loopfold info sweep.h5\n"
                               "  loopfold info sweep.h5 --rejected";

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    const bool *rejected = arguments;
    return (*rejected ? lf_ask_rejected : lf_ask_info)(query, result, error);
}

int lf_command_info(int argc, char **argv)
{
    bool rejected = false;
    const lf_option options[] = {
        {"rejected", 0, NULL, "list the exports that were rejected, and why", .flag = &rejected}};
    const lf_question question = {
        .syntax = {"info STORE [OPTION]...", description, examples, options, LF_COUNT(options)},
        .arguments = &rejected,
        .answer = answer};
    return lf_run_question(&question, argc, argv);
}
