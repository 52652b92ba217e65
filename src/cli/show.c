#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Shows a loop or a function across the configs: its times, its source, what MAQAO\n"
    "advises, and who calls it. Name it by a line, a file, a function or a loop's name.";

static const char examples[] = "  loopfold show sweep.h5 ams.c:3672\n"
                               "  loopfold show sweep.h5 hypre_BoomerAMGRelax --where compiler=gcc";

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    const char *const *where = arguments;
    return lf_ask_show(query, *where, result, error);
}

int lf_command_show(int argc, char **argv)
{
    const char *where = NULL;
    const lf_question question = {
        .syntax = {"show STORE LOOP_OR_FUNCTION [OPTION]...", description, examples, NULL, 0},
        .least = 1,
        .most = 1,
        .operand = &where,
        .arguments = (void *)&where,
        .answer = answer};
    return lf_run_question(&question, argc, argv);
}
