#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Orders the configs that did the same work on the same machine by whole-run time,\n"
    "and gives the best for each number of workers.";

static const char examples[] =
    "  loopfold best sweep.h5 --where threads=96\n"
    "  loopfold best sweep.h5 --by compiler\n"
    "  loopfold best sweep.h5 --within size --by compiler --columns flags";

static bool check(void *arguments, lf_error *error)
{
    const lf_best_request *request = arguments;
    if (request->columns && !request->by)
        return LF_MISUSE(error, "--columns needs --by, for the rows");
    return !request->columns || !strchr(request->columns, ',') ||
           LF_MISUSE(error, "--columns takes one key; give the others to --by or --within");
}

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    return lf_ask_best(query, arguments, result, error);
}

int lf_command_best(int argc, char **argv)
{
    lf_best_request request = {0};
    const char *metric = NULL;
    const lf_option options[] = {
        {"by", 0, "KEY,...", "only the best config for each value", .value = &request.by},
        {"within", 0, "KEY,...", "rank only among the configs that agree in these",
         .value = &request.within},
        {"columns", 0, "KEY", "with --by, a grid of times with a column for each value",
         .value = &request.columns}};
    const lf_question question = {
        .syntax = {"best STORE [OPTION]...", description, examples, options, LF_COUNT(options)},
        .arguments = &request,
        .check = check,
        .metric = &metric,
        .takes_across = true,
        .answer = answer};
    return lf_run_question(&question, argc, argv);
}
