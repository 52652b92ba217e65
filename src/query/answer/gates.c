#include "query/answer/gates.h"

#include "query/answer/hints.h"

#include <stdarg.h>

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

bool lf_is_far_over(const lf_gate *gate, double change_pct)
{
    const double limits = 3;
    return lf_is_over(gate, change_pct / limits);
}

void lf_gate_lines_free(lf_gate_lines *lines)
{
    free(lines->judged.items);
    free(lines->regressions.items);
    free(lines->unjudged.items);
}

void lf_count_judged(lf_gate_lines *lines, const char *subject, size_t first_regression)
{
    LF_PUSH(lines->judged, subject);
    lines->gate->judged++;
    lines->gate->failed += lines->regressions.count > first_regression;
}

bool lf_count_unjudged(lf_gate_lines *lines)
{
    enum { SCREENFUL = 10, MOST = 1000 };
    lines->gate->unjudged++;
    size_t wanted = lf_result_limit(lines->answer->result, SCREENFUL);
    return lines->unjudged.count < LF_MIN(LF_MAX(wanted, (size_t)SCREENFUL), (size_t)MOST);
}

void lf_tell_unjudged(lf_gate_lines *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    LF_PUSH(lines->unjudged, lf_arena_vformat(lines->answer->arena, format, arguments));
    va_end(arguments);
}

void lf_tell_rejection(lf_gate_lines *lines, const lf_rejections *rejections, size_t run)
{
    if (!lf_count_unjudged(lines))
        return;
    const lf_catalog *catalog = &rejections->catalog;
    lf_arena *arena = lines->answer->arena;
    const char *forget =
        LF_JOIN(arena, ", or forget it with: loopfold remove ",
                lf_shell_word(arena, lines->answer->query->contents->path), " --rejected");
    lf_tell_unjudged(lines, "a run that was rejected (%s). Run it again%s",
                     catalog->exports.message[catalog->runs.export[run]],
                     lines->gate->is_store_temporary ? "." : forget);
}

static void note_outcome(const lf_gate_lines *lines, const char *noun)
{
    const lf_gate *gate = lines->gate;
    lf_result *result = lines->answer->result;
    const char *judged = lf_counted(lines->answer->arena, gate->judged, noun);
    const char *cases = lf_counted(lines->answer->arena, gate->unjudged, "case");
    if (gate->failed)
        lf_result_note(result, "The %g%% gate failed for %zu of %s%s%s.", gate->fail_over_pct,
                       gate->failed, judged, gate->unjudged ? ", and could not judge " : "",
                       gate->unjudged ? cases : "");
    else if (gate->unjudged && gate->judged)
        lf_result_note(result,
                       "The %g%% gate did not pass: it found no regression in %s, but could not "
                       "judge %s.",
                       gate->fail_over_pct, judged, cases);
    else if (gate->unjudged)
        lf_result_note(result, "The %g%% gate did not pass, as it could judge nothing.",
                       gate->fail_over_pct);
    else
        lf_result_note(result, "The %g%% gate passed for %s.", gate->fail_over_pct, judged);
}

void lf_note_gate(const lf_gate_lines *lines, const char *noun)
{
    enum { SHOWN = 5 };
    lf_result *result = lines->answer->result;
    lf_arena *arena = lines->answer->arena;
    if (lines->judged.count)
        lf_result_note(result, "Judged: %s.",
                       lf_list(arena, lines->judged.items, lines->judged.count, SHOWN));
    for (size_t i = 0; i < LF_MIN(lines->regressions.count, (size_t)SHOWN); i++)
        lf_result_note(result, "Regression: %s.", lines->regressions.items[i]);
    if (lines->regressions.count > SHOWN)
        lf_result_note(result, "And %s.",
                       lf_counted(arena, lines->regressions.count - SHOWN, "more regression"));
    if (lines->to_accept)
        lf_result_note(result, "%s", lines->to_accept);
    for (size_t i = 0; i < lines->unjudged.count; i++)
        lf_result_note(result, "Not judged: %s", lines->unjudged.items[i]);
    if (lines->gate->unjudged > lines->unjudged.count)
        lf_result_note(result, "Not judged: %zu more%s.",
                       lines->gate->unjudged - lines->unjudged.count,
                       lf_result_is_summary(result) ? "; --top 0 lists them" : "");
    note_outcome(lines, noun);
}
