#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Follows the application, or the loops that hold a line, along an ordered label or\n"
    "fact. Names each step where the time changed, and the facts that changed there.";

static const char examples[] = "  loopfold history nightly.h5 --over night\n"
                               "  loopfold history nightly.h5 --over date solver.c:120";

typedef struct {
    const char *over, *where;
} request;

static bool check(void *arguments, lf_error *error)
{
    const request *given = arguments;
    return given->over ||
           LF_MISUSE(
               error,
               "history needs --over KEY, such as --over date; 'loopfold info' lists the keys");
}

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    const request *given = arguments;
    return lf_ask_history(query, given->over, given->where, result, NULL, error);
}

int lf_command_history(int argc, char **argv)
{
    request given = {0};
    const lf_option options[] = {
        {"over", 0, "KEY", "the label or fact that orders the runs", .value = &given.over}};
    const lf_question question = {.syntax = {"history STORE --over KEY [FILE:LINE] [OPTION]...",
                                             description, examples, options, LF_COUNT(options)},
                                  .most = 1,
                                  .operand = &given.where,
                                  .arguments = &given,
                                  .check = check,
                                  .answer = answer};
    return lf_run_question(&question, argc, argv);
}
