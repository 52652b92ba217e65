#include "render/cells.h"
#include "render/print.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { NAME, FUNCTION, TIME, VERDICT, FIELD_COUNT };
static const lf_field fields[FIELD_COUNT] = {
    [NAME] = {.name = "loop"},
    [FUNCTION] = {.name = "function", .style = LF_STYLE_FUNCTION, .spare = 1},
    [TIME] = {.name = "time_s", .heading = "time (s)", .style = LF_STYLE_HUNDREDTHS},
    [VERDICT] = {.heading = "verdict", .style = LF_STYLE_VERDICT}};

static lf_result begin(lf_view view)
{
    lf_result result = {.view = view};
    lf_result_add_fields(&result, fields, FIELD_COUNT);
    lf_section_begin(&result, (const int[]){NAME, FUNCTION, TIME, VERDICT, LF_NO_FIELD}, "%s", "");
    return result;
}

static lf_cell *add(lf_result *result, const char *name, double time_s)
{
    lf_cell *row = lf_section_add_row(result);
    row[NAME].text = name;
    row[TIME].number = time_s;
    return row;
}

enum { TABLE = LF_FLAT_EXTRAP + 1, MARKDOWN };

/* Frees the result. */
static void expect(lf_result *result, int format, lf_screen screen, const char *expected)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    if (format == TABLE) {
        lf_print_table(stream, result, screen);
    } else if (format == MARKDOWN) {
        lf_print_markdown(stream, result);
    } else {
        lf_flat flat = {.stream = stream, .format = (lf_flat_format)format};
        lf_flat_print(&flat, result);
        lf_flat_finish(&flat);
    }
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(text, expected);
    free(text);
    lf_result_free(result);
}

static void numbers_have_the_fewest_digits(void **state)
{
    static const struct {
        double number;
        bool single;
        const char *text;
    } cases[] = {{0, false, "0"},
                 {-0.0, false, "0"},
                 {13.81, false, "13.81"},
                 {-0.005, false, "-0.005"},
                 {96, false, "96"},
                 {0.1 + 0.2, false, "0.30000000000000004"},
                 {1.0 / 3, false, "0.3333333333333333"},
                 {1e-12, false, "1e-12"},
                 {1e22, false, "1e+22"},
                 {(double)0.123F, true, "0.123"},
                 {(double)(1.0F / 3), true, "0.33333334"}};
    (void)state;
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        lf_buffer out = {0};
        lf_add_exact(&out, cases[i].number, cases[i].single);
        assert_string_equal(lf_buffer_text(&out), cases[i].text);
        lf_buffer_free(&out);
    }
}

static int significant_digits(const char *text)
{
    int digits = 0, zeros = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        zeros += *text == '0';
        if (*text > '0') {
            digits += zeros + 1;
            zeros = 0;
        }
    }
    return digits;
}

static double read_as(const char *text, bool single)
{
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

static void any_number_reads_back_and_would_not_with_a_digit_less(void **state)
{
    uint64_t random = 1;
    lf_buffer out = {0};
    (void)state;
    for (int i = 0; i < 200000; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        double number = (double)(random >> (11 + i % 50)) / pow(10, i % 23);
        if (i < 240)
            number = ldexp(1, i % 80 - 20);
        bool single = i % 3 == 0 && number < 1e6;
        number = single ? (float)number : number;
        out.size = 0;
        lf_add_exact(&out, number, single);
        assert_true(read_as(lf_buffer_text(&out), single) == number);
        int digits = significant_digits(lf_buffer_text(&out));
        out.size = 0;
        lf_buffer_format(&out, "%.*g", digits - 1, number);
        assert_true(digits < 2 || read_as(lf_buffer_text(&out), single) != number);
    }
    lf_buffer_free(&out);
}

static void columns_align_by_display_width(void **state)
{
    lf_result result = begin((lf_view){0});
    (void)state;
    add(&result, "計算.c:1", 1);
    add(&result, "e\xcc\x81.c:2", NAN);
    expect(&result, TABLE, (lf_screen){0},
           "loop      time (s)\n"
           "計算.c:1      1.00\n"
           "e\xcc\x81.c:2            -\n");
}

static void a_narrow_screen_loses_spare_columns_then_the_middle_of_names(void **state)
{
    static const char function[] = "void qmc::Table<double, 3u>::evaluate(qmc::Set const&, int)";
    (void)state;
    lf_result result = begin((lf_view){0});
    add(&result, "a.c:1", 2)[FUNCTION].text = function;
    expect(&result, TABLE, (lf_screen){.width = 80},
           "loop   function         time (s)\n"
           "a.c:1  Table::evaluate      2.00\n");
    result = begin((lf_view){0});
    add(&result, "a_very_long_file_name.cpp:1234", 2)[FUNCTION].text = function;
    expect(&result, TABLE, (lf_screen){.width = 25},
           "loop             time (s)\n"
           "a_ve...cpp:1234      2.00\n");
}

static void eliding_never_splits_a_character_or_passes_the_width(void **state)
{
    lf_arena arena = {0};
    (void)state;
    for (size_t width = 3; width < 30; width++) {
        lf_span cut = lf_span_of(lf_elide(&arena, "計算é計算計算計算x計算.c:12", width));
        assert_true(lf_is_utf8(cut));
        assert_true(lf_display_width(cut) <= width);
    }
    lf_arena_free(&arena);
}

static void only_a_verdict_is_coloured(void **state)
{
    lf_result result = begin((lf_view){0});
    (void)state;
    add(&result, "slower", NAN)[VERDICT].text = "slower";
    expect(&result, TABLE, (lf_screen){.colour = true},
           "\033[2mloop\033[0m    \033[2mverdict\033[0m\n"
           "slower  \033[31mslower\033[0m\n");
}

static void text_stays_text_in_every_format(void **state)
{
    static const char *const expected[] = {
        [LF_FLAT_CSV] = "loop,function,time_s\n\"'=SUM(A1,\"\"x\"\")\",,1.5\n-1,,\n"
                        "a|b\\x09\\x1b[2J_\\xc2\\x9b,,\n",
        [LF_FLAT_TSV] = "loop\tfunction\ttime_s\n'=SUM(A1,\"x\")\t\t1.5\n-1\t\t\n"
                        "a|b\\x09\\x1b[2J_\\xc2\\x9b\t\t\n",
        [LF_FLAT_JSON] =
            "[\n{\"loop\":\"=SUM(A1,\\\"x\\\")\",\"function\":\"\",\"time_s\":1.5},\n"
            "{\"loop\":\"-1\",\"function\":\"\",\"time_s\":null},\n"
            "{\"loop\":\"a|b\\u0009\\u001b[2J_\\u009b\",\"function\":\"\",\"time_s\":null}\n]\n",
        [TABLE] = "loop                     time (s)\n=SUM(A1,\"x\")                 1.50\n"
                  "-1                              -\na|b\\x09\\x1b[2J_\\xc2\\x9b         -\n",
        [MARKDOWN] = "| loop | time (s) |\n|---|--:|\n| =SUM(A1,\"x\") | 1.50 |\n| -1 |  |\n"
                     "| a\\|b\\\\x09\\\\x1b\\[2J\\_\\\\xc2\\\\x9b |  |\n"};
    (void)state;
    for (int format = 0; format <= MARKDOWN; format++) {
        if (!expected[format])
            continue;
        lf_result result = begin((lf_view){0});
        add(&result, "=SUM(A1,\"x\")", 1.5);
        add(&result, "-1", NAN);
        add(&result, "a|b\t\033[2J_\xc2\x9b", INFINITY);
        expect(&result, format, (lf_screen){0}, expected[format]);
    }
}

static void no_rows_are_still_a_document(void **state)
{
    (void)state;
    lf_result result = begin((lf_view){0});
    expect(&result, LF_FLAT_JSON, (lf_screen){0}, "[]\n");
    result = begin((lf_view){0});
    expect(&result, LF_FLAT_CSV, (lf_screen){0}, "loop,function,time_s\n");
}

static void the_leading_row_stays_on_top_and_missing_values_go_last(void **state)
{
    static const struct {
        lf_view view;
        const char *expected;
    } cases[] = {
        {{0}, "loop,function,time_s\nwhole,,0\nb,,3\na9,,1\na10,,\n"},
        {{.sort = "+time"}, "loop,function,time_s\nwhole,,0\na9,,1\nb,,3\na10,,\n"},
        {{.sort = "loop", .top = 3}, "loop,function,time_s\nwhole,,0\na9,,1\na10,,\n"},
        {{.for_people = true, .top = LF_TOP_DEFAULT}, "loop,function,time_s\nwhole,,0\nb,,3\n"}};
    (void)state;
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        lf_result result = begin(cases[i].view);
        add(&result, "whole", 0);
        lf_section_lead(&result);
        add(&result, "a10", NAN);
        add(&result, "a9", 1);
        add(&result, "b", 3);
        lf_section_end(&result, TIME, 2);
        expect(&result, LF_FLAT_CSV, (lf_screen){0}, cases[i].expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_have_the_fewest_digits),
        cmocka_unit_test(any_number_reads_back_and_would_not_with_a_digit_less),
        cmocka_unit_test(columns_align_by_display_width),
        cmocka_unit_test(a_narrow_screen_loses_spare_columns_then_the_middle_of_names),
        cmocka_unit_test(eliding_never_splits_a_character_or_passes_the_width),
        cmocka_unit_test(only_a_verdict_is_coloured),
        cmocka_unit_test(text_stays_text_in_every_format),
        cmocka_unit_test(no_rows_are_still_a_document),
        cmocka_unit_test(the_leading_row_stays_on_top_and_missing_values_go_last)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
