#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Ranks loops by their share of the run. Times are medians over repeats. For more\n"
    "than three configs of an application, a table gives the mean over them.";

static const char examples[] = "  loopfold top sweep.h5 --where variant=v01 --where threads=8\n"
                               "  loopfold top sweep.h5 --of function";

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    (void)arguments;
    return lf_ask_top(query, result, error);
}

int lf_command_top(int argc, char **argv)
{
    const char *of = NULL;
    const lf_question question = {
        .syntax = {"top STORE [OPTION]...", description, examples, NULL, 0},
        .of = &of,
        .of_files = true,
        .answer = answer};
    return lf_run_question(&question, argc, argv);
}
