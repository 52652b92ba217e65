#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Says what to optimise first: each lever, by the bound on the whole run's gain.\n"
    "On a loop: vectorise, scalar_integer (remove that work), balance (the threads'\n"
    "load) and scale. Outside loops: mpi, openmp, math, io, idle, asleep and unprofiled, which\n"
    "programs get with --of category.";

static const char examples[] = "  loopfold advise sweep.h5 --where threads=96";

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    (void)arguments;
    return lf_ask_advise(query, result, NULL, error);
}

int lf_command_advise(int argc, char **argv)
{
    const char *of = NULL;
    const lf_question question = {
        .syntax = {"advise STORE [OPTION]...", description, examples, NULL, 0},
        .of = &of,
        .answer = answer};
    return lf_run_question(&question, argc, argv);
}
