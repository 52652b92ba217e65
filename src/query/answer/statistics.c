#include "query/answer/statistics.h"

static const lf_field described[LF_STAT_FIELDS] = {

    [LF_STAT_N] = {.name = "n", .style = LF_STYLE_COUNT},
    [LF_STAT_RUN_COUNT] = {.name = "run_count", .style = LF_STYLE_COUNT},
    [LF_STAT_RUNS] = {.heading = "runs", .spare = 1},
    [LF_STAT_MEDIAN] = {.name = "median_s", .heading = "time (s)", .style = LF_STYLE_HUNDREDTHS},
    [LF_STAT_MEAN] = {.name = "mean_s", .heading = "mean (s)", .style = LF_STYLE_HUNDREDTHS},
    [LF_STAT_STDDEV] = {.name = "stddev_s", .heading = "stddev (s)", .style = LF_STYLE_THOUSANDTHS},
    [LF_STAT_MIN] = {"min_s", "min (s)", LF_STYLE_HUNDREDTHS, .spare = 3},
    [LF_STAT_MAX] = {"max_s", "max (s)", LF_STYLE_HUNDREDTHS, .spare = 3},
    [LF_STAT_SPREAD] = {"spread_pct", "spread (%)", LF_STYLE_HUNDREDTHS, .spare = 1},
    [LF_STAT_COVERAGE] = {"coverage_pct", "coverage (%)", LF_STYLE_HUNDREDTHS, .single = true},
    [LF_STAT_VERSIONS] = {.name = "versions", .style = LF_STYLE_COUNT, .spare = 4},
    [LF_STAT_GFLOPS] = {"gflops", "GFLOP/s", LF_STYLE_HUNDREDTHS, .spare = 5, .single = true},
    [LF_STAT_VEC_RATIO] = {"vec_ratio_pct", "vector (%)", LF_STYLE_COUNT, 3, .single = true},
    [LF_STAT_VEC_LENGTH] = {"vec_length_pct", "width (%)", LF_STYLE_COUNT, 6, .single = true},
    [LF_STAT_BALANCE] = {"speedup_balanced", "imbalance", LF_STYLE_HUNDREDTHS, 7, .single = true}};

void lf_describe_statistics(lf_field *fields)
{
    memcpy(fields, described, sizeof described);
}

void lf_put_statistics(const lf_answer *answer, lf_cell *row, const lf_profile *profile,
                       size_t from)
{
    static const struct {
        int field, column;
    } copied[] = {{LF_STAT_N, LF_INDEX(stats, n)},
                  {LF_STAT_MEDIAN, LF_INDEX(stats, median_s)},
                  {LF_STAT_MEAN, LF_INDEX(stats, mean_s)},
                  {LF_STAT_STDDEV, LF_INDEX(stats, stddev_s)},
                  {LF_STAT_MIN, LF_INDEX(stats, min_s)},
                  {LF_STAT_MAX, LF_INDEX(stats, max_s)},
                  {LF_STAT_COVERAGE, LF_INDEX(stats, coverage_pct)},
                  {LF_STAT_VERSIONS, LF_INDEX(stats, versions)},
                  {LF_STAT_GFLOPS, LF_INDEX(stats, gflops)},
                  {LF_STAT_VEC_RATIO, LF_INDEX(stats, vec_ratio_pct)},
                  {LF_STAT_VEC_LENGTH, LF_INDEX(stats, vec_length_pct)},
                  {LF_STAT_BALANCE, LF_INDEX(stats, speedup_balanced)}};
    for (size_t i = 0; i < LF_COUNT(copied); i++)
        row[copied[i].field].number =
            lf_table_number(&profile->stats.table, copied[i].column, from);
    row[LF_STAT_RUN_COUNT].number = profile->runs_with_parts;
    row[LF_STAT_RUNS].text =
        lf_runs_cell(answer, (size_t)profile->stats.n[from], (size_t)profile->runs_with_parts);
    row[LF_STAT_SPREAD].number =
        lf_spread_pct(row[LF_STAT_MEAN].number, row[LF_STAT_STDDEV].number);
}
