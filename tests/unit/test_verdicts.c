#include "analyze/verdicts.h"

#include "made_up.h"

/* Frees the profiles' stats. */
static lf_compare judged(lf_profile *base, lf_profile *test)
{
    const lf_judging judging = {0, LF_CLOCK_TOTAL, LF_DEFAULT_THRESHOLD_PCT, made_up_loops().kind,
                                false};
    lf_compare rows = LF_EMPTY(compare);
    lf_compare_pair(&judging, base, test, &rows);
    assert_int_equal(rows.rows, lf_compare_row_count(judging.kinds, &base->stats, &test->stats));
    lf_table_free(&base->stats.table);
    lf_table_free(&test->stats.table);
    return rows;
}

static void a_change_must_pass_the_threshold_the_rounding_and_the_noise(void **state)
{
    (void)state;
    static const struct {
        double base_s, time_s, stddev_s;
        int32_t repeats, workers;
        lf_verdict verdict;
    } cases[] = {{100, 105, 0.01, 5, 1, LF_SAME}, /* the threshold itself */
                 {100, 105.1, 0.01, 5, 1, LF_SLOWER},
                 {100, 94.9, 0.01, 5, 1, LF_FASTER},
                 {100, 110, 20, 5, 1, LF_UNCLEAR}, /* the repeats overlap */
                 {0.02, 0.03, 0, 50, 1, LF_SAME},  /* one printed digit */
                 {0.02, 0.04, 0, 50, 1, LF_SLOWER},
                 {1, 1.3, NAN, 1, 1, LF_UNCLEAR}, /* sampling noise is 0.32 s */
                 {1, 1.35, NAN, 1, 1, LF_SLOWER},
                 {1, 1.1, NAN, 1, 16, LF_SLOWER}, /* and less with more workers */
                 {0, 1, NAN, 1, 1, LF_BELOW_RESOLUTION}};
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        lf_profile base = made_up_profile(0, cases[i].repeats, 200, 0),
                   test = made_up_profile(1, cases[i].repeats, 200, 0);
        base.workers = test.workers = cases[i].workers;
        add_loop(&base, FIRST, cases[i].base_s, cases[i].stddev_s);
        add_loop(&test, FIRST, cases[i].time_s, cases[i].stddev_s);
        lf_compare rows = judged(&base, &test);
        if (rows.verdict[1] != (int8_t)cases[i].verdict)
            fail_msg("case %zu is %s", i, lf_enum_member("verdict", rows.verdict[1]));
        assert_int_equal(isnan(rows.p_adjusted[1]) != 0, cases[i].repeats == 1);
        lf_table_free(&rows.table);
    }
}

static void a_loop_on_one_side_is_news_unless_it_is_sporadic(void **state)
{
    (void)state;
    lf_profile base = made_up_profile(0, 4, 10, 0), test = made_up_profile(1, 4, 10, 0);
    add_loop(&base, FIRST, 1, 0);
    size_t mostly = add_loop(&test, SECOND, 1, 0), sporadic = add_loop(&test, THIRD, 1, 0);
    test.stats.n[mostly] = 3;
    test.stats.n[sporadic] = 2;
    add_loop(&test, NAMELESS, 5, 0);
    lf_compare rows = judged(&base, &test);
    const int8_t expected[] = {LF_SAME, LF_ONLY_BASE, LF_ONLY_TEST, LF_BELOW_RESOLUTION};
    assert_int_equal(rows.rows, LF_COUNT(expected));
    assert_memory_equal(rows.verdict, expected, sizeof expected);
    assert_true(lf_row_delta_s(&rows, 1) == -1 && lf_row_delta_s(&rows, 2) == 1);
    lf_table_free(&rows.table);
}

static void a_loop_has_moved_when_its_work_is_over_fourfold(void **state)
{
    (void)state;
    lf_profile base = made_up_profile(0, 1, 100, NAN), test = made_up_profile(1, 1, 100, NAN);
    for (int32_t loop = FIRST; loop <= SECOND; loop++) {
        size_t row = add_loop(&base, loop, 10, NAN);
        add_loop(&test, loop, 20, NAN);
        base.stats.gflops[row] = 1;
        test.stats.gflops[row] = loop == FIRST ? 1.9f : 2.1f;
    }
    lf_compare rows = judged(&base, &test);
    assert_true(rows.verdict[1] == LF_SLOWER && rows.verdict[2] == LF_MOVED);
    lf_table_free(&rows.table);
}

/* The same figures have p = 0.034, and 0.10 once corrected for two loops that did not change. */
static void only_the_whole_run_is_spared_the_correction(void **state)
{
    (void)state;
    lf_profile base = made_up_profile(0, 5, 100, 6), test = made_up_profile(1, 5, 110, 6);
    for (int32_t loop = FIRST; loop <= THIRD; loop++) {
        add_loop(&base, loop, 100, 6);
        add_loop(&test, loop, loop == FIRST ? 110 : 100, 6);
    }
    lf_compare rows = judged(&base, &test);
    assert_close(rows.p_adjusted[1], 0.10, 0.02);
    assert_true(rows.verdict[0] == LF_SLOWER && rows.verdict[1] == LF_UNCLEAR);
    lf_table_free(&rows.table);
}

static void the_clocks_disagree_only_in_opposite_directions(void **state)
{
    (void)state;
    const lf_profile base = {.whole = {{.median = 100}, {.median = 90}}};
    assert_true(
        lf_clocks_disagree(&base, &(lf_profile){.whole = {{.median = 98}, {.median = 92}}}));
    assert_false(
        lf_clocks_disagree(&base, &(lf_profile){.whole = {{.median = 102}, {.median = 92}}}));
    assert_false(
        lf_clocks_disagree(&base, &(lf_profile){.whole = {{.median = 99.5}, {.median = 92}}}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_must_pass_the_threshold_the_rounding_and_the_noise),
        cmocka_unit_test(a_loop_on_one_side_is_news_unless_it_is_sporadic),
        cmocka_unit_test(a_loop_has_moved_when_its_work_is_over_fourfold),
        cmocka_unit_test(only_the_whole_run_is_spared_the_correction),
        cmocka_unit_test(the_clocks_disagree_only_in_opposite_directions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
