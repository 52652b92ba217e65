#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Says what to optimise first: each loop and lever, by the bound on the whole\n"
    "application's gain. The levers are vectorise, scalar_integer (remove that work),\n"
    "balance (the threads' load) and scale.";

static const char examples[] = "  loopfold advise sweep.h5 --where threads=96";

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    (void)arguments;
    return lf_ask_advise(query, result, NULL, error);
}

int lf_command_advise(int argc, char **argv)
{
    const lf_question question = {
        .syntax = {"advise STORE [OPTION]...", description, examples, NULL, 0}, .answer = answer};
    return lf_run_question(&question, argc, argv);
}
