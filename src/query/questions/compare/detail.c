/* One config against its baseline: its loops, then what is outside them. */
#include "query/fetch/parts.h"
#include "query/questions/compare/sections.h"

#include <math.h>

enum { LOOPS_SHOWN = 15, PARTS_SHOWN = 5 };

static int8_t kind_of(const lf_answer *answer, const lf_config_pair *pair, size_t row)
{
    return answer->catalog->loops.kind[pair->rows.loop[row]];
}

static void add_loops(const lf_answer *answer, const lf_config_pair *pair, const char **families)
{
    static const int shown[] = {LF_FIELD_LOOP,   LF_FIELD_FUNCTION,  LF_COMPARE_BASE_TIME,
                                LF_COMPARE_TIME, LF_COMPARE_DELTA,   LF_COMPARE_CHANGE,
                                LF_COMPARE_P,    LF_COMPARE_VERDICT, LF_NO_FIELD};
    lf_result *result = answer->result;
    const lf_compare *rows = &pair->rows;
    const char *const *names = answer->catalog->configs.name;
    lf_section_begin(result, shown, "%s: %s against the baseline %s, in %s", pair->comparison->app,
                     names[pair->test.config], names[pair->base.config],
                     lf_clock_title(pair->comparison->clock));
    bool only_changes = lf_result_is_summary(result) && !result->view.sort;
    size_t hidden[LF_VERDICTS] = {0};
    for (size_t row = 0; row < rows->rows; row++) {
        int8_t verdict = rows->verdict[row];
        bool telling = kind_of(answer, pair, row) != LF_LOOP || lf_is_change(verdict);
        /* The roll-up speaks for an unmatched loop, if it has a function. */
        if (lf_is_unmatched(verdict) && kind_of(answer, pair, row) == LF_LOOP)
            telling = lf_pair_coverage(pair, row) >= 0.1 &&
                      !*lf_loop_family(answer, families, rows->loop[row]);
        if (telling || !only_changes)
            lf_add_compare_row(answer, pair, row);
        else
            hidden[verdict]++;
        if (!row)
            lf_section_lead(result);
    }
    lf_section_end(result, LF_COMPARE_WEIGHT, LOOPS_SHOWN);
    if (pair->change.is_outside)
        lf_section_note(result,
                        "The cause is outside the listed loops: %+.2f s there, %+.2f s in them.",
                        pair->change.cause.seconds, pair->change.loops_delta_s);
    const char *others = lf_tally_verdicts(answer, hidden);
    if (*others)
        lf_section_note(result, "Other loops: %s%s.", others,
                        lf_section_latest(result)->omitted ? "" : "; --top 0 shows all");
}

static void add_share(const lf_answer *answer, const lf_config_pair *pair, lf_part_kind kind,
                      const lf_part_time *base, const lf_part_time *test)
{
    double base_s = base ? base->time_s : NAN, time_s = test ? test->time_s : NAN;
    if (fmax(base_s, time_s) >= 0.005)
        lf_add_compare_sum(answer, pair, kind == LF_CATEGORIES ? "category" : "module", base_s,
                           time_s)[LF_COMPARE_PART]
            .text = (base ? base : test)->name;
}

static bool add_shares(const lf_answer *answer, const lf_config_pair *pair, lf_part_kind kind)
{
    static const int shown[] = {LF_COMPARE_PART,  LF_COMPARE_BASE_TIME, LF_COMPARE_TIME,
                                LF_COMPARE_DELTA, LF_COMPARE_CHANGE,    LF_NO_FIELD};
    lf_part_times base = {0}, test = {0};
    bool read = lf_fetch_shares(answer->query, pair->base.config, kind, &base, answer->error) &&
                lf_fetch_shares(answer->query, pair->test.config, kind, &test, answer->error);
    if (read && base.count && test.count) {
        lf_section_begin(answer->result, shown, "%s",
                         kind == LF_CATEGORIES ? "The whole run, by category"
                                               : "<outside loops>, by module");
        for (size_t i = 0; i < base.count; i++)
            add_share(answer, pair, kind, &base.items[i], lf_find_share(&test, base.items[i].name));
        for (size_t i = 0; i < test.count; i++)
            if (!lf_find_share(&base, test.items[i].name))
                add_share(answer, pair, kind, NULL, &test.items[i]);
        lf_section_end(answer->result, LF_COMPARE_WEIGHT, PARTS_SHOWN);
    }
    free(base.items);
    free(test.items);
    return read;
}

bool lf_add_pair_detail(const lf_answer *answer, const lf_config_pair *pair, const char **families)
{
    add_loops(answer, pair, families);
    lf_add_unmatched(answer, pair, families);
    size_t outside = LF_OUTSIDE_AFTER_APPLICATION;
    bool outside_changed = outside < pair->rows.rows &&
                           kind_of(answer, pair, outside) == LF_LOOP_OUTSIDE &&
                           lf_is_change(pair->rows.verdict[outside]);
    if (lf_result_is_summary(answer->result) && !outside_changed)
        return true;
    return add_shares(answer, pair, LF_MODULES_OUTSIDE) && add_shares(answer, pair, LF_CATEGORIES);
}
