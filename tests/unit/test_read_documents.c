/* Reports that stop anywhere, and what a parser must not carry from one to the next. */
#include "read/oneview/document.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    lf_parser parser;
    lf_places places;
    lf_content content;
    lf_export export;
    lf_error error;
} fixture;

static int set_up(void **state)
{
    fixture *f = *state = lf_zalloc(1, sizeof *f);
    lf_parser_start(&f->parser, &f->places);
    f->content.shown = "report";
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    lf_parser_free(&f->parser);
    lf_places_free(&f->places);
    lf_content_free(&f->content);
    free(f);
    return 0;
}

static lf_read_status read_start(fixture *f, const char *text, size_t size)
{
    f->content.bytes.size = 0;
    lf_buffer_add(&f->content.bytes, text, size);
    lf_pad(&f->content.bytes);
    lf_parser_reset(&f->parser);
    return lf_read_document(&f->parser, &f->content, &f->export, &f->error);
}

static const lf_place *first_place(fixture *f, const char *text)
{
    assert_int_equal(read_start(f, text, strlen(text)), LF_READ_OK);
    return &f->places.list.items[f->export.runs->observations.site[0]];
}

/* Cuts the last row after each of its bytes, as long as a cell is then missing. */
static void check_cuts(fixture *f, const char *text, char separator)
{
    assert_int_equal(read_start(f, text, strlen(text)), LF_READ_OK);
    for (const char *end = strrchr(text, '\n') + 2; end <= strrchr(text, separator); end++) {
        assert_int_equal(read_start(f, text, (size_t)(end - text)), LF_READ_REJECTED);
        assert_non_null(strstr(f->error.message, "cut off"));
    }
}

static void a_row_that_is_cut_off_is_rejected(void **state)
{
    check_cuts(*state,
               "Loop id\tSource Location\tSource Function\tLevel\tCoverage (%)\tTime (s)\tStride "
               "0\tStride 1\n"
               "12\texec - a.c:10-14 [...]\tsolve\tInnermost\t12.5\t1.25\tNA\t2",
               '\t');
    check_cuts(*state,
               "| Loop id | Source Location | Coverage (%) | Time (s) |\n|---|\n"
               "| 12 | exec - a.c:10-14 | 12.5 | 1.25 |",
               '|');
    check_cuts(
        *state,
        "Run a\t\t\t\nASM Loop ID\tTime (s)\tCov (%)\tGFLOP/s\n1\t1\t1\t1\n12\t1.25\t12.5\t3",
        '\t');
}

static void a_page_that_is_cut_off_is_rejected(void **state)
{
    static const char page[] =
        "<html><title>OV - exec - Loops</title><script></script><table><tr><th>Loop id<th>Source "
        "Location<th>Time (s)<tr><td>1<td>exec - a.c:1-2<td>1.25</table><script></script></html>";
    assert_int_equal(read_start(*state, page, strlen(page)), LF_READ_OK);
    for (size_t size = (size_t)(strstr(page, "<script>") - page); size < strlen(page); size++)
        assert_int_equal(read_start(*state, page, size), LF_READ_REJECTED);
}

#define CSV "loop_id;module;source_info;time_s\n1;exec;"

static void regions_are_sorted_with_the_main_file_first(void **state)
{
    const lf_place *place =
        first_place(*state, CSV "z.h:3-9,b.c:40-42,a.c:1-1,b.c:7-8,b.c:7-8,b.c:0-0;1\n");
    assert_string_equal(place->file, "b.c");
    assert_string_equal(place->regions, "7-8,40-42,a.c:1-1,z.h:3-9");
    assert_true(place->first_line == 7 && place->last_line == 42 && !place->partial);
    assert_string_equal(first_place(*state, CSV "a.c:1-1,z.h:3-90;1\n")->file, "z.h");
    assert_string_equal(first_place(*state, CSV "avxintrin.h:3-9000,a.h:5-9;1\n")->file, "a.h");
    assert_int_equal(first_place(*state, CSV "a.c:0-0;1\n")->last_line, 0);
}

static void a_report_leaves_nothing_to_the_next(void **state)
{
    fixture *f = *state;
    assert_non_null(first_place(f, "Loop id;Source Location;Time (s);GFLOPS\n1;;1,5;1.234\n"));
    assert_true(f->export.runs->observations.gflops[0] == 1234);
    assert_non_null(first_place(f, "Loop id;Source Location;Time (s)\n1;;1.234\n"));
    assert_true(f->export.runs->observations.time_s[0] == 1.234F);
    assert_null(f->export.runs->observations.gflops);
    /* The same bytes, under headers that give them other meanings. */
    assert_string_equal(
        first_place(f, "Loop id\tSource Location\tSource Function\tLevel\tTime\n1\t\tf\t\t1\n")
            ->symbol,
        "f");
    assert_string_equal(
        first_place(f, "Loop id\tSource Location\tModule\tLevel\tTime\n1\t\tf\t\t1\n")->symbol, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_that_is_cut_off_is_rejected),
        cmocka_unit_test(a_page_that_is_cut_off_is_rejected),
        cmocka_unit_test(regions_are_sorted_with_the_main_file_first),
        cmocka_unit_test(a_report_leaves_nothing_to_the_next),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
