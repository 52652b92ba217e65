#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Gives the application's speed-up and efficiency along each series, then the loops\n"
    "that lose most time. Without --over, the series are those of the job.";

static const char examples[] = "  loopfold scaling sweep.h5 --where variant=v00\n"
                               "  loopfold scaling sweep.h5 --over processes --weak";

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    return lf_ask_scaling(query, arguments, result, NULL, error);
}

int lf_command_scaling(int argc, char **argv)
{
    lf_series_request request = {0};
    const char *of = NULL;
    const lf_option options[] = {LF_SERIES_OPTIONS(request)};
    const lf_question question = {
        .syntax = {"scaling STORE [OPTION]...", description, examples, options, LF_COUNT(options)},
        .arguments = &request,
        .of = &of,
        .takes_across = true,
        .answer = answer};
    return lf_run_question(&question, argc, argv);
}
