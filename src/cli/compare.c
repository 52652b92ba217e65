#include "cli/compare.h"

#include "cli/commands.h"
#include "render/wording.h"

static const char description[] =
    "Says what changed against a baseline: the whole application first, then its\n"
    "loops. Without --by and --baseline, the comparisons are those of the job.\n"
    "--where chooses the configs to judge, and never hides their baseline.\n\n"
    "With --fail-over, the exit status is 4 for a regression, and 1 if anything could\n"
    "not be judged; the last lines say what. --gate loops also fails for a slower\n"
    "loop that has at least 1% of the run.";

static const char examples[] = "  loopfold compare sweep.h5 --by compiler --baseline gcc\n"
                               "  loopfold compare nightly.h5 --where night=42 --fail-over 5";

static bool check(void *arguments, lf_error *error)
{
    static const char *const scopes[] = {"application", "loops"};
    lf_compare_settings *given = arguments;
    if (given->scope && !given->judging.fail_over)
        return LF_MISUSE(error, "--gate needs --fail-over PERCENT");
    int scope = given->scope ? lf_choice(error, "gate", given->scope, scopes, LF_COUNT(scopes)) : 0;
    given->judging.gate.loops = scope == 1;
    if (given->judging.gate.loops && given->metric)
        return LF_MISUSE(error, "--metric is of the whole run, so it takes no --gate loops");
    return scope >= 0 && lf_check_gate_options(&given->judging, &given->request.criteria, error);
}

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    const lf_compare_settings *given = arguments;
    return lf_ask_compare(query, &given->request, result, NULL, error);
}

lf_question lf_compare_question(lf_syntax syntax, lf_compare_settings *given)
{
    return (lf_question){.syntax = syntax,
                         .arguments = given,
                         .of = &given->of,
                         .metric = &given->metric,
                         .takes_across = true,
                         .check = check,
                         .answer = answer};
}

int lf_command_compare(int argc, char **argv)
{
    lf_compare_settings given = {0};
    const lf_option options[] = {LF_COMPARISON_OPTIONS(given.request.groups),
                                 LF_COMPARE_OPTIONS(given)};
    const lf_question question = lf_compare_question(
        (lf_syntax){"compare STORE [OPTION]...", description, examples, options, LF_COUNT(options)},
        &given);
    return lf_gate_status(&given.judging, lf_run_question(&question, argc, argv));
}
