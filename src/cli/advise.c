#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Says what to optimise first, and the most that each change could gain. For a\n"
    "loop, the change is to vectorise it, remove its scalar_integer work, balance\n"
    "its threads or make it scale. Outside the loops, it is to get rid of the time in\n"
    "mpi, openmp, math or io, or of time that is idle, asleep or unprofiled.";

static const char examples[] = "  loopfold advise sweep.h5 --where threads=96";

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    return lf_ask_advise(query, arguments, result, NULL, error);
}

int lf_command_advise(int argc, char **argv)
{
    const char *of = NULL;
    lf_series_request request = {0};
    const lf_option options[] = {LF_SERIES_OPTIONS(request)};
    const lf_question question = {
        .syntax = {"advise STORE [OPTION]...", description, examples, options, LF_COUNT(options)},
        .arguments = &request,
        .of = &of,
        .answer = answer};
    return lf_run_question(&question, argc, argv);
}
