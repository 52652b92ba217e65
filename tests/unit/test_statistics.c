#include "analyze/statistics/reduce.h"
#include "analyze/statistics/significance.h"
#include "analyze/statistics/summary.h"
#include "base/memory.h"
#include "store/format/layout.h"

#include "unit.h"

#include <stdio.h>
#include <zlib.h>

static void printed_floats_come_back_as_their_decimals(void **state)
{
    (void)state;
    for (int hundredths = 0; hundredths < 13000000; hundredths += 97) {
        char text[32];
        assert_true(snprintf(text, sizeof text, "%d.%02d", hundredths / 100, hundredths % 100) > 0);
        assert_true(lf_printed(strtof(text, NULL)) == strtod(text, NULL));
    }
    assert_true(lf_printed(0.1234f) == (double)0.1234f);
    assert_true(isnan(lf_printed(NAN)));
}

static void summaries_of_few_and_of_many(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (uint32_t n = 2; n < 40; n++) {
        double values[41] = {0};
        for (uint32_t i = 0; i < n; i++) {
            uint32_t j = draw(&random, i + 1);
            values[i] = values[j];
            values[j] = i;
        }
        values[n] = NAN;
        lf_summary summary = lf_summarize(values, n + 1);
        assert_true(summary.n == (int32_t)n && summary.min == 0 && summary.max == n - 1);
        assert_true(summary.median == (n - 1) / 2.0 && summary.mean == summary.median);
        assert_close(summary.stddev, sqrt(n * (n + 1) / 12.0), 1e-14);
    }
    assert_true(lf_summarize((double[]){0.1, 0.1, 0.1}, 3).stddev == 0);
    assert_true(isnan(lf_summarize((double[]){1}, 1).stddev));
}

/* Simpson's rule on the density, after t = sqrt(freedom) tan(angle). */
static double tails_by_integration(double t, double freedom)
{
    enum { STEPS = 20000 };
    double end = atan(sqrt(freedom) / t), sum = 0;
    for (int i = 0; i <= STEPS; i++)
        sum +=
            (i == 0 || i == STEPS ? 1 : 2 + 2 * (i % 2)) * pow(sin(end * i / STEPS), freedom - 1);
    return 2 * exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(M_PI) * sum * end /
           (3 * STEPS);
}

static void student_tails_match_the_integral(void **state)
{
    (void)state;
    const double freedoms[] = {1, 2, 2.7, 4, 7.31, 8, 30.5, 400};
    const double ts[] = {0.01, 0.5, 1.3, 1.6, 2, 5, 30};
    enum { COUNT = 53 };
    lf_student tests[COUNT];
    double p[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        tests[i] = (lf_student){pow(ts[i % LF_COUNT(ts)], 2), freedoms[i % LF_COUNT(freedoms)]};
    lf_student_tails(tests, COUNT, p);
    for (size_t i = 0; i < COUNT; i++)
        assert_close(p[i], tails_by_integration(sqrt(tests[i].t_squared), tests[i].freedom), 1e-8);

    lf_student_tails((lf_student[]){{4, 1e6}, {0, 5}, {NAN, 5}, {INFINITY, 5}}, 4, p);
    assert_close(p[0], erfc(sqrt(2)), 1e-4);
    assert_true(p[1] == 1 && isnan(p[2]) && p[3] == 0);
}

static void correction_matches_its_definition(void **state)
{
    (void)state;
    enum { COUNT = 120 };
    uint64_t random = 2;
    double p[COUNT + 1], adjusted[COUNT + 1];
    for (size_t i = 0; i < COUNT; i++)
        adjusted[i] = p[i] = pow(draw(&random, 41) / 40.0, 6);
    adjusted[COUNT] = NAN;
    lf_adjust_false_discovery(adjusted, COUNT + 1);
    for (size_t i = 0; i < COUNT; i++) {
        double lowest = 1;
        for (size_t j = 0; j < COUNT; j++) {
            int rank = 0;
            for (size_t k = 0; k < COUNT; k++)
                rank += p[k] <= p[j];
            lowest = p[j] >= p[i] ? fmin(lowest, p[j] * COUNT / rank) : lowest;
        }
        assert_close(adjusted[i], lowest, 1e-14);
    }
    assert_true(isnan(adjusted[COUNT]));
}

static void profiled_time_lies_within_its_stated_error(void **state)
{
    (void)state;
    uint64_t random = 3;
    float time_s[50], coverage[50];
    lf_observations observations = LF_EMPTY(observations);
    observations.time_s = time_s;
    observations.coverage_pct = coverage;
    for (int trial = 0; trial < 500; trial++) {
        double whole = 0.5 + draw(&random, 1000000) / 1e3, error;
        observations.rows = 1 + draw(&random, 50);
        for (size_t row = 0; row < observations.rows; row++) {
            double share = (1 + draw(&random, 20000) / 1e3) / (double)(row + 1);
            time_s[row] = (float)(round(share * whole) / 100);
            coverage[row] = (float)(round(share * 100) / 100);
        }
        double recovered = lf_recover_profiled_time(&observations, &error);
        assert_true(fabs(recovered - whole) <= error + 1e-6 * whole);
        assert_true(error < 0.5 + 0.006 * whole);
    }
}

static void versions_are_weighted_by_time(void **state)
{
    (void)state;
    lf_observations observations = LF_EMPTY(observations);
    observations.rows = 3;
    observations.site = (int32_t[]){0, 1, 2};
    observations.time_s = (float[]){3, 1, 0};
    observations.coverage_pct = (float[]){30, 10, 0};
    observations.vec_ratio_pct = (float[]){100, 0, 50};
    observations.speedup_balanced = (float[]){2, 0, 0};
    lf_reducer *reducer = lf_reducer_create(4);
    lf_full_samples samples = LF_EMPTY(full_samples);
    lf_reduce_run(reducer, &(lf_run_totals){7, 0, 1, NAN, 10}, &observations, (int32_t[]){2, 2, 3},
                  &samples);
    assert_memory_equal(samples.part, ((int32_t[]){1, 2, 3}), 3 * sizeof(int32_t));
    assert_memory_equal(samples.time_s, ((float[]){6, 4, 0}), 3 * sizeof(float));
    assert_true(samples.vec_ratio_pct[1] == 75 && samples.vec_ratio_pct[2] == 50);
    assert_true(samples.speedup_balanced[1] == 2 && isnan(samples.speedup_balanced[2]));
    assert_true(isnan(samples.gflops[1]));
    lf_table_free(&samples.table);
    lf_reducer_destroy(reducer);
}

static void checksum_parts_add_up_to_the_crc_of_each_block(void **state)
{
    (void)state;
    enum { ROWS = 2 * LF_BLOCK_ROWS + 100 };
    static uint32_t cells[ROWS];
    uint64_t random = 4;
    uint32_t checksums[3] = {0};
    for (size_t row = 0; row < ROWS; row++)
        cells[row] = draw(&random, INT32_MAX);
    for (size_t first = 0, count; first < ROWS; first += count) {
        count = draw(&random, 9000);
        count = LF_MIN(count, ROWS - first);
        lf_add_checksums(checksums, LF_INT, cells + first, first, count, ROWS);
    }
    for (size_t block = 0; block < 3; block++)
        assert_int_equal(checksums[block], crc32(0, (const Bytef *)(cells + block * LF_BLOCK_ROWS),
                                                 4 * (block < 2 ? LF_BLOCK_ROWS : 100)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printed_floats_come_back_as_their_decimals),
        cmocka_unit_test(summaries_of_few_and_of_many),
        cmocka_unit_test(student_tails_match_the_integral),
        cmocka_unit_test(correction_matches_its_definition),
        cmocka_unit_test(profiled_time_lies_within_its_stated_error),
        cmocka_unit_test(versions_are_weighted_by_time),
        cmocka_unit_test(checksum_parts_add_up_to_the_crc_of_each_block)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
