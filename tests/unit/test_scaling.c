#include "analyze/scaling.h"

#include "made_up.h"

enum { POINTS = 4 };

typedef struct {
    int32_t configs[POINTS], workers[POINTS];
    lf_group series;
    lf_profile profiles[POINTS];
    lf_scaling rows;
} sweep;

/* On 2, 4, 8 and 16 workers. FIRST is a tenth serial, SECOND is superlinear, and THIRD appears
 * after the base. */
static void make_sweep(sweep *it, bool weak)
{
    it->series = (lf_group){.key = "threads",
                            .configs = it->configs,
                            .workers = it->workers,
                            .count = POINTS,
                            .weak = weak};
    for (int32_t point = 0; point < POINTS; point++) {
        double workers = it->workers[point] = 2 << point;
        it->configs[point] = point;
        it->profiles[point] = made_up_profile(point, 1, 100, NAN);
        add_loop(&it->profiles[point], FIRST, 8 + 72 / workers, NAN);
        add_loop(&it->profiles[point], SECOND, 64 / (workers * workers), NAN);
        if (point)
            add_loop(&it->profiles[point], THIRD, 3, NAN);
    }
    it->rows = LF_EMPTY(scaling);
    lf_scale(&it->series, 0, it->profiles, &it->rows);
}

static void free_sweep(sweep *it)
{
    for (size_t point = 0; point < POINTS; point++)
        lf_table_free(&it->profiles[point].stats.table);
    lf_table_free(&it->rows.table);
}

static void efficiency_is_against_the_workers_of_the_base(void **state)
{
    (void)state;
    sweep it;
    make_sweep(&it, false);
    size_t first = it.rows.rows - 3, second = first + 1, third = first + 2;
    assert_close(it.rows.speedup[first], 44 / 12.5, 1e-12);
    assert_close(it.rows.efficiency[first], 0.44, 1e-12);
    assert_close(it.rows.potential_pct[first], 7, 1e-12);
    assert_close(lf_time_lost(&it.rows, first), 12.5 - 44.0 / 8, 1e-12);

    assert_true(it.rows.efficiency[second] == 8 && it.rows.potential_pct[second] == 0);
    assert_true(lf_time_lost(&it.rows, second) == 0);

    assert_true(it.rows.status[third] == LF_SCALING_NO_BASELINE && isnan(it.rows.speedup[third]));
    assert_true(it.rows.potential_pct[third] == 3 && lf_time_lost(&it.rows, third) == 3);
    free_sweep(&it);
}

static void weak_efficiency_is_the_speedup_and_has_no_fit(void **state)
{
    (void)state;
    sweep it;
    make_sweep(&it, true);
    assert_memory_equal(it.rows.efficiency, it.rows.speedup, it.rows.rows * sizeof(double));
    lf_fits fits = LF_EMPTY(fits);
    assert_string_equal(lf_fit(&(lf_catalog){0}, &it.series, 0, it.profiles, &fits), "");
    assert_int_equal(fits.rows, 0);
    lf_table_free(&fits.table);
    free_sweep(&it);
}

static void the_fit_recovers_the_serial_fraction_within_its_bounds(void **state)
{
    (void)state;
    sweep it;
    make_sweep(&it, false);
    const lf_catalog unlabelled = {.config_runs = it.configs, .config_start = it.configs};
    lf_fits fits = LF_EMPTY(fits);
    assert_string_equal(lf_fit(&unlabelled, &it.series, 0, it.profiles, &fits), "threads");
    assert_int_equal(fits.rows, 3);
    assert_close(fits.serial_fraction[0], 1, 1e-9);
    assert_close(fits.serial_fraction[1], 0.1, 1e-9);
    assert_true(fits.error[1] < 1e-6);
    assert_true(fits.serial_fraction[2] == 0 && fits.error[2] > 0.15);

    it.series.count = POINTS - 1;
    assert_string_equal(lf_fit(&unlabelled, &it.series, 0, it.profiles, &fits), "");
    lf_table_free(&fits.table);
    free_sweep(&it);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(efficiency_is_against_the_workers_of_the_base),
        cmocka_unit_test(weak_efficiency_is_the_speedup_and_has_no_fit),
        cmocka_unit_test(the_fit_recovers_the_serial_fraction_within_its_bounds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
