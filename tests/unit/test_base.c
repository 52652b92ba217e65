#include "base/file.h"
#include "base/intern.h"
#include "base/marks.h"
#include "base/unique.h"
#include "job/pattern.h"
#include "model/catalog.h"
#include "parallel/partition.h"

#include "unit.h"

static void values_sort_as_numbers_then_naturally(void **state)
{
    (void)state;
    const char *sorted[] = {"-3",  "0.25", "0.5",   "2",      "10",
                            "1e3", "inf",  "run_9", "run_10", "v02b"};
    for (size_t i = 0; i < LF_COUNT(sorted); i++)
        for (size_t j = 0; j < LF_COUNT(sorted); j++)
            assert_int_equal(LF_ORDER(lf_value_order(sorted[i], sorted[j]), 0), LF_ORDER(i, j));
    assert_int_not_equal(lf_value_order("07", "7"), 0);
}

static void escaping_leaves_only_printable_utf8(void **state)
{
    (void)state;
    char out[128];
    lf_escape(lf_span_of("\xc3\xa9\x1b[m\xc2\x9b\xff\xed\xa0\x80"), out);
    assert_string_equal(out, "\xc3\xa9\\x1b[m\\xc2\\x9b\\xff\\xed\\xa0\\x80");
}

static void paths_normalize_and_relate(void **state)
{
    (void)state;
    lf_arena arena = {0};
    assert_string_equal(lf_path_normalize(&arena, "/a//b/./../c/"), "/a/c");
    assert_string_equal(lf_path_normalize(&arena, "/../.."), "/");
    const char *cases[][3] = {{"/a/b", "/a/b/c", "c"},      {"/a/b", "/a/bc", "../bc"},
                              {"/a/b", "/a", ".."},         {"/a/b", "/a/b", "."},
                              {"/", "/a/b", "a/b"},         {"/a/b", "/", "../.."},
                              {"/a/bc", "/a/b/c", "../b/c"}};
    for (size_t i = 0; i < LF_COUNT(cases); i++)
        assert_string_equal(lf_path_relative(&arena, cases[i][0], cases[i][1]), cases[i][2]);
    lf_arena_free(&arena);
}

static void exports_are_named_by_what_the_user_named(void **state)
{
    (void)state;
    const char *cases[][2] = {{"x/night.3.tsv.gz", "night.3"},
                              {"/x/gcc/RESULTS/a.out_one_html/loops_index.html", "gcc"},
                              {"loops.html", "loops"},
                              {"a.txt#0123456789ab", "a"},
                              {"../a_one_html", "a_one_html"}};
    for (size_t i = 0; i < LF_COUNT(cases); i++)
        assert_true(lf_span_is(lf_export_name(cases[i][0]), cases[i][1]));
}

static void components_capture_as_little_as_they_can(void **state)
{
    (void)state;
    lf_arena arena = {0};
    lf_pairs captures = {0};
    assert_true(lf_component_matches("{cc}-{flags}.*.tsv", "gcc-O2-g.1.tsv", &arena, &captures));
    assert_string_equal(lf_pairs_get(captures, "cc"), "gcc");
    assert_string_equal(lf_pairs_get(captures, "flags"), "O2-g");
    assert_true(lf_component_matches("{cc}", "gcc", &arena, &captures));
    assert_false(lf_component_matches("{cc}", "icx", &arena, &captures));
    assert_false(lf_component_matches("t{n}", "t", &arena, &captures));
    assert_false(lf_component_matches("*.tsv", "._a.tsv", &arena, &captures));
    assert_false(lf_component_matches("*.tsv", "a.tsv~", &arena, &captures));
    lf_arena_free(&arena);
}

static void interned_keys_keep_their_numbers(void **state)
{
    (void)state;
    lf_interner interner = {0};
    for (int round = 0; round < 2; round++)
        for (int32_t i = 0; i < 10000; i++)
            assert_int_equal(lf_intern(&interner, LF_TUPLE(i, -i)), i);
    assert_int_equal(lf_intern_find(&interner, LF_TUPLE(1, 1)), -1);
    lf_interner_free(&interner);
}

static void marks_come_out_sorted_and_once(void **state)
{
    (void)state;
    lf_marks marks = lf_marks_create(1000);
    int32_t given[] = {999, 64, 0, 63, 64}, taken[4];
    for (size_t i = 0; i < LF_COUNT(given); i++)
        lf_mark(&marks, given[i]);
    assert_int_equal(lf_marks_drain(&marks, taken), 4);
    assert_memory_equal(taken, ((int32_t[]){0, 63, 64, 999}), sizeof taken);
    assert_int_equal(lf_marks_drain(&marks, taken), 0);
    free(marks.words);
}

static const char *name_from(const void *context, lf_arena *arena, size_t item, int detail)
{
    (void)arena;
    return ((const char *const *)context)[2 * item + (size_t)detail];
}

static void only_clashing_names_grow(void **state)
{
    (void)state;
    const char *const choices[] = {"a", "a/x", "a", "a/y", "a", "a/y", "a", "a/z", "b", "b/x"};
    const char *scopes[] = {"1", "1", "1", "2", "1"}, *names[5];
    const char *expected[] = {"a/x", "a/y#1", "a/y#2", "a", "b"};
    lf_arena arena = {0};
    lf_unique_names(name_from, choices, 1, scopes, 5, &arena, names);
    for (size_t i = 0; i < 5; i++)
        assert_string_equal(names[i], expected[i]);
    lf_arena_free(&arena);
}

static uint64_t heaviest(const uint64_t *weights, const size_t *starts, size_t parts)
{
    uint64_t most = 0;
    for (size_t part = 0; part < parts; part++) {
        uint64_t sum = 0;
        for (size_t i = starts[part]; i < starts[part + 1]; i++)
            sum += weights[i];
        most = LF_MAX(most, sum);
    }
    return most;
}

static void no_partition_is_better_balanced(void **state)
{
    (void)state;
    uint64_t random = 1, weights[12] = {0};
    for (int trial = 0; trial < 200; trial++) {
        size_t count = draw(&random, LF_COUNT(weights) + 1);
        for (size_t i = 0; i < count; i++)
            weights[i] = draw(&random, 4) ? draw(&random, 10) : (uint64_t)draw(&random, 9) << 32;
        size_t *starts = lf_split_by_weight(weights, count, 3);
        assert_true(starts[0] == 0 && starts[3] == count);
        for (size_t a = 0; a <= count; a++)
            for (size_t b = a; b <= count; b++)
                assert_true(heaviest(weights, starts, 3) <=
                            heaviest(weights, (size_t[]){0, a, b, count}, 3));
        free(starts);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(values_sort_as_numbers_then_naturally),
                                       cmocka_unit_test(escaping_leaves_only_printable_utf8),
                                       cmocka_unit_test(paths_normalize_and_relate),
                                       cmocka_unit_test(exports_are_named_by_what_the_user_named),
                                       cmocka_unit_test(components_capture_as_little_as_they_can),
                                       cmocka_unit_test(interned_keys_keep_their_numbers),
                                       cmocka_unit_test(marks_come_out_sorted_and_once),
                                       cmocka_unit_test(only_clashing_names_grow),
                                       cmocka_unit_test(no_partition_is_better_balanced)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
