#include "query/answer/gates.h"

bool lf_choose_threshold(const lf_answer *answer, const lf_criteria *criteria,
                         double *threshold_pct)
{
    const lf_job_requests *job = lf_read_requests(answer->query->contents, answer->error);
    if (!job)
        return false;
    *threshold_pct = criteria->threshold_pct ? *criteria->threshold_pct : job->threshold_pct;
    if (criteria->gate)
        *threshold_pct = fmin(*threshold_pct, criteria->gate->fail_over_pct);
    return true;
}

bool lf_is_over(const lf_gate *gate, double change_pct)
{
    /* The margin keeps 10.00 s to 10.50 s from passing 5% by a rounding error. */
    return change_pct > gate->fail_over_pct + 1e-9;
}

void lf_note_gate(const lf_answer *answer, const lf_gate *gate, size_t all, const char *noun,
                  const lf_lines *failures)
{
    enum { SHOWN = 5 };
    lf_result *result = answer->result;
    for (size_t i = 0; i < LF_MIN(failures->count, SHOWN); i++)
        lf_result_note(result, "Regression: %s.", failures->items[i]);
    if (failures->count > SHOWN)
        lf_result_note(result, "And %s.",
                       lf_counted(answer->arena, failures->count - SHOWN, "more regression"));
    const char *caveat = "";
    if (gate->unlike)
        caveat = lf_arena_format(answer->arena, "; %zu not like for like in %s", gate->unlike,
                                 lf_name_conditions(answer->arena, gate->differs));
    if (gate->failed)
        lf_result_note(result, "The %g%% gate failed for %zu of %s%s.", gate->fail_over_pct,
                       gate->failed, lf_counted(answer->arena, all, noun), caveat);
    else if (gate->unjudged)
        lf_result_note(result, "The %g%% gate did not pass, as it cannot judge %zu of %s.",
                       gate->fail_over_pct, gate->unjudged, lf_counted(answer->arena, all, noun));
    else
        lf_result_note(result, "The %g%% gate passed for %s%s.", gate->fail_over_pct,
                       lf_counted(answer->arena, gate->judged, noun), caveat);
}
