#include "analyze/advice.h"
#include "analyze/names.h"
#include "base/intern.h"
#include "query/fetch/parts.h"
#include "query/questions/compare/sections.h"

#include <math.h>

static const lf_field fields[LF_COMPARE_FIELDS] = {
    [LF_COMPARE_COMPARISON] = {.name = "comparison"},
    [LF_COMPARE_BASE_CONFIG] = {.name = "base_config", .heading = "baseline"},
    [LF_COMPARE_BY] = {.name = "by"},
    [LF_COMPARE_CLOCK] = {.name = "clock"},
    [LF_COMPARE_BASE_TIME] = {"base_time_s", "base (s)", LF_STYLE_HUNDREDTHS, .spare = 0},
    [LF_COMPARE_TIME] = {"time_s", "time (s)", LF_STYLE_HUNDREDTHS, .spare = 0},
    [LF_COMPARE_DELTA] = {"delta_s", "delta (s)", LF_STYLE_SIGNED_HUNDREDTHS, .spare = 3},
    [LF_COMPARE_CHANGE] = {"change_pct", "change (%)", LF_STYLE_SIGNED_TENTHS, .spare = 0},
    [LF_COMPARE_SPEEDUP] = {.name = "speedup", .style = LF_STYLE_HUNDREDTHS, .spare = 6},
    [LF_COMPARE_COVERAGE] = {"coverage_pct", "coverage (%)", LF_STYLE_TENTHS, .single = true},
    [LF_COMPARE_P] = {"p_adjusted", "p", LF_STYLE_PROBABILITY, .spare = 4},
    [LF_COMPARE_VERDICT] = {.name = "verdict", .style = LF_STYLE_VERDICT},
    [LF_COMPARE_PART] = {.name = "part", .heading = "name"},
    [LF_COMPARE_LOOPS_SLOWER] = {NULL, "loops slower", LF_STYLE_COUNT, .spare = 5},
    [LF_COMPARE_LOOPS_FASTER] = {NULL, "loops faster", LF_STYLE_COUNT, .spare = 6},
    [LF_COMPARE_CULPRIT] = {.heading = "mostly in", .spare = 1},
    [LF_COMPARE_PAIRS] = {.heading = "configs", .style = LF_STYLE_COUNT, .spare = 1},
    [LF_COMPARE_WEIGHT] = {.style = LF_STYLE_HUNDREDTHS}};

enum { LOOPS_SHOWN = 15, FUNCTIONS_SHOWN = 10, PARTS_SHOWN = 5 };

bool lf_add_compare_fields(lf_answer *answer)
{
    return lf_answer_add_fields(answer, LF_LOOP_FIELDS, fields, LF_COMPARE_FIELDS);
}

static double coverage_in(const lf_profile *profile, int32_t loop)
{
    ptrdiff_t row = lf_find_loop_row(profile->stats.loop, profile->stats.rows, loop);
    return row < 0 ? NAN : lf_printed(profile->stats.coverage_pct[row]);
}

double lf_pair_coverage(const lf_config_pair *pair, size_t row)
{
    int32_t loop = pair->rows.loop[row];
    return fmax(coverage_in(&pair->base, loop), coverage_in(&pair->test, loop));
}

static double or_zero(double time_s)
{
    return isnan(time_s) ? 0 : time_s;
}

/* To the nanosecond, so that 0.3 - 0.1 is 0.2. */
static double difference(double base_s, double time_s)
{
    return nearbyint((or_zero(time_s) - or_zero(base_s)) * 1e9) / 1e9;
}

double lf_pair_delta(const lf_config_pair *pair, size_t row)
{
    const lf_compare *rows = &pair->rows;
    /* Every run has an <application>: there, NaN is unknown. */
    if (!row && isnan(rows->base_time_s[row] + rows->time_s[row]))
        return NAN;
    return difference(rows->base_time_s[row], rows->time_s[row]);
}

bool lf_is_change(int verdict)
{
    return verdict == LF_SLOWER || verdict == LF_FASTER || verdict == LF_MOVED;
}

static void put_times(const lf_answer *answer, const lf_config_pair *pair, lf_cell *row,
                      double base_s, double time_s)
{
    row[LF_COMPARE_COMPARISON].text = pair->comparison->name;
    row[LF_COMPARE_BASE_CONFIG].text = answer->catalog->configs.name[pair->base.config];
    row[LF_COMPARE_BY].text = pair->comparison->key;
    row[LF_COMPARE_CLOCK].text = lf_clock_name(pair->comparison->clock);
    row[LF_COMPARE_BASE_TIME].number = base_s;
    row[LF_COMPARE_TIME].number = time_s;
    row[LF_COMPARE_DELTA].number = difference(base_s, time_s);
    row[LF_COMPARE_WEIGHT].number = fabs(row[LF_COMPARE_DELTA].number);
}

lf_cell *lf_add_compare_row(const lf_answer *answer, const lf_config_pair *pair, size_t from)
{
    const lf_compare *rows = &pair->rows;
    lf_cell *row = lf_add_loop_row(answer, pair->test.config, rows->loop[from]);
    put_times(answer, pair, row, rows->base_time_s[from], rows->time_s[from]);
    row[LF_COMPARE_DELTA].number = lf_pair_delta(pair, from);
    if (!isnan(rows->speedup[from]))
        row[LF_COMPARE_CHANGE].number = lf_change_pct(rows->base_time_s[from], rows->time_s[from]);
    row[LF_COMPARE_SPEEDUP].number = rows->speedup[from];
    row[LF_COMPARE_COVERAGE].number = lf_pair_coverage(pair, from);
    row[LF_COMPARE_P].number = rows->p_adjusted[from];
    row[LF_COMPARE_VERDICT].text = lf_enum_member("verdict", rows->verdict[from]);
    return row;
}

/* A row that is a sum, and gets no verdict. */
static lf_cell *add_sum(const lf_answer *answer, const lf_config_pair *pair, const char *kind,
                        double base_s, double time_s)
{
    lf_cell *row = lf_add_config_row(answer, pair->test.config);
    row[LF_FIELD_KIND].text = kind;
    put_times(answer, pair, row, base_s, time_s);
    row[LF_COMPARE_CHANGE].number = lf_change_pct(base_s, time_s);
    row[LF_COMPARE_SPEEDUP].number = base_s > 0 && time_s > 0 ? base_s / time_s : NAN;
    return row;
}

static const char *family_of(const lf_answer *answer, const char **families, int32_t loop)
{
    if (!families[loop])
        families[loop] = lf_function_family(answer->arena, answer->catalog->loops.function[loop]);
    return families[loop];
}

static bool is_unmatched(const lf_compare *rows, size_t row)
{
    return isnan(rows->base_time_s[row]) || isnan(rows->time_s[row]);
}

static int8_t kind_of(const lf_answer *answer, const lf_config_pair *pair, size_t row)
{
    return answer->catalog->loops.kind[pair->rows.loop[row]];
}

static void note_cause(const lf_answer *answer, const lf_config_pair *pair)
{
    double outside = NAN, loops = 0, whole = lf_pair_delta(pair, 0);
    for (size_t row = 1; row < pair->rows.rows; row++)
        if (kind_of(answer, pair, row) == LF_LOOP)
            loops += lf_pair_delta(pair, row);
        else if (lf_is_change(pair->rows.verdict[row]))
            outside = lf_pair_delta(pair, row);
    if (lf_is_change(pair->rows.verdict[0]) && outside / whole > 0.5 && fabs(outside) > fabs(loops))
        lf_section_note(answer->result,
                        "The cause is outside the listed loops: %+.2f s there, %+.2f s in them.",
                        outside, loops);
}

const char *lf_tally_verdicts(const lf_answer *answer, const size_t *counts)
{
    const char *parts[LF_BELOW_RESOLUTION + 1];
    size_t count = 0;
    for (int verdict = 0; verdict <= LF_BELOW_RESOLUTION; verdict++)
        if (counts[verdict])
            parts[count++] = lf_arena_format(answer->arena, "%zu %s", counts[verdict],
                                             lf_enum_member("verdict", verdict));
    return lf_list(answer->arena, parts, count, count);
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
    size_t hidden[LF_BELOW_RESOLUTION + 1] = {0};
    for (size_t row = 0; row < rows->rows; row++) {
        int8_t verdict = rows->verdict[row];
        /* The roll-up speaks for an unmatched loop, if it has a function. */
        bool telling =
            lf_is_change(verdict) || kind_of(answer, pair, row) != LF_LOOP ||
            ((verdict == LF_ONLY_BASE || verdict == LF_ONLY_TEST) &&
             lf_pair_coverage(pair, row) >= 0.1 && !*family_of(answer, families, rows->loop[row]));
        if (telling || !only_changes)
            lf_add_compare_row(answer, pair, row);
        else
            hidden[verdict]++;
        if (!row)
            lf_section_lead(result);
    }
    lf_section_end(result, LF_COMPARE_WEIGHT, LOOPS_SHOWN);
    note_cause(answer, pair);
    const char *others = lf_tally_verdicts(answer, hidden);
    if (*others)
        lf_section_note(result, "Other loops: %s%s.", others,
                        lf_section_latest(result)->omitted ? "" : "; --top 0 shows all");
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
        if (is_unmatched(rows, row))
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
            add_sum(answer, pair, "function", times[0], times[1])[LF_FIELD_FUNCTION].text =
                lf_arena_span(answer->arena, sums->names.keys.items[i]);
    }
    lf_section_end(answer->result, LF_COMPARE_WEIGHT, FUNCTIONS_SHOWN);
}

static void add_unmatched(const lf_answer *answer, const lf_config_pair *pair,
                          const char **families)
{
    const lf_compare *rows = &pair->rows;
    roll_up sums = {.totals = lf_alloc(rows->rows, sizeof(function_total))};
    for (size_t row = 0; row < rows->rows; row++)
        if (kind_of(answer, pair, row) == LF_LOOP)
            roll_loop(&sums, family_of(answer, families, rows->loop[row]), rows, row);
    note_matched(answer, &sums);
    add_functions(answer, pair, &sums);
    lf_interner_free(&sums.names);
    free(sums.totals);
}

static void add_share(const lf_answer *answer, const lf_config_pair *pair, lf_part_kind kind,
                      const lf_share *base, const lf_share *test)
{
    double base_s = base ? base->time_s : NAN, time_s = test ? test->time_s : NAN;
    if (fmax(base_s, time_s) >= 0.005)
        add_sum(answer, pair, kind == LF_CATEGORIES ? "category" : "module", base_s,
                time_s)[LF_COMPARE_PART]
            .text = (base ? base : test)->name;
}

static bool add_shares(const lf_answer *answer, const lf_config_pair *pair, lf_part_kind kind)
{
    static const int shown[] = {LF_COMPARE_PART,  LF_COMPARE_BASE_TIME, LF_COMPARE_TIME,
                                LF_COMPARE_DELTA, LF_COMPARE_CHANGE,    LF_NO_FIELD};
    lf_shares base = {0}, test = {0};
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
    add_unmatched(answer, pair, families);
    size_t outside = LF_OUTSIDE_AFTER_APPLICATION;
    bool outside_changed = outside < pair->rows.rows &&
                           kind_of(answer, pair, outside) == LF_LOOP_OUTSIDE &&
                           lf_is_change(pair->rows.verdict[outside]);
    if (lf_result_is_summary(answer->result) && !outside_changed)
        return true;
    return add_shares(answer, pair, LF_MODULES_OUTSIDE) && add_shares(answer, pair, LF_CATEGORIES);
}
