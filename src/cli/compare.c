#include "cli/ask.h"
#include "cli/commands.h"
#include "render/wording.h"

static const char description[] =
    "Says what changed against a baseline: the whole application first, then its\n"
    "loops. Without --by and --baseline, the comparisons are those of the job.\n"
    "--where chooses the configs to judge, and never hides their baseline.\n\n"
    "With --fail-over, the exit status is 4 for a regression, and 1 if there is\n"
    "nothing to judge.";

static const char examples[] = "  loopfold compare sweep.h5 --by compiler --baseline gcc\n"
                               "  loopfold compare nightly.h5 --where night=42 --fail-over 5";

typedef struct {
    const char *fail_over, *scope, *threshold, *of;
    double threshold_pct;
    lf_gate gate;
    lf_compare_request request;
} settings;

static bool parse_percent(const char *option, const char *text, double *percent, lf_error *error)
{
    lf_arena arena = {0};
    size_t size = strlen(text) - lf_ends_with(text, "%");
    bool valid =
        lf_to_number(lf_arena_span(&arena, (lf_span){text, size}), percent) && *percent >= 0;
    lf_arena_free(&arena);
    return valid || LF_MISUSE(error, "--%s takes a percentage, such as 5, not '%s'", option, text);
}

static bool check(void *arguments, lf_error *error)
{
    static const char *const scopes[] = {"application", "loops"};
    settings *given = arguments;
    if (given->scope && !given->fail_over)
        return LF_MISUSE(error, "--gate needs --fail-over PERCENT");
    int scope = given->scope ? lf_choice(error, "gate", given->scope, scopes, LF_COUNT(scopes)) : 0;
    given->gate.loops = scope == 1;
    given->request.gate = given->fail_over ? &given->gate : NULL;
    given->request.threshold_pct = given->threshold ? &given->threshold_pct : NULL;
    return scope >= 0 &&
           (!given->fail_over ||
            parse_percent("fail-over", given->fail_over, &given->gate.fail_over_pct, error)) &&
           (!given->threshold ||
            parse_percent("threshold", given->threshold, &given->threshold_pct, error));
}

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    const settings *given = arguments;
    return lf_ask_compare(query, &given->request, result, NULL, error);
}

int lf_command_compare(int argc, char **argv)
{
    settings given = {0};
    const lf_option options[] = {
        LF_COMPARISON_OPTIONS(given.request.groups),
        {"threshold", 0, "PERCENT", "the least change that counts (the job's, or 5)",
         .value = &given.threshold},
        {"fail-over", 0, "PERCENT", "exit 4 if the application is more than this slower",
         .value = &given.fail_over},
        {"gate", 0, "WHAT", "application (default), or loops: any slower one too",
         .value = &given.scope}};
    const lf_question question = {
        .syntax = {"compare STORE [OPTION]...", description, examples, options, LF_COUNT(options)},
        .arguments = &given,
        .of = &given.of,
        .check = check,
        .answer = answer};
    int status = lf_run_question(&question, argc, argv);
    return status == LF_EXIT_OK && given.gate.failed ? LF_EXIT_REGRESSION : status;
}
