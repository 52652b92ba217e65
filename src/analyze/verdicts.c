#include "analyze/verdicts.h"

#include "analyze/activity.h"

#include <math.h>

#define SIGNIFICANCE 0.05

/* One part in one config. */
typedef struct {
    lf_repeats time;
    double gflops, rounding_s;
    double function_time_s; /* NaN if unknown */
    lf_worker_times by_worker;
    double sample_s; /* what one profiler sample adds to the time */
    bool is_whole;
    bool sporadic; /* see lf_is_sporadic */
} side;

static double uniform_variance(double half_width)
{
    return half_width * half_width / 3;
}

/* Sets the rounding error of <application> or the rest, whose times come from the whole run's. */
static void round_as_whole_run(lf_clock clock, const lf_profile *profile, int8_t kind, side *it)
{
    const double half_s = lf_half_step_s(profile->time_step_s);
    if (kind == LF_PART_REST || clock == LF_CLOCK_PROFILED) {
        it->rounding_s = fmax(half_s, profile->profiled_error_s);
        it->time.rounding_variance = uniform_variance(it->rounding_s);
    }
    if (kind == LF_PART_REST) {
        /* The rest inherits the rounding error of every listed row. Hundreds of rows never all err
         * the same way, so the sum is capped at three standard deviations. */
        double variance = uniform_variance(half_s) * profile->listed_rows;
        it->rounding_s += fmin(half_s * profile->listed_rows, 3 * sqrt(variance));
        it->time.rounding_variance += variance;
    }
}

static lf_worker_times worker_times_of(const lf_profile *profile, size_t row, double mean_s)
{
    return (lf_worker_times){profile->workers, mean_s,
                             profile->stats.max_time_s ? profile->stats.max_time_s[row] : NAN};
}

static inline void load_side(const lf_judging *judging, const lf_profile *profile, size_t row,
                             double activity, side *it)
{
    const lf_stats *stats = &profile->stats;
    int32_t versions = LF_MAX(stats->versions[row], 1);
    const double half_s = lf_half_step_s(profile->time_step_s);
    it->time.all = lf_judged_time(profile, judging->clock, row, activity);
    it->gflops = stats->gflops ? stats->gflops[row] / activity : NAN;
    it->function_time_s = stats->function_time_s ? stats->function_time_s[row] * activity : NAN;
    it->by_worker = worker_times_of(profile, row, it->time.all.median);
    it->rounding_s = half_s * versions;
    it->time.rounding_variance = uniform_variance(half_s) * versions;
    int8_t kind = judging->kinds[stats->part[row]];
    if (kind == LF_PART_APPLICATION || kind == LF_PART_REST)
        round_as_whole_run(judging->clock, profile, kind, it);
    it->is_whole = kind == LF_PART_APPLICATION;
    it->sample_s = lf_sample_s(profile, judging->clock, kind == LF_PART_APPLICATION);
    it->sporadic = lf_is_sporadic(profile, it->time.all.n);
}

/* An upper bound on a side's floating-point work. It is 0 at time 0, where reports print no
 * rate. */
static double most_work(const side *it)
{
    const double half_digit_gflops = 0.005;
    return it->time.all.median == 0 ? 0 : (it->gflops + half_digit_gflops) * it->time.all.median;
}

static bool has_moved_from(const side *longer, const side *shorter)
{
    const double shortest_s = 0.05, work_ratio = 4;
    /* The work is tested first, for speed: it nearly always settles the matter, whereas either side
     * may be the longer. */
    if (!(longer->gflops * longer->time.all.median > work_ratio * most_work(shorter)))
        return false;
    return longer->time.all.median >= shortest_s &&
           longer->time.all.median >= shorter->time.all.median;
}

/* Whether what a loop lacks on its shorter side is elsewhere in its function: most of the
 * difference, or more than is left of the loop. A loss may be real though another loop makes up for
 * it, and a function may grow by inlining. So those count only if little is left of the loop. On
 * other workers each loop of a function scales in its own way, which tells nothing of a move. */
static bool has_moved_within_function(const side *base, const side *test)
{
    const int32_t before = base->by_worker.workers, after = test->by_worker.workers;
    if (before > 0 && after > 0 && before != after)
        return false;
    const double shortest_s = 0.05;
    const bool is_gain = test->time.all.median < base->time.all.median;
    const side *longer = is_gain ? base : test, *shorter = is_gain ? test : base;
    const double left_s = shorter->time.all.median, change_s = longer->time.all.median - left_s;
    const double elsewhere_s = change_s - (longer->function_time_s - shorter->function_time_s);
    return elsewhere_s >= shortest_s &&
           elsewhere_s > fmin(fmax(change_s / 4, left_s), 3 * change_s / 4) &&
           (left_s < change_s / 4 || (is_gain && elsewhere_s < 2 * change_s));
}

bool lf_has_moved(const lf_stats *base, size_t base_row, const lf_stats *test, size_t row)
{
    if (!base->gflops || !test->gflops)
        return false;
    const side before = {.time.all.median = base->median_s[base_row],
                         .gflops = base->gflops[base_row]};
    const side after = {.time.all.median = test->median_s[row], .gflops = test->gflops[row]};
    return has_moved_from(&before, &after) || has_moved_from(&after, &before);
}

lf_ratio_test lf_test_whole_run(lf_clock clock, const lf_profile *base, const lf_profile *test)
{
    const lf_profile *profiles[] = {base, test};
    side sides[2] = {0};
    for (int i = 0; i < 2; i++) {
        sides[i].time.all = profiles[i]->whole[clock];
        sides[i].time.rounding_variance =
            uniform_variance(lf_half_step_s(profiles[i]->time_step_s));
        round_as_whole_run(clock, profiles[i], LF_PART_APPLICATION, &sides[i]);
        if (!(sides[i].time.all.median > 0))
            return LF_NO_RATIO_TEST;
    }
    return lf_test_ratio(&sides[0].time, &sides[1].time);
}

/* Whether the profiler's sampling could explain the difference. This applies only if neither side
 * has repeats to show the real noise. */
static bool may_be_sampling_noise(const side *base, const side *test)
{
    const lf_summary *before = &base->time.all, *after = &test->time.all;
    return before->n < 2 && after->n < 2 &&
           fabs(after->median - before->median) <=
               3 * sqrt(base->sample_s * before->median + test->sample_s * after->median);
}

/* The verdict on a part that both sides have. keep_significant may still withdraw a change, once
 * the p-values have been corrected. */
static lf_verdict judge(const lf_judging *judging, double doubtful_factor, const side *base,
                        const side *test, double *speedup, lf_student *student)
{
    double base_s = base->time.all.median, time_s = test->time.all.median;
    bool resolved = base_s > 0 && time_s > 0 && !base->sporadic && !test->sporadic;
    /* A time that is within its own rounding is no base for a ratio. */
    if (resolved && base_s >= base->rounding_s)
        *speedup = base_s / time_s;
    if (judging->is_unlike)
        return LF_UNLIKE;
    if (has_moved_from(base, test) || has_moved_from(test, base))
        return LF_MOVED;
    if (!resolved)
        return LF_BELOW_RESOLUTION;

    *student = lf_test_ratio(&base->time, &test->time).student;
    if (fabs(time_s - base_s) <= LF_MAX(judging->threshold_pct / 100 * base_s + 1e-9,
                                        lf_with_slack(base->rounding_s + test->rounding_s)))
        return LF_SAME;
    if (has_moved_within_function(base, test)) {
        *speedup = student->t_squared = NAN;
        return LF_MOVED;
    }
    if (may_be_sampling_noise(base, test) ||
        lf_differs_only_on_average(base->by_worker, test->by_worker, judging->threshold_pct) ||
        (!base->is_whole &&
         lf_idleness_could_explain(doubtful_factor, base_s, time_s, judging->threshold_pct)))
        return LF_UNCLEAR;
    return time_s > base_s ? LF_SLOWER : LF_FASTER;
}

/* Corrects the p-values of a pair's parts, whose rows follow `whole_run`, and makes the changes
 * that are not significant `unclear`. The whole run is one question, asked in advance, so its p is
 * not corrected. If it were, among hundreds of unchanged loops even a doubled time could pass a
 * gate. */
static void keep_significant(lf_compare *rows, size_t whole_run)
{
    lf_adjust_false_discovery(rows->p_adjusted + whole_run + 1, rows->rows - whole_run - 1);
    for (size_t row = whole_run; row < rows->rows; row++)
        if (rows->p_adjusted[row] > SIGNIFICANCE && rows->verdict[row] != LF_SAME)
            rows->verdict[row] = LF_UNCLEAR;
}

bool lf_row_differs_only_on_average(const lf_profile *base, const lf_profile *test,
                                    const lf_compare *rows, size_t row, double threshold_pct)
{
    const ptrdiff_t before = lf_find_part_row(base->stats.part, base->stats.rows, rows->part[row]);
    const ptrdiff_t after = lf_find_part_row(test->stats.part, test->stats.rows, rows->part[row]);
    return before >= 0 && after >= 0 &&
           lf_differs_only_on_average(worker_times_of(base, (size_t)before, rows->base_time_s[row]),
                                      worker_times_of(test, (size_t)after, rows->time_s[row]),
                                      threshold_pct);
}

/* A side's activity is used only if the other side has one too. */
static double activity_of(const lf_profile *profile, const lf_profile *other)
{
    return isnan(profile->activity + other->activity) ? 1 : profile->activity;
}

void lf_compare_pair(const lf_judging *judging, const lf_profile *base, const lf_profile *test,
                     lf_compare *rows)
{
    const lf_stats *left = &base->stats, *right = &test->stats;
    size_t first = rows->rows;
    side before = {0}, after = {0};
    const lf_ratio_test whole_run = lf_test_whole_run(judging->clock, base, test);
    const double activities[] = {activity_of(base, test), activity_of(test, base)};
    const double factor = lf_doubtful_factor(judging->kinds, base, test, judging->threshold_pct);
    lf_student *tests = lf_alloc(left->rows + right->rows, sizeof *tests);
    lf_table_reserve(&rows->table, first + left->rows + right->rows, LF_ALL_COLUMNS);
    for (size_t i = 0, j = 0; i < left->rows || j < right->rows;) {
        size_t base_row = i, test_row = j;
        int32_t part = lf_next_part(left, right, &i, &j);
        bool in_base = i > base_row, in_test = j > test_row;
        if (in_base)
            load_side(judging, base, base_row, activities[0], &before);
        if (in_test)
            load_side(judging, test, test_row, activities[1], &after);
        if (judging->kinds[part] == LF_PART_UNKNOWN)
            continue;

        size_t row = rows->rows++;
        /* Among hundreds of parts, some repeat always strays by chance. So unless the whole run has
         * an outlier on that side, a part's outlier must be gross. */
        before.time.only_gross = row > first && isnan(whole_run.outliers_s[0]);
        after.time.only_gross = row > first && isnan(whole_run.outliers_s[1]);
        rows->comparison[row] = judging->number;
        rows->config[row] = test->config;
        rows->part[row] = part;
        rows->time_s[row] = in_test ? after.time.all.median : NAN;
        rows->base_time_s[row] = in_base ? before.time.all.median : NAN;
        rows->speedup[row] = tests[row - first].t_squared = NAN;
        lf_verdict verdict = in_base ? LF_ONLY_BASE : LF_ONLY_TEST;
        if (in_base && in_test)
            verdict =
                judge(judging, factor, &before, &after, &rows->speedup[row], &tests[row - first]);
        else if (in_base ? before.sporadic : after.sporadic)
            verdict = LF_BELOW_RESOLUTION;
        rows->verdict[row] = (int8_t)verdict;
    }

    lf_student_tails(tests, rows->rows - first, rows->p_adjusted + first);
    free(tests);
    if (rows->rows > first)
        keep_significant(rows, first);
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
    /* Sums and fits of zeros can leave a trace, of which no percentage is taken. */
    const double nothing_s = 1e-7;
    return base_s > nothing_s ? 100 * (time_s - base_s) / base_s : NAN;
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
