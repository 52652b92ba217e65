#include "analyze/verdicts.h"

#include "analyze/statistics/significance.h"

#include <math.h>

#define HALF_DIGIT_S 0.005 /* reports round times to two decimals */
#define SIGNIFICANCE 0.05

/* One part in one config. */
typedef struct {
    double n, mean, stddev, median, gflops;
    double rounding_s, rounding_variance;
    double sample_s; /* what one profiler sample adds to the time */
    bool sporadic;   /* in at most half of the repeats */
} side;

static double uniform_variance(double half_width)
{
    return half_width * half_width / 3;
}

/* <application> and the rest follow from the whole run, and from its rounding. */
static void use_whole_run(const lf_judging *judging, const lf_profile *profile, int8_t kind,
                          side *it)
{
    if (kind == LF_PART_APPLICATION) {
        lf_summary whole = profile->whole[judging->clock];
        it->n = whole.n;
        it->mean = whole.mean;
        it->stddev = whole.stddev;
        it->median = whole.median;
    }
    if (kind == LF_PART_REST || judging->clock == LF_CLOCK_PROFILED) {
        it->rounding_s = fmax(HALF_DIGIT_S, profile->profiled_error_s);
        it->rounding_variance = uniform_variance(it->rounding_s);
    }
    if (kind == LF_PART_REST) {
        /* Every listed row's rounding is in the remainder; hundreds never all err one way. */
        double variance = uniform_variance(HALF_DIGIT_S) * profile->listed_rows;
        it->rounding_s += fmin(HALF_DIGIT_S * profile->listed_rows, 3 * sqrt(variance));
        it->rounding_variance += variance;
    }
}

static inline void load_side(const lf_judging *judging, const lf_profile *profile, size_t row,
                             side *it)
{
    const lf_stats *stats = &profile->stats;
    int32_t versions = LF_MAX(stats->versions[row], 1);
    it->n = stats->n[row];
    it->mean = stats->mean_s[row];
    it->stddev = stats->stddev_s[row];
    it->median = stats->median_s[row];
    it->gflops = stats->gflops ? stats->gflops[row] : NAN;
    it->rounding_s = HALF_DIGIT_S * versions;
    it->rounding_variance = uniform_variance(HALF_DIGIT_S) * versions;
    int8_t kind = judging->kinds[stats->part[row]];
    if (kind == LF_PART_APPLICATION || kind == LF_PART_REST)
        use_whole_run(judging, profile, kind, it);
    it->sporadic = 2 * it->n <= profile->listing_runs;
}

/* The floating-point work, at the most. At time 0 reports print no rate. */
static double most_work(const side *it)
{
    const double half_digit_gflops = 0.005;
    return it->median == 0 ? 0 : (it->gflops + half_digit_gflops) * it->median;
}

static bool has_moved_from(const side *longer, const side *shorter)
{
    const double shortest_s = 0.05, work_ratio = 4;
    /* The work first: it is nearly always alike, while either side may be the longer. */
    if (!(longer->gflops * longer->median > work_ratio * most_work(shorter)))
        return false;
    return longer->median >= shortest_s && longer->median >= shorter->median;
}

bool lf_has_moved(const lf_stats *base, size_t base_row, const lf_stats *test, size_t row)
{
    if (!base->gflops || !test->gflops)
        return false;
    const side before = {.median = base->median_s[base_row], .gflops = base->gflops[base_row]};
    const side after = {.median = test->median_s[row], .gflops = test->gflops[row]};
    return has_moved_from(&before, &after) || has_moved_from(&after, &before);
}

static lf_moments moments_of(const side *it)
{
    return (lf_moments){it->n, it->mean, it->stddev * it->stddev + it->rounding_variance};
}

/* A tested change is provisional until the p-values have been corrected. */
static lf_verdict judge(const lf_judging *judging, const side *base, const side *test,
                        double *speedup, lf_student *student)
{
    bool resolved = base->median > 0 && test->median > 0 && !base->sporadic && !test->sporadic;
    if (resolved)
        *speedup = base->median / test->median;
    if (has_moved_from(base, test) || has_moved_from(test, base))
        return LF_MOVED;
    if (!resolved)
        return LF_BELOW_RESOLUTION;

    double needed = LF_MAX(judging->threshold_pct / 100 * base->median + 1e-9,
                           base->rounding_s + test->rounding_s + 1e-6);
    if (base->n >= 2 && test->n >= 2)
        *student = lf_welch(moments_of(base), moments_of(test));
    else
        needed =
            fmax(needed, 3 * sqrt(base->sample_s * base->median + test->sample_s * test->median));
    if (fabs(test->median - base->median) <= needed)
        return LF_SAME;
    return test->median > base->median ? LF_SLOWER : LF_FASTER;
}

void lf_compare_pair(const lf_judging *judging, const lf_profile *base, const lf_profile *test,
                     lf_compare *rows)
{
    const lf_stats *left = &base->stats, *right = &test->stats;
    size_t first = rows->rows;
    side before = {.sample_s = base->sample_period_s / LF_MAX(base->workers, 1)};
    side after = {.sample_s = test->sample_period_s / LF_MAX(test->workers, 1)};
    lf_student *tests = lf_alloc(left->rows + right->rows, sizeof *tests);
    lf_table_reserve(&rows->table, first + left->rows + right->rows, LF_ALL_COLUMNS);
    for (size_t i = 0, j = 0; i < left->rows || j < right->rows;) {
        size_t base_row = i, test_row = j;
        int32_t part = lf_next_part(left, right, &i, &j);
        bool in_base = i > base_row, in_test = j > test_row;
        if (in_base)
            load_side(judging, base, base_row, &before);
        if (in_test)
            load_side(judging, test, test_row, &after);
        if (judging->kinds[part] == LF_PART_UNKNOWN)
            continue;

        size_t row = rows->rows++;
        rows->comparison[row] = judging->number;
        rows->config[row] = test->config;
        rows->part[row] = part;
        rows->time_s[row] = in_test ? after.median : NAN;
        rows->base_time_s[row] = in_base ? before.median : NAN;
        rows->speedup[row] = tests[row - first].t_squared = NAN;
        lf_verdict verdict = in_base ? LF_ONLY_BASE : LF_ONLY_TEST;
        if (in_base && in_test)
            verdict = judge(judging, &before, &after, &rows->speedup[row], &tests[row - first]);
        else if (in_base ? before.sporadic : after.sporadic)
            verdict = LF_BELOW_RESOLUTION;
        rows->verdict[row] = (int8_t)verdict;
    }

    lf_student_tails(tests, rows->rows - first, rows->p_adjusted + first);
    free(tests);

    /* The whole run is one question, asked in advance. Corrected along with hundreds of loops that
     * did not change, even a doubled time could pass a gate. */
    double whole_run_p = rows->rows > first ? rows->p_adjusted[first] : NAN;
    lf_adjust_false_discovery(rows->p_adjusted + first, rows->rows - first);
    for (size_t row = first; row < rows->rows; row++)
        if ((judging->kinds[rows->part[row]] == LF_PART_APPLICATION
                 ? whole_run_p
                 : rows->p_adjusted[row]) > SIGNIFICANCE)
            rows->verdict[row] = LF_SAME;
}

size_t lf_compare_row_count(const int8_t *kinds, const lf_stats *base, const lf_stats *test)
{
    size_t count = 0, alike = 0;
    for (; alike < LF_MIN(base->rows, test->rows) && base->part[alike] == test->part[alike];
         alike++)
        count += kinds[base->part[alike]] != LF_PART_UNKNOWN;
    for (size_t i = alike, j = alike; i < base->rows || j < test->rows;)
        count += kinds[lf_next_part(base, test, &i, &j)] != LF_PART_UNKNOWN;
    return count;
}

double lf_change_pct(double base_s, double time_s)
{
    return base_s > 0 ? 100 * (time_s - base_s) / base_s : NAN;
}

bool lf_clocks_disagree(const lf_profile *base, const lf_profile *test)
{
    double total = test->whole[LF_CLOCK_TOTAL].median / base->whole[LF_CLOCK_TOTAL].median - 1;
    double profiled =
        test->whole[LF_CLOCK_PROFILED].median / base->whole[LF_CLOCK_PROFILED].median - 1;
    return total * profiled < 0 && fabs(total) > 0.01 && fabs(profiled) > 0.01;
}

bool lf_coverage_differs(const lf_profile *base, const lf_profile *test)
{
    const double points = 10;
    double whole_s = base->whole[LF_CLOCK_PROFILED].median;
    double before_s = whole_s * (1 - base->listed_coverage_pct / 100);
    double after_s = test->whole[LF_CLOCK_PROFILED].median * (1 - test->listed_coverage_pct / 100);
    /* If the unlisted time is as it was, the listed loops explain the difference themselves. */
    bool is_explained = fabs(after_s - before_s) <= 0.05 * whole_s;
    return fabs(base->listed_coverage_pct - test->listed_coverage_pct) > points && !is_explained;
}
