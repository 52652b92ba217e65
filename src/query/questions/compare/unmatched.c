/* The loops that only one side of a pair has, added up by function. */
#include "analyze/names.h"
#include "base/intern.h"
#include "query/questions/compare/sections.h"

#include <math.h>

enum { FUNCTIONS_SHOWN = 10 };

const char *lf_loop_family(const lf_answer *answer, const char **families, int32_t loop)
{
    if (!families[loop])
        families[loop] = lf_function_family(answer->arena, answer->catalog->loops.function[loop]);
    return families[loop];
}

bool lf_rolls_up(const lf_answer *answer, const lf_config_pair *pair)
{
    return !answer->query->partition &&
           !lf_config_lists_only_innermost(answer->catalog, pair->base.config) &&
           !lf_config_lists_only_innermost(answer->catalog, pair->test.config);
}

static double or_zero(double time_s)
{
    return isnan(time_s) ? 0 : time_s;
}

static bool lacks_a_time(const lf_compare *rows, size_t row)
{
    return isnan(rows->base_time_s[row]) || isnan(rows->time_s[row]);
}

typedef struct {
    double unmatched_s[2]; /* in the baseline and in the config; NaN with no such loop */
    bool present[2];       /* with any loop */
} function_total;

typedef struct {
    lf_interner names;
    function_total *totals;
    double listed_s[2], matched_s[2];
} roll_up;

static void roll_loop(roll_up *sums, const char *family, const lf_compare *rows, size_t row)
{
    size_t known = sums->names.keys.count;
    size_t number = (size_t)lf_intern(&sums->names, lf_span_of(family));
    function_total *total = &sums->totals[number];
    if (number == known)
        *total = (function_total){.unmatched_s = {NAN, NAN}};
    const double times[] = {rows->base_time_s[row], rows->time_s[row]};
    for (size_t side = 0; side < LF_COUNT(times); side++) {
        if (isnan(times[side]))
            continue;
        total->present[side] = true;
        sums->listed_s[side] += times[side];
        if (lacks_a_time(rows, row))
            total->unmatched_s[side] = or_zero(total->unmatched_s[side]) + times[side];
        else
            sums->matched_s[side] += times[side];
    }
}

static double unmatched_time(const roll_up *sums, size_t function)
{
    const function_total *total = &sums->totals[function];
    if (!sums->names.keys.items[function].size)
        return 0;
    return or_zero(total->unmatched_s[0]) + or_zero(total->unmatched_s[1]);
}

/* "1.5% matched by loop and 99.7% by function". */
static const char *matched(const lf_answer *answer, const roll_up *sums, size_t side)
{
    double by_loop_pct = 100 * sums->matched_s[side] / sums->listed_s[side], more_s = 0;
    for (size_t i = 0; i < sums->names.keys.count; i++)
        if (unmatched_time(sums, i) > 0 && sums->totals[i].present[!side])
            more_s += or_zero(sums->totals[i].unmatched_s[side]);
    if (more_s == 0)
        return lf_arena_format(answer->arena, "%.1f%% matched", by_loop_pct);
    return lf_arena_format(answer->arena, "%.1f%% matched by loop and %.1f%% by function",
                           by_loop_pct, by_loop_pct + 100 * more_s / sums->listed_s[side]);
}

static void note_matched(const lf_answer *answer, const roll_up *sums)
{
    static const char *const sides[] = {"the baseline's", "this config's"};
    const double *listed_s = sums->listed_s, *matched_s = sums->matched_s;
    /* The config's share is news only where it has new loops of some weight. */
    bool differs = !(fabs(matched_s[1] / listed_s[1] - matched_s[0] / listed_s[0]) < 0.05);
    for (size_t side = 0; side < LF_COUNT(sides); side++)
        if (listed_s[side] > 0 && (!side || differs))
            lf_section_note(answer->result, "Of %s time in loops, %s.", sides[side],
                            matched(answer, sums, side));
}

static void add_functions(const lf_answer *answer, const lf_config_pair *pair, const roll_up *sums)
{
    static const int shown[] = {LF_FIELD_FUNCTION, LF_COMPARE_BASE_TIME, LF_COMPARE_TIME,
                                LF_COMPARE_DELTA,  LF_COMPARE_CHANGE,    LF_NO_FIELD};
    double rolled_s = 0;
    for (size_t i = 0; i < sums->names.keys.count; i++)
        rolled_s += unmatched_time(sums, i);
    if (rolled_s == 0)
        return;
    lf_section_begin(answer->result, shown, "Loops that did not match, by function");

    for (size_t i = 0; i < sums->names.keys.count; i++) {
        const double *times = sums->totals[i].unmatched_s;
        if (unmatched_time(sums, i) > 0)
            lf_add_compare_sum(answer, pair, "function", times[0], times[1])[LF_FIELD_FUNCTION]
                .text = lf_arena_span(answer->arena, sums->names.keys.items[i]);
    }
    lf_section_end(answer->result, LF_COMPARE_WEIGHT, FUNCTIONS_SHOWN);
}

void lf_add_unmatched(const lf_answer *answer, const lf_config_pair *pair, const char **families)
{
    const lf_compare *rows = &pair->rows;
    roll_up sums = {.totals = lf_alloc(rows->rows, sizeof(function_total))};
    bool rolls_up = lf_rolls_up(answer, pair);
    for (size_t row = 0; row < rows->rows; row++)
        if (answer->catalog->loops.kind[rows->part[row]] == LF_LOOP)
            roll_loop(&sums, rolls_up ? lf_loop_family(answer, families, rows->part[row]) : "",
                      rows, row);
    note_matched(answer, &sums);
    add_functions(answer, pair, &sums);
    lf_interner_free(&sums.names);
    free(sums.totals);
}
