#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Lists the runs. A table shows what tells them apart; csv, tsv and json have\n"
    "every label and fact.";

static const char examples[] = "  loopfold runs sweep.h5 --where 'threads>=16' --sort total_time_s";

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    (void)arguments;
    return lf_ask_runs(query, result, error);
}

int lf_command_runs(int argc, char **argv)
{
    const lf_question question = {
        .syntax = {"runs STORE [OPTION]...", description, examples, NULL, 0},
        .eligible = LF_ALL_RUNS,
        .answer = answer};
    return lf_run_question(&question, argc, argv);
}
