#include "base/order.h"

#include "unit.h"

enum { MOST_VALUES = 5 };

static void values_are_ordered_as_people_mean_them(void **state)
{
    (void)state;
    static const struct {
        const char *key, *values[MOST_VALUES]; /* in order */
        bool is_ambiguous;
    } cases[] = {{"gcc", {"1.9", "1.10", "1.11", "2.0"}, false},
                 {"release", {"1.9", "1.11", "2"}, false},
                 {"x", {"v1.9", "2.0-beta2", "2.0rc1", "v2.0", "2.0.1"}, false},
                 {"x", {"9.12.30", "10.11.12", "11.01.05"}, false},
                 {"x", {"0.125", "0.25", "0.5", "1", "1.5"}, false},
                 {"x", {"0.05", "0.10", "0.2"}, false},
                 {"x", {"-1.5", "1e-3", "0.12", "0.2"}, false},
                 {"x", {"3.9", "3.12"}, true},
                 {"x", {"1.15", "1.5"}, true},
                 {"x", {"0.10", "0.25", "0.5"}, true},
                 {"x", {"dt0.25", "dt0.5", "dt1"}, false},
                 {"x", {"1.12GHz", "1.5GHz", "2GHz"}, false},
                 {"x", {"900", "512K", "1.5M", "2M", "1G"}, false},
                 {"x", {"n64B", "n1000KiB", "n1MiB"}, false},
                 {"x", {"512k", "2m", "1g"}, false},
                 {"x", {"800MHz", "1.2GHz"}, false},
                 {"x", {"python3.9", "python3.12"}, false},
                 {"x", {"gcc-4.9", "gcc-4.10", "gcc-13"}, false},
                 {"x", {"v0.5", "v0.25"}, false},
                 {"x", {"31-01-2026", "01-02-2026", "latest"}, false},
                 {"x", {"job123456_31-01-2026", "job123456_01-02-2026"}, false},
                 {"x", {"12-2025", "01-2026"}, false},
                 {"x", {"Nov2025", "Jan2026"}, false},
                 {"x", {"Jan31", "Feb01"}, false},
                 {"x", {"1-2", "2-1", "16-1"}, false},
                 {"x", {"010226", "310126"}, false},
                 {"day", {"310126", "010226"}, false},
                 {"day", {"251231", "260101", "260114"}, false},
                 {"day", {"31-01", "01-02"}, false},
                 {"x", {"31-01-2026", "01-02-2026"}, false},
                 {"x", {"run_31.12.2025_23h", "run_1.1.2026_9h", "run_1.1.2026_10h"}, false},
                 {"x", {"12/31/2025", "01/02/2026", "02/01/2026"}, false},
                 {"x", {"02-01-2026", "01-02-2026"}, true},
                 {"x", {"30-01-26", "31-01-26", "01-02-26"}, false},
                 {"x", {"25-12-31", "26-01-01", "26-01-14"}, false},
                 {"x", {"31012026", "01022026"}, false},
                 {"x", {"20260131", "20260201"}, false},
                 {"x", {"2026-01-31_12-01-01", "2026-02-01_01-01-01"}, false},
                 {"x", {"31Jan2026", "1-feb-2026", "2 April 2026"}, false},
                 {"x", {"Jan 31, 2026", "Feb 1, 2026"}, false}};
    lf_arena arena = {0};
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        const char *const *values = cases[i].values;
        size_t count = 0;
        while (count < MOST_VALUES && values[count])
            count++;
        lf_ordering it = lf_find_ordering(cases[i].key, values, NULL, count);
        if ((it.rival != it.reading) != cases[i].is_ambiguous)
            fail_msg("%s is %s or %s", *values, lf_reading_name(it.reading),
                     lf_reading_name(it.rival));
        for (size_t at = 1; at < count; at++)
            if (lf_value_order(lf_sort_text(&arena, it.reading, values[at - 1]),
                               lf_sort_text(&arena, it.reading, values[at])) >= 0)
                fail_msg("as %s, %s is not before %s", lf_reading_name(it.reading), values[at - 1],
                         values[at]);
    }
    lf_arena_free(&arena);
}

static void the_dates_of_runs_settle_an_ambiguity(void **state)
{
    (void)state;
    const char *const dates[] = {"2026-01-02", "2026-02-01"};
    lf_ordering it = lf_find_ordering("x", (const char *[]){"01-02-2026", "02-01-2026"}, dates, 2);
    assert_true(it.reading == (lf_reading)LF_MONTH_FIRST && it.rival == it.reading);
    assert_int_equal(lf_find_ordering("x", (const char *[]){"1.5", "1.11"}, dates, 2).reading,
                     LF_AS_VERSIONS);
    assert_int_equal(lf_find_ordering("x", (const char *[]){"0.5", "0.25"}, dates, 2).reading,
                     LF_AS_WRITTEN);
}

static void hashes_and_words_have_no_order(void **state)
{
    (void)state;
    assert_int_equal(lf_find_ordering("x", (const char *[]){"1234567", "12e45f7"}, NULL, 2).reading,
                     LF_AS_HASHES);
    assert_int_equal(lf_find_ordering("x", (const char *[]){"main", "fix-12"}, NULL, 2).reading,
                     LF_AS_WORDS);
    assert_int_equal(lf_find_ordering("x", (const char *[]){"r9", "r10"}, NULL, 2).reading,
                     LF_AS_WRITTEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(values_are_ordered_as_people_mean_them),
                                       cmocka_unit_test(the_dates_of_runs_settle_an_ambiguity),
                                       cmocka_unit_test(hashes_and_words_have_no_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
