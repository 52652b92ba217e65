#include "cli/gate.h"

static bool parse_percent(const char *option, const char *text, double *percent, lf_error *error)
{
    if (!text)
        return true;
    lf_arena arena = {0};
    size_t size = strlen(text) - lf_ends_with(text, "%");
    bool valid =
        lf_to_number(lf_arena_span(&arena, (lf_span){text, size}), percent) && *percent >= 0;
    lf_arena_free(&arena);
    return valid || LF_MISUSE(error, "--%s takes a percentage, such as 5, not '%s'", option, text);
}

bool lf_check_gate_options(lf_gate_options *given, lf_criteria *criteria, lf_error *error)
{
    criteria->gate = given->fail_over ? &given->gate : NULL;
    criteria->threshold_pct = given->threshold ? &given->threshold_pct : NULL;
    return parse_percent("fail-over", given->fail_over, &given->gate.fail_over_pct, error) &&
           parse_percent("threshold", given->threshold, &given->threshold_pct, error);
}

int lf_gate_status(const lf_gate_options *given, int status)
{
    if (status != LF_EXIT_OK)
        return status;
    if (given->gate.failed)
        return LF_EXIT_REGRESSION;
    return given->gate.unjudged ? LF_EXIT_FAILED : LF_EXIT_OK;
}
