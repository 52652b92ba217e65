#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Follows the application, or the loops that hold a line, along an ordered label or\n"
    "fact. Names each step where the time changed, and the facts that changed there.";

static const char examples[] = "  loopfold history nightly.h5 --over night\n"
                               "  loopfold history nightly.h5 --over date solver.c:120";

typedef struct {
    const char *of;
    lf_history_request history;
} request;

static bool check(void *arguments, lf_error *error)
{
    const request *given = arguments;
    if (given->history.metric && (given->of || given->history.where))
        return LF_MISUSE(error,
                         "--metric follows the whole run, so it takes no --of and no FILE:LINE");
    return given->history.over ||
           LF_MISUSE(
               error,
               "history needs --over KEY, such as --over date; 'loopfold info' lists the keys");
}

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    request *given = arguments;
    given->history.of_every_part = given->of != NULL;
    return lf_ask_history(query, &given->history, result, NULL, error);
}

int lf_command_history(int argc, char **argv)
{
    request given = {0};
    const lf_option options[] = {
        {"over", 0, "KEY", "the label or fact that orders the runs", .value = &given.history.over},
        {"metric", 0, "KEY", "follow this column of /metrics instead of time",
         .value = &given.history.metric}};
    const lf_question question = {.syntax = {"history STORE --over KEY [FILE:LINE] [OPTION]...",
                                             description, examples, options, LF_COUNT(options)},
                                  .most = 1,
                                  .operand = &given.history.where,
                                  .arguments = &given,
                                  .of = &given.of,
                                  .check = check,
                                  .answer = answer};
    return lf_run_question(&question, argc, argv);
}
