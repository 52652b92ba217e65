#include "analyze/findings/findings.h"

#include "made_up.h"

typedef struct {
    double base_s, time_s;
    lf_verdict verdict;
} judged;

/* Of rows for WHOLE, OUTSIDE, FIRST and SECOND. */
static lf_change change_of(const judged *given)
{
    lf_compare rows = LF_EMPTY(compare);
    for (int32_t loop = WHOLE; loop <= SECOND; loop++) {
        size_t row = lf_table_add_row(&rows.table);
        rows.part[row] = loop;
        rows.base_time_s[row] = given[loop].base_s;
        rows.time_s[row] = given[loop].time_s;
        rows.speedup[row] = given[loop].base_s / given[loop].time_s;
        rows.verdict[row] = (int8_t)given[loop].verdict;
    }
    const lf_loops loops = made_up_loops();
    const lf_parts parts = lf_loops_as_parts(&loops);
    lf_change change = lf_find_change(&parts, 0, &rows);
    lf_table_free(&rows.table);
    return change;
}

/* Of a whole that changed by `whole_s`, with terms in the order of a ledger. */
static const char *blamed(lf_verdict verdict, double whole_s, lf_term first, lf_term second)
{
    const lf_ledger ledger = {.whole.delta_s = whole_s,
                              .terms = {.items = (lf_term[]){first, second}, .count = 2}};
    lf_change change = {.verdict = verdict, .change_pct = whole_s};
    lf_blame_change(&change, &ledger);
    return change.cause.name ? change.cause.name : "none";
}

static lf_term kept(const char *name, double delta_s)
{
    return (lf_term){.name = name, .category = "", .delta_s = delta_s};
}

static lf_term shifted(const char *name, double delta_s)
{
    return (lf_term){.name = name, .category = "", .delta_s = delta_s, .may_have_shifted = true};
}

static void the_cause_holds_over_half_of_a_change(void **state)
{
    (void)state;
    assert_string_equal(blamed(LF_SLOWER, 10, kept("a", 6), kept("b", 4)), "a");
    assert_string_equal(blamed(LF_FASTER, -10, kept("a", -6), kept("b", -4)), "a");
    assert_string_equal(blamed(LF_SLOWER, 10, kept("a", 5), kept("b", 5)), "none");
    assert_string_equal(blamed(LF_SAME, 10, kept("a", 6), kept("b", 4)), "none");
    const lf_term waiting = {.name = "a", .category = "MPI", .delta_s = 4};
    assert_string_equal(blamed(LF_SLOWER, 10, waiting, waiting), "MPI");
    /* A new part is a cause, unless it only took over the time of one that is gone. */
    assert_string_equal(blamed(LF_SLOWER, 31, shifted("a", 30), kept("b", 1)), "a");
    assert_string_equal(blamed(LF_SLOWER, 10, shifted("a", 30), shifted("b", -29)), "none");
}

/* Verdicts are on medians and ledgers on means, which one disturbed repeat can pull the other way.
 */
static void no_cause_has_the_opposite_sign_to_its_change(void **state)
{
    (void)state;
    const lf_ledger ledger = {.whole.delta_s = -10,
                              .terms = {.items = (lf_term[]){kept("a", -9)}, .count = 1}};
    lf_change change = {.verdict = LF_SLOWER, .change_pct = 12};
    lf_blame_change(&change, &ledger);
    assert_null(change.cause.name);
}

static void an_unlike_pair_is_the_worst_only_if_there_is_no_other(void **state)
{
    (void)state;
    static const lf_change changes[] = {{.config = 1, .verdict = LF_UNLIKE, .change_pct = 50},
                                        {.config = 2, .verdict = LF_FASTER, .change_pct = -9},
                                        {.config = 3, .verdict = LF_UNLIKE, .change_pct = 90}};
    lf_regressions all = {0};
    for (size_t i = 0; i < LF_COUNT(changes); i++)
        lf_add_change(&all, &changes[i]);
    assert_int_equal(all.worst.config, 2);
}

static void slower_parts_are_found_whatever_the_whole_did(void **state)
{
    (void)state;
    lf_change change = change_of(
        (judged[]){{40, 40, LF_SAME}, {5, 8, LF_SLOWER}, {30, 26, LF_FASTER}, {5, 6, LF_SLOWER}});
    assert_string_equal(change.slower_part.name, "<outside loops>");
    assert_true(change.slower_parts == 1 && change.faster_parts == 1);
    change = change_of(
        (judged[]){{40, 40, LF_SAME}, {5, 6, LF_SLOWER}, {30, 26, LF_FASTER}, {5, 8, LF_SLOWER}});
    assert_string_equal(change.slower_part.name, "second");
}

static void the_worst_pair_is_a_slower_one_if_there_is_any(void **state)
{
    (void)state;
    static const lf_change changes[] = {
        {.config = 1, .verdict = LF_BELOW_RESOLUTION, .change_pct = NAN},
        {.config = 2,
         .verdict = LF_FASTER,
         .change_pct = -9,
         .slower_part = {"first", 1, false, NULL}},
        {.config = 3,
         .verdict = LF_SAME,
         .change_pct = 30,
         .slower_part = {"second", 4, false, NULL}},
        {.config = 4,
         .verdict = LF_SLOWER,
         .change_pct = 10,
         .slower_part = {"first", 2, false, NULL}},
        {.config = 5, .verdict = LF_SAME, .change_pct = 40},
        {.config = 6, .verdict = LF_SLOWER, .change_pct = 8}};
    static const int32_t worst_so_far[] = {1, 2, 3, 4, 4, 4};
    lf_regressions all = {0};
    for (size_t i = 0; i < LF_COUNT(changes); i++) {
        lf_add_change(&all, &changes[i]);
        assert_int_equal(all.worst.config, worst_so_far[i]);
    }
    assert_true(all.pairs == 6 && all.timed == 5 && all.slower == 2 && all.with_slower_parts == 3);
    assert_int_equal(all.worst_part.config, 3);
}

static void each_number_of_workers_has_one_best_layout(void **state)
{
    (void)state;
    lf_standing standings[] = {{0, 4, NAN, 9}, {3, 4, 7, 9}, {1, 8, 5, 9},
                               {2, 4, 7, 9},   {4, 4, 8, 9}, {5, 8, 4, 9}};
    const size_t layouts[] = {0, 0, 0, 4, 0, 2};
    assert_int_equal(lf_find_best_layouts(standings, LF_COUNT(standings)), 2);
    for (size_t i = 0; i < LF_COUNT(standings); i++)
        assert_int_equal(standings[i].layouts, layouts[i]);
}

enum { POINTS = 5 };

static void a_series_is_judged_at_its_end_and_at_a_deep_dip(void **state)
{
    (void)state;
    static const struct {
        int32_t workers[POINTS];
        double time_s[POINTS];
        size_t base, judged, worst;
    } cases[] = {{{1, 2, 4, 8, 16}, {160, 80, 40, 24, 10}, 0, 4, 4}, /* too shallow */
                 {{1, 2, 4, 8, 16}, {160, 110, 80, 30, 10}, 0, 4, 2},
                 {{1, 2, 2, 4, 4}, {160, 160, 80, 40, 50}, 0, 3, 3}, /* only in a slower layout */
                 {{1, 2, 4, 8, 16}, {160, 80, 40, 20, 10}, 4, 3, 3}, /* the base is no test */
                 {{1, 2, 4, 4, 4}, {160, 80, 40, 41, 42}, 2, 4, 4}};
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        int32_t configs[POINTS], workers[POINTS];
        const lf_group series = {
            .configs = configs, .workers = workers, .count = POINTS, .base = cases[i].base};
        lf_profile profiles[POINTS];
        for (int32_t point = 0; point < POINTS; point++) {
            configs[point] = point;
            workers[point] = cases[i].workers[point];
            profiles[point] = made_up_profile(point, 1, cases[i].time_s[point], NAN);
        }
        lf_scaling rows = LF_EMPTY(scaling);
        lf_scale(&series, 0, profiles, &rows);
        lf_points points;
        assert_true(lf_find_points(&series, &rows, 0, &points));
        if (points.judged != cases[i].judged || points.worst != cases[i].worst)
            fail_msg("case %zu is judged at %zu and %zu", i, points.judged, points.worst);
        lf_points_free(&points);
        assert_false(lf_find_points(&series, &rows, 1, &points));
        lf_points_free(&points);
        lf_table_free(&rows.table);
        for (size_t point = 0; point < POINTS; point++)
            lf_table_free(&profiles[point].stats.table);
    }
}

/* From 1 to 4 workers, OUTSIDE loses 1.5 s, FIRST nothing, SECOND 3 s and THIRD, which is new, 2 s.
 */
static lf_loss loss_of(double whole_s)
{
    int32_t configs[] = {0, 1}, workers[] = {1, 4};
    const lf_group series = {.configs = configs, .workers = workers, .count = 2};
    lf_profile profiles[] = {made_up_profile(0, 1, 86, NAN), made_up_profile(1, 1, whole_s, NAN)};
    for (size_t point = 0; point < 2; point++) {
        add_loop(&profiles[point], OUTSIDE, 2, NAN);
        add_loop(&profiles[point], FIRST, 80.0 / workers[point], NAN);
        add_loop(&profiles[point], SECOND, 4, NAN);
    }
    add_loop(&profiles[1], THIRD, 2, NAN);
    lf_scaling rows = LF_EMPTY(scaling);
    lf_scale(&series, 0, profiles, &rows);
    const lf_loops loops = made_up_loops();
    const lf_catalog catalog = {.parts = lf_loops_as_parts(&loops)};
    const lf_ledger_subject subject = lf_subject_of_point(&series, 1);
    lf_ledger ledger = {0};
    lf_draw_ledger(&catalog, &subject, &profiles[0], &profiles[1], &ledger);
    lf_loss loss =
        lf_find_loss(&series, &rows, lf_rows_with(rows.config, rows.rows, 1), LF_PAGE_STEP);
    lf_blame_loss(&loss, &ledger);
    lf_ledger_free(&ledger);
    lf_table_free(&rows.table);
    lf_table_free(&profiles[0].stats.table);
    lf_table_free(&profiles[1].stats.table);
    return loss;
}

static void a_loss_names_the_parts_that_lose_most(void **state)
{
    (void)state;
    const lf_loss losses[] = {loss_of(NAN), loss_of(21), loss_of(28), loss_of(25)};
    assert_close(losses[2].lost_s, 6.5, 1e-12);
    assert_string_equal(losses[2].causes[0].name, "second");
    assert_string_equal(losses[2].causes[1].name, "third");
    assert_true(losses[2].causes[0].seconds == 3);
    assert_true(losses[1].is_ideal && !losses[1].causes[0].name && !losses[0].is_ideal);
    assert_int_equal(lf_worst_loss(losses, LF_COUNT(losses)), 2);
}

static void the_first_advice_is_the_largest_saving_on_a_listed_loop(void **state)
{
    (void)state;
    const lf_loops loops = made_up_loops();
    const lf_catalog catalog = {.parts = lf_loops_as_parts(&loops)};
    lf_profile profile = made_up_profile(7, 2, 100, 0);
    add_loop(&profile, OUTSIDE, 40, 0);
    add_loop(&profile, FIRST, 20, 0);
    add_loop(&profile, SECOND, 30, 0);
    add_loop(&profile, NAMELESS, 10, 0);
    /* FIRST would save 15%, and the two versions of SECOND 10% and 7.5%. */
    lf_observations run = LF_EMPTY(observations);
    run.rows = 4;
    run.site = (int32_t[]){0, 1, 2, 3};
    run.coverage_pct = (float[]){20, 10, 20, 10};
    run.time_s = run.max_time_s = run.coverage_pct;
    run.issues = (int32_t[]){0, 1, 2, 3};
    run.speedup_full_vec = (float[]){4, 4, 2, 8};
    run.vec_ratio_pct = run.vec_length_pct = (float[]){1, 2, 3, 4};
    lf_scaling point = LF_EMPTY(scaling);
    point.part = (int32_t[]){OUTSIDE};
    point.potential_pct = (double[]){35};

    lf_adviser *adviser = lf_adviser_create(&catalog);
    /* Beginning again forgets what was added. */
    for (int pass = 0; pass < 2; pass++) {
        lf_adviser_begin(adviser, &profile);
        for (int32_t repeat = 0; repeat < profile.run_count; repeat++)
            lf_adviser_add_run(adviser, &run, (int32_t[]){FIRST, SECOND, SECOND, NAMELESS});
        lf_adviser_add_point(adviser, &point, (lf_row_range){0, 1});
    }
    lf_advice first = lf_first_advice(adviser), other;
    assert_true(first.config == 7 && first.part == SECOND && first.lever == LF_LEVER_VECTORISE);
    assert_true(first.coverage_pct == 20 && first.loop_speedup == 2 && first.vec_ratio_pct == 3 &&
                first.issues == 2);
    assert_close(first.gain, 1 / 0.9, 1e-12);
    assert_close(first.all_versions_gain, 1 / 0.825, 1e-12);
    assert_true(lf_advise(adviser, FIRST, LF_LEVER_VECTORISE, &other) &&
                isnan(other.all_versions_gain));
    assert_true(lf_advise(adviser, OUTSIDE, LF_LEVER_SCALE, &other) && other.saving_pct == 35);
    assert_false(lf_advise(adviser, FIRST, LF_LEVER_BALANCE, &other));
    assert_false(lf_advise(adviser, NAMELESS, LF_LEVER_VECTORISE, &other));

    /* Coverage is of Profiled Time, so with as much time unprofiled a loop saves half as much. */
    profile.whole[LF_CLOCK_TOTAL].mean = 200;
    lf_adviser_begin(adviser, &profile);
    for (int32_t repeat = 0; repeat < profile.run_count; repeat++)
        lf_adviser_add_run(adviser, &run, (int32_t[]){FIRST, SECOND, SECOND, NAMELESS});
    assert_true(lf_advise(adviser, FIRST, LF_LEVER_VECTORISE, &other));
    assert_close(other.saving_pct, 7.5, 1e-9);
    lf_adviser_destroy(adviser);
    lf_table_free(&profile.stats.table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cause_holds_over_half_of_a_change),
        cmocka_unit_test(no_cause_has_the_opposite_sign_to_its_change),
        cmocka_unit_test(an_unlike_pair_is_the_worst_only_if_there_is_no_other),
        cmocka_unit_test(slower_parts_are_found_whatever_the_whole_did),
        cmocka_unit_test(the_worst_pair_is_a_slower_one_if_there_is_any),
        cmocka_unit_test(each_number_of_workers_has_one_best_layout),
        cmocka_unit_test(a_series_is_judged_at_its_end_and_at_a_deep_dip),
        cmocka_unit_test(a_loss_names_the_parts_that_lose_most),
        cmocka_unit_test(the_first_advice_is_the_largest_saving_on_a_listed_loop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
