#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Says where the seconds went, in rows that add up to the whole run: each function\n"
    "with its loops, idle workers, and time that was not profiled. It explains what a\n"
    "series loses against ideal scaling, and how a config differs from its baseline.\n"
    "A config that is in neither is explained by itself.";

static const char examples[] = "  loopfold explain sweep.h5 --where threads=96\n"
                               "  loopfold explain sweep.h5 --by compiler --baseline gcc";

static bool check(void *arguments, lf_error *error)
{
    const lf_explain_request *request = arguments;
    return !(request->series.over || request->series.weak) ||
           !(request->comparisons.by || request->comparisons.baseline) ||
           LF_MISUSE(
               error,
               "--over and --weak choose series, --by and --baseline comparisons; give one kind");
}

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    return lf_ask_explain(query, arguments, result, error);
}

int lf_command_explain(int argc, char **argv)
{
    lf_explain_request request = {0};
    const lf_option options[] = {LF_SERIES_OPTIONS(request.series),
                                 LF_COMPARISON_OPTIONS(request.comparisons)};
    const lf_question question = {
        .syntax = {"explain STORE [OPTION]...", description, examples, options, LF_COUNT(options)},
        .arguments = &request,
        .check = check,
        .takes_across = true,
        .answer = answer};
    return lf_run_question(&question, argc, argv);
}
