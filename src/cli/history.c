#include "cli/commands.h"
#include "cli/gate.h"

static const char description[] =
    "Follows the application, or the loops that hold a line, along an ordered label or\n"
    "fact. Tells its steps from its noise, and says when each came, where the time\n"
    "went, and which facts changed. With --of, it does so for every such part.\n\n"
    "With --fail-over, the exit status is 4 if the program is now that much slower\n"
    "than at its best, and 1 if anything could not be judged; the last lines\n"
    "say what.";

static const char examples[] =
    "  loopfold history nightly.h5 --over night\n"
    "  loopfold history nightly.h5 --over date solver.c:120\n"
    "  loopfold history nightly.h5 --over night --fail-over 5 --since 300";

typedef struct {
    const char *of, *metric;
    lf_gate_options judging;
    lf_history_request history;
} request;

static bool check(void *arguments, lf_error *error)
{
    request *given = arguments;
    lf_criteria *criteria = &given->history.criteria;
    if (!lf_check_gate_options(&given->judging, criteria, error))
        return false;
    if (given->history.since && !criteria->gate && !criteria->require_same)
        return LF_MISUSE(error,
                         "--since needs --fail-over PERCENT; to leave points out, use --where");
    if (given->metric && given->history.where)
        return LF_MISUSE(error, "--metric is of the whole run, so it takes no FILE:LINE");
    /* Many of ONE View's metrics are neither better nor worse for being higher, and may be 0.
     * Unless they are to be judged, they are only listed. */
    if (given->metric && lf_schema_find(&lf_metrics_schema, given->metric) >= 0 &&
        !criteria->gate && !criteria->threshold_pct && !criteria->require_same) {
        given->history.metric = given->metric;
        given->metric = NULL;
    }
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
        LF_GATE_OPTIONS(given.judging, given.history.criteria),
        {"since", 0, "VALUE", "the gate accepts the steps up to this point",
         .value = &given.history.since}};
    const lf_question question = {.syntax = {"history STORE --over KEY [FILE:LINE] [OPTION]...",
                                             description, examples, options, LF_COUNT(options)},
                                  .most = 1,
                                  .operand = &given.history.where,
                                  .arguments = &given,
                                  .of = &given.of,
                                  .metric = &given.metric,
                                  .check = check,
                                  .takes_across = true,
                                  .answer = answer};
    return lf_gate_status(&given.judging, lf_run_question(&question, argc, argv));
}
