#include "query/questions/compare/gate.h"

#include "analyze/findings/steps.h"
#include "query/answer/caveats.h"
#include "query/answer/hints.h"
#include "query/answer/titles.h"
#include "query/questions/compare/sections.h"
#include "study/baselines.h"

#include <math.h>

/* "solver (v=pr against v=main)". */
static const char *title_of(const lf_answer *answer, const lf_config_pair *pair)
{
    return LF_JOIN(answer->arena, pair->comparison->app, " (",
                   answer->config_names[pair->test.config], " against ",
                   answer->config_names[pair->base.config], ")");
}

static const char *describe(const lf_answer *answer, const lf_config_pair *pair, size_t row)
{
    const lf_catalog *catalog = answer->catalog;
    const lf_compare *rows = &pair->rows;
    const lf_cause part = {.name = catalog->parts.name[rows->part[row]],
                           .is_function = catalog->of == LF_OF_FUNCTION};
    return lf_arena_format(answer->arena, "%s is %.1f%% slower in %s than in %s",
                           row ? lf_cause_name(answer, part) : pair->comparison->app,
                           lf_change_pct(rows->base_time_s[row], rows->time_s[row]),
                           answer->config_names[pair->test.config],
                           answer->config_names[pair->base.config]);
}

/* Why the gate can say nothing of the pair, and what would settle that; or NULL. */
static const char *obstacle(const lf_answer *answer, const lf_config_pair *pair)
{
    lf_arena *arena = answer->arena;
    if (pair->caveat.differs)
        return LF_JOIN(arena, lf_caveat_text(answer, &pair->caveat),
                       ". If that is meant, add --across ",
                       lf_name_conditions(arena, pair->caveat.differs), ".");
    if (lf_is_by_metric(answer->query) &&
        (lf_lacks_values(&pair->base) || lf_lacks_values(&pair->test)))
        return lf_advice_on_lacking_values(answer->query, arena);
    if (isnan(pair->change.change_pct))
        return LF_JOIN(arena, "a side has no ",
                       lf_measure_title(answer->query, pair->comparison->clock),
                       ". Aggregate its whole report, or run it again.");
    return NULL;
}

/* If one run lacks Total Time, its whole comparison uses Profiled Time, which misses the time that
 * the program waits. So a pair whose Total Time is over the limit counts as unjudged. */
static void tell_if_total_time_is_over(lf_gate_lines *lines, const lf_config_pair *pair)
{
    double change_pct = lf_change_pct(pair->base.whole[LF_CLOCK_TOTAL].median,
                                      pair->test.whole[LF_CLOCK_TOTAL].median);
    if (pair->comparison->clock != LF_CLOCK_TOTAL && lf_is_over(lines->gate, change_pct) &&
        lf_count_unjudged(lines))
        lf_tell_unjudged(
            lines,
            "the Total Time of %s, which is %.1f%% longer, as some runs of the "
            "comparison do not have it. Aggregate their whole reports, or remove them.",
            title_of(lines->answer, pair), change_pct);
}

static void judge_whole_run(lf_gate_lines *lines, const lf_config_pair *pair)
{
    const lf_answer *answer = lines->answer;
    bool is_over = lf_is_over(lines->gate, pair->change.change_pct);
    if (is_over && lf_is_change(pair->change.verdict)) {
        LF_PUSH(lines->regressions, describe(answer, pair, 0));
        return;
    }
    tell_if_total_time_is_over(lines, pair);
    if (!is_over || pair->change.verdict != LF_UNCLEAR)
        return;
    if (!lf_is_far_over(lines->gate, pair->change.change_pct))
        lf_result_warn_of(answer->result, "noise", answer->config_names[pair->test.config],
                          "%s but passes the gate, as noise can explain that; %s would settle it",
                          describe(answer, pair, 0), lf_what_would_settle(answer, pair));
    else if (lf_count_unjudged(lines))
        lf_tell_unjudged(lines, "%s, but noise could explain that; %s would settle it.",
                         describe(answer, pair, 0), lf_what_would_settle(answer, pair));
}

static void judge_parts(lf_gate_lines *lines, const lf_config_pair *pair)
{
    const lf_answer *answer = lines->answer;
    const lf_compare *rows = &pair->rows;
    bool has_common_part = false;
    /* Time in parts that only the config has, less that in parts that only the baseline has. */
    double new_s = 0;
    for (size_t row = 1; row < rows->rows; row++) {
        if (answer->catalog->parts.kind[rows->part[row]] != LF_PART)
            continue;
        new_s += lf_is_unmatched(rows->verdict[row]) ? lf_row_delta_s(rows, row) : 0;
        has_common_part |= !isnan(rows->speedup[row]);
        if (!(lf_pair_coverage(pair, row) >= LF_LEAST_REPORTED_SHARE_PCT))
            continue;
        if (rows->verdict[row] == LF_SLOWER)
            LF_PUSH(lines->regressions, describe(answer, pair, row));
        else if (rows->verdict[row] == LF_UNCLEAR &&
                 lf_is_far_over(lines->gate,
                                lf_change_pct(rows->base_time_s[row], rows->time_s[row])) &&
                 lf_count_unjudged(lines))
            lf_tell_unjudged(lines, "%s, but %s.", describe(answer, pair, row),
                             pair->doubtful_factor == 1
                                 ? "noise could explain that. Add repeats to both"
                                 : "idle threads could explain that. Give the experiments' "
                                   "directories, which have the threads' times");
    }
    if (has_common_part && 100 * new_s >= LF_LEAST_REPORTED_SHARE_PCT * rows->time_s[0] &&
        lf_count_unjudged(lines))
        lf_tell_unjudged(lines,
                         "%s more in %s that only one side of %s has. Without --gate, the whole "
                         "run alone is judged.",
                         lf_seconds(answer->result, new_s), lf_part_plural(answer),
                         title_of(answer, pair));
    if (!has_common_part && lf_count_unjudged(lines))
        lf_tell_unjudged(lines,
                         "the %s of %s, as none is on both sides. Without --gate, the whole run "
                         "alone is judged.",
                         lf_part_plural(answer), title_of(answer, pair));
}

static const char *subject_of(const lf_gate_lines *lines, const lf_config_pair *pair)
{
    const char *title = title_of(lines->answer, pair);
    if (pair->change.verdict != LF_UNCLEAR || !lf_is_over(lines->gate, pair->change.change_pct))
        return title;
    return lf_arena_format(lines->answer->arena, "%s, whose %+.1f%% may be noise", title,
                           pair->change.change_pct);
}

bool lf_apply_gate(lf_gate_lines *lines, const lf_config_pair *pair, bool is_baseline_stated)
{
    const lf_answer *answer = lines->answer;
    lf_keys keys;
    if (!lf_keys_of_comparison(answer, pair->comparison, &keys))
        return false;
    const char *why = obstacle(answer, pair);
    if (why) {
        if (lf_count_unjudged(lines))
            lf_tell_unjudged(lines, "%s; %s", title_of(answer, pair), why);
        return true;
    }
    size_t regressions = lines->regressions.count, unjudged = lines->gate->unjudged;
    judge_whole_run(lines, pair);
    if (lines->gate->loops)
        judge_parts(lines, pair);
    /* If the baseline was guessed wrongly, a regression would look like a gain. So with a guessed
     * baseline a pair can fail, but cannot pass. */
    bool is_guess =
        !is_baseline_stated &&
        !lf_is_evident_baseline(answer->catalog, &keys, pair->base.config, pair->test.config);
    if (lines->regressions.count > regressions || (!is_guess && lines->gate->unjudged == unjudged))
        lf_count_judged(lines, subject_of(lines, pair), regressions);
    else if (is_guess && lf_count_unjudged(lines))
        lf_tell_unjudged(
            lines, "%s; the baseline is only a guess. If it is right, add --baseline %s.",
            title_of(answer, pair),
            lf_shell_word(answer->arena, lf_as_baseline(answer, &keys, pair->base.config)));
    return true;
}
