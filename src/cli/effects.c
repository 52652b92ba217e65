#include "cli/ask.h"
#include "cli/commands.h"

static const char description[] =
    "Says which factor of a sweep matters most, and what each of its values does. It\n"
    "pairs the configs that differ in one factor alone. With --of, it also says\n"
    "where each factor acts. It ends with the odd runs, and those that are missing.";

static const char examples[] = "  loopfold effects sweep.h5\n"
                               "  loopfold effects sweep.h5 --by compiler --baseline gcc --of loop";

typedef struct {
    const char *of, *metric;
    lf_effects_request effects;
} request;

static lf_answer_status answer(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error)
{
    request *given = arguments;
    given->effects.of_parts = given->of != NULL;
    return lf_ask_effects(query, &given->effects, result, error);
}

int lf_command_effects(int argc, char **argv)
{
    request given = {0};
    const lf_option options[] = {
        {"by", 0, "KEY,...", "only the effects of these", .value = &given.effects.groups.by},
        {"baseline", 0, "VALUE,...", "the values that the others are compared with",
         .value = &given.effects.groups.baseline}};
    const lf_question question = {
        .syntax = {"effects STORE [OPTION]...", description, examples, options, LF_COUNT(options)},
        .arguments = &given,
        .of = &given.of,
        .metric = &given.metric,
        .takes_across = true,
        .answer = answer};
    return lf_run_question(&question, argc, argv);
}
