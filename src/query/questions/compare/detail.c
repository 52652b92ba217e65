/* One config against its baseline: its parts, and why the whole differs. */
#include "analyze/findings/metrics.h"
#include "query/answer/differences.h"
#include "query/answer/ledger_rows.h"
#include "query/answer/sources.h"
#include "query/answer/titles.h"
#include "query/questions/compare/sections.h"

#include <math.h>

enum { LOOPS_SHOWN = 15 };

static int8_t kind_of(const lf_answer *answer, const lf_config_pair *pair, size_t row)
{
    return answer->catalog->parts.kind[pair->rows.part[row]];
}

/* Says why the times differ from ONE View's own, if they do by much. */
static void note_activity(const lf_answer *answer, const lf_config_pair *pair)
{
    const double much = 0.95, before = pair->base.activity, after = pair->test.activity;
    if (lf_result_has_readers(answer->result) && !isnan(before + after) &&
        fmin(before, after) < much)
        lf_section_note(answer->result,
                        "The %s have the time of the mean worker, which is active for %.0f%% and "
                        "then %.0f%% of Profiled Time. ONE View spreads the idle time over them.",
                        lf_part_plural(answer), 100 * before, 100 * after);
}

static double unplaced_s(const lf_answer *answer, const lf_profile *profile)
{
    for (size_t row = 0; row < profile->stats.rows; row++)
        if (answer->catalog->parts.kind[profile->stats.part[row]] == LF_PART_UNKNOWN)
            return profile->stats.median_s[row];
    return 0;
}

/* Loops that a report cannot place have no row, as they cannot be matched. Work that has moved into
 * them would look like a gain elsewhere. The report's table has a row for them. */
static void note_unplaced(const lf_answer *answer, const lf_config_pair *pair)
{
    const double much = 0.05, before_s = unplaced_s(answer, &pair->base),
                 after_s = unplaced_s(answer, &pair->test);
    if (answer->result->view.for_people &&
        fabs(after_s - before_s) > much * pair->base.whole[LF_CLOCK_PROFILED].median)
        lf_section_note(answer->result,
                        "Loops with no known place, <unknown>, are not compared. They take %s and "
                        "then %s, so work may have moved to or from them.",
                        lf_seconds(answer->result, before_s), lf_seconds(answer->result, after_s));
}

/* Says why rows are `unclear`. `serial` names those that differ only on average. */
static void note_unclear(const lf_answer *answer, const lf_config_pair *pair,
                         const lf_texts *serial, size_t others)
{
    enum { MOST_NAMED = 3 };
    if (serial->count)
        lf_section_note(answer->result,
                        "More workers shorten the mean but not the longest thread of %s. That is "
                        "'unclear', and may be serial or imbalanced code.",
                        lf_list(answer->arena, serial->items, serial->count, MOST_NAMED));
    if (others && pair->doubtful_factor == 1 && pair->change.verdict != LF_UNCLEAR)
        lf_section_note(answer->result,
                        "Noise could explain what %sis 'unclear'; %srepeats would settle it.",
                        serial->count ? "else " : "",
                        pair->base.run_count > 1 || pair->test.run_count > 1 ? "more " : "");
}

static void add_parts(const lf_answer *answer, const lf_config_pair *pair)
{
    const int shown[] = {
        LF_FIELD_PART,         lf_place_field(answer), LF_COMPARE_BASE_TIME, LF_COMPARE_TIME,
        LF_COMPARE_DELTA,      LF_COMPARE_CHANGE,      LF_COMPARE_P,         LF_COMPARE_VERDICT,
        answer->differs_field, LF_COMPARE_PLACE,       LF_NO_FIELD};
    lf_result *result = answer->result;
    const lf_compare *rows = &pair->rows;
    const char *const *names = answer->config_names;
    lf_section_begin(
        result, shown, "%s: %s against the baseline %s, in %s%s", pair->comparison->app,
        lf_side_title(answer, names[pair->test.config], pair->test.config, pair->base.config),
        lf_side_title(answer, names[pair->base.config], pair->base.config, pair->test.config),
        lf_measure_title(answer->query, pair->comparison->clock),
        pair->base.run_count > 1 || pair->test.run_count > 1 ? " (medians over repeats)" : "");
    bool only_changes = lf_result_is_summary(result) && !result->view.sort;
    size_t hidden[LF_VERDICTS] = {0};
    lf_texts serial = {0};
    size_t other_unclear = 0;
    for (size_t row = 0; row < rows->rows; row++) {
        int8_t verdict = rows->verdict[row];
        bool telling =
            kind_of(answer, pair, row) != LF_PART || lf_is_change(verdict) || verdict == LF_UNLIKE;
        if (verdict == LF_UNCLEAR)
            telling |= lf_pair_coverage(pair, row) >= LF_LEAST_REPORTED_SHARE_PCT;
        if (telling && verdict == LF_UNCLEAR) {
            if (lf_row_differs_only_on_average(&pair->base, &pair->test, rows, row,
                                               pair->threshold_pct))
                LF_PUSH(serial, answer->catalog->parts.name[rows->part[row]]);
            else
                other_unclear++;
        }
        if (lf_is_unmatched(verdict) && kind_of(answer, pair, row) == LF_PART)
            telling = lf_pair_coverage(pair, row) >= 0.1;
        if (telling || !only_changes)
            lf_add_compare_row(answer, pair, row);
        else
            hidden[verdict]++;
        if (!row)
            lf_section_lead(result);
    }
    lf_section_end(result, LF_COMPARE_WEIGHT, LOOPS_SHOWN);
    lf_note_build_differences(answer, pair->base.config, pair->test.config);
    lf_add_pair_caveats(answer, pair);
    note_activity(answer, pair);
    lf_note_unlisted_repeats(answer, &pair->base);
    lf_note_unlisted_repeats(answer, &pair->test);
    note_unplaced(answer, pair);
    note_unclear(answer, pair, &serial, other_unclear);
    free(serial.items);
    const char *others = lf_tally_verdicts(answer, hidden);
    if (*others)
        lf_section_note(result, "Other %s: %s%s.", lf_part_plural(answer), others,
                        lf_section_latest(result)->omitted ? "" : "; --top 0 shows all");
}

static void note_metrics(const lf_answer *answer, const lf_config_pair *pair)
{
    lf_texts moved = {0};
    for (int c = 0; c < lf_metrics_schema.column_count; c++) {
        const lf_column *column = &lf_metrics_schema.columns[c];
        double before = lf_config_metric(answer->catalog, pair->base.config, c);
        double after = lf_config_metric(answer->catalog, pair->test.config, c);
        if (lf_metric_has_moved(c, before, after))
            LF_PUSH(moved, lf_arena_format(
                               answer->arena, "%s %.3g to %.3g%s%s", column->name, before, after,
                               *column->units && *column->units != '%' ? " " : "", column->units));
    }
    if (moved.count)
        lf_section_note(answer->result, "ONE View's metrics that changed: %s.",
                        lf_list(answer->arena, moved.items, moved.count, moved.count));
    free(moved.items);
}

bool lf_add_pair_detail(const lf_answer *answer, const lf_config_pair *pair, bool with_ledger)
{
    bool of_loops = !answer->query->breakdown, brief = lf_result_is_summary(answer->result);
    add_parts(answer, pair);
    if (lf_result_has_readers(answer->result))
        note_metrics(answer, pair);
    if (of_loops)
        lf_note_matched(answer, pair);
    const lf_ledger_subject subject =
        lf_subject_of_pair(pair->comparison->clock, pair->base.config, pair->test.config);
    return !with_ledger || (brief && !lf_is_change(pair->change.verdict)) ||
           lf_add_brief_ledger(answer, &subject);
}
