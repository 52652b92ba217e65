/* Each fast path of the readers against the plain one. */
#include "read/text/decode.h"
#include "read/text/rows.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#include <cmocka.h>

static uint32_t start[1 + LF_SPLIT_ROOM];

static size_t below(size_t bound)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33) % bound;
}

static void fill(lf_buffer *text, size_t size, const char *alphabet)
{
    text->size = 0;
    for (size_t i = 0; i < size; i++)
        lf_buffer_add(text, alphabet + below(strlen(alphabet)), 1);
    lf_pad(text);
}

static void splitters_agree(void **state)
{
    (void)state;
    static const char *const alphabets[] = {"\t", "a\t", "abcdefgh\xc3\x89\t\t;",
                                            "aaaaaaaaaaa\t\n"};
    lf_buffer line = {0};
    for (int round = 0; round < 20000; round++) {
        fill(&line, below(300), alphabets[below(LF_COUNT(alphabets))]);
        for (lf_splitter *const *split = lf_splitters(); *split; split++) {
            size_t count = (*split)(line.data, '\t', start + 1);
            for (size_t i = 0; i < count; i++) {
                assert_int_equal(start[i + 1],
                                 start[i] + strcspn(line.data + start[i], "\t\n") + 1);
                assert_int_equal(line.data[start[i + 1] - 1], i + 1 < count ? '\t' : '\n');
            }
        }
    }
    lf_buffer_free(&line);
}

static void splitters_give_up_above_the_limit(void **state)
{
    (void)state;
    lf_buffer line = {0};
    for (size_t tabs = LF_MAX_CELLS - 1; tabs < LF_MAX_CELLS + 200; tabs += 7) {
        fill(&line, tabs, "\t");
        for (lf_splitter *const *split = lf_splitters(); *split; split++)
            assert_true(((*split)(line.data, '\t', start + 1) > LF_MAX_CELLS) ==
                        (tabs >= LF_MAX_CELLS));
    }
    lf_buffer_free(&line);
}

/* Returns how many cells the fast paths took. */
static size_t check_conversions(const lf_buffer *line)
{
    static float values[LF_MAX_CELLS];
    size_t count = lf_splitters()[0](line->data, '\t', start + 1), taken = SIZE_MAX;
    for (lf_converter *const *convert = lf_converters(); *convert; convert++) {
        (*convert)(line->data, start, count, values);
        size_t accepted = 0;
        for (size_t i = 0; i < count; i++) {
            lf_span cell = {line->data + start[i], start[i + 1] - start[i] - 1};
            if (values[i] < 0)
                continue;
            accepted++;
            char *end;
            if (isnan(values[i]))
                assert_true(lf_span_is(cell, "NA"));
            else
                assert_true(values[i] == strtof(cell.data, &end) && end == cell.data + cell.size);
        }
        assert_true(taken == SIZE_MAX || taken == accepted);
        taken = accepted;
    }
    return taken;
}

static void every_printed_number_converts_exactly(void **state)
{
    (void)state;
    lf_buffer line = {0};
    for (int whole = 0; whole < 100000; whole += whole < 2000 ? 1 : 37) {
        line.size = 0;
        for (int hundredths = 0; hundredths < 100; hundredths++)
            lf_buffer_format(&line, "%d.%02d\t", whole, hundredths);
        lf_buffer_format(&line, "NA\t%d\t%d.5", whole, whole);
        lf_pad(&line);
        assert_int_equal(check_conversions(&line), 103);
    }
    lf_buffer_free(&line);
}

static void converters_decline_or_agree(void **state)
{
    (void)state;
    static const char *const alphabets[] = {"0123456789.\t\t", "0NA\t",
                                            "019.-,e /:\xb0\xae\x1e\t\t\t"};
    lf_buffer line = {0};
    size_t taken = 0;
    for (int round = 0; round < 50000; round++) {
        fill(&line, below(120), alphabets[below(LF_COUNT(alphabets))]);
        taken += check_conversions(&line);
        lf_span cell = {line.data, LF_MIN(line.size, below(11))};
        int32_t fast, plain;
        bool is_short =
            cell.size >= 1 && cell.size <= 8 && strspn(cell.data, "0123456789") >= cell.size;
        assert_int_equal(lf_short_whole(cell, &fast), is_short);
        assert_true(!is_short || (lf_read_whole(cell, &plain) == LF_NUMBER && fast == plain));
    }
    assert_true(taken > 100000);
    lf_buffer_free(&line);
}

static void long_decimals_are_exact(void **state)
{
    (void)state;
    lf_buffer cell = {0};
    for (int round = 0; round < 200000; round++) {
        bool is_printed = round % 2;
        cell.size = 0;
        if (is_printed)
            lf_buffer_format(&cell, "%.14g",
                             (double)(1 + below(1 << 30)) / (double)(1 + below(1U << below(31))) /
                                 3);
        else
            fill(&cell, below(24), below(2) ? "0123456789012345678901234567.e-" : "000000019.e-+ ");
        char *end;
        double fast, plain = strtod(lf_buffer_text(&cell), &end);
        if (lf_long_decimal(lf_buffer_span(&cell), &fast))
            assert_true(fast == plain && !*end);
        else
            assert_true(!is_printed || plain < 1e-8);
    }
    lf_buffer_free(&cell);
}

static void quotes_change_no_cell(void **state)
{
    (void)state;
    lf_buffer text = {0}, cells[40] = {0};
    lf_rows rows = {0};
    for (int round = 0; round < 20000; round++) {
        size_t count = 1 + below(LF_COUNT(cells));
        text.size = 0;
        for (size_t i = 0; i < count; i++) {
            bool is_quoted = !below(5);
            fill(&cells[i], below(12), is_quoted ? "ab;1" : "ab.1");
            lf_buffer_format(&text, is_quoted ? "%s\"%s\"" : "%s%s", below(4) ? "" : " ",
                             lf_buffer_text(&cells[i]));
            lf_buffer_add_text(&text, i + 1 < count ? ";" : below(2) ? "\n" : "\r\n");
        }
        lf_buffer_add_text(&text, "\"last\"");
        lf_pad(&text);
        lf_error error;
        lf_rows_open(&rows, lf_buffer_span(&text), ';', "table", &error);
        assert_true(lf_rows_next(&rows));
        assert_int_equal(rows.count, count);
        for (size_t i = 0; i < count; i++)
            assert_true(lf_span_is(lf_rows_cell(&rows, i), cells[i].data));
        assert_true(lf_rows_next(&rows) && lf_span_is(lf_rows_cell(&rows, 0), "last"));
    }
    for (size_t i = 0; i < LF_COUNT(cells); i++)
        lf_buffer_free(&cells[i]);
    lf_rows_free(&rows);
    lf_buffer_free(&text);
}

/* A comment at its end keeps a cell off the fast path. */
static void a_plain_cell_reads_as_any_other(void **state)
{
    (void)state;
    lf_buffer page = {0}, value = {0};
    lf_rows rows = {0};
    for (int round = 0; round < 20000; round++) {
        static const char *const endings[] = {"", "", "...", "[...]", "... ", "&lt;"};
        const char *ending = endings[below(LF_COUNT(endings))];
        fill(&value, below(20), "12.a ]");
        page.size = 0;
        for (int copy = 0; copy < 2; copy++)
            lf_buffer_format(&page, "<td title=\"whole\">%s%s%s</td>", lf_buffer_text(&value),
                             ending, copy ? "<!-- -->" : "");
        lf_pad(&page);
        lf_error error;
        lf_rows_open(&rows, lf_buffer_span(&page), LF_HTML, "page", &error);
        assert_true(lf_rows_next(&rows) && rows.count == 2);
        assert_string_equal(rows.bytes, rows.bytes + rows.start[1]);
    }
    lf_rows_free(&rows);
    lf_buffer_free(&page);
    lf_buffer_free(&value);
}

static void a_word_is_found_where_it_first_stands(void **state)
{
    (void)state;
    static const char *const words[] = {"a", "ab", "aBa", " -", "-->"};
    lf_buffer text = {0};
    for (int round = 0; round < 50000; round++) {
        fill(&text, below(50), "aAbB ->\r\xc1xx");
        const char *word = words[below(LF_COUNT(words))];
        size_t end = strlen(word);
        while (end <= text.size &&
               strncasecmp(text.data + end - strlen(word), word, strlen(word)) != 0)
            end++;
        lf_span rest = lf_buffer_span(&text);
        assert_int_equal(lf_take_through(&rest, word), end <= text.size);
        assert_ptr_equal(rest.data, text.data + (end <= text.size ? end : 0));
    }
    lf_buffer_free(&text);
}

static void only_utf8_is_left_as_it_is(void **state)
{
    (void)state;
    static const char *const pieces[] = {"\xc3\xa9", "\xe2\x96\xb6", "\xe9", "\xe2\x96"};
    lf_decoder decoder = {0};
    lf_buffer bytes = {0};
    for (size_t offset = 0; offset < 200; offset++) {
        for (size_t i = 0; i < LF_COUNT(pieces); i++) {
            fill(&bytes, offset, "x");
            lf_buffer_format(&bytes, "%s%*s", pieces[i], (int)below(100), "");
            lf_pad(&bytes);
            lf_span text;
            lf_error error;
            assert_true(lf_decode(&decoder, lf_buffer_span(&bytes), false, &text, &error));
            assert_true(lf_is_utf8(text));
            assert_int_equal(text.data == bytes.data, lf_is_utf8(lf_buffer_span(&bytes)));
        }
    }
    lf_buffer_free(&bytes);
    lf_decoder_free(&decoder);
}

static void a_tag_ends_outside_its_quotes(void **state)
{
    (void)state;
    lf_buffer page = {0}, value = {0};
    lf_rows rows = {0};
    for (int round = 0; round < 20000; round++) {
        page.size = 0;
        lf_buffer_add_text(&page, "<tr><td");
        for (size_t count = below(4); count; count--) {
            bool is_single = !below(4);
            fill(&value, below(20), is_single ? "aaaaaa> <\"=" : "aaaaaaaaaaaa> <'=");
            lf_buffer_format(&page, is_single ? " x='%s'" : " x = \"%s\"", lf_buffer_text(&value));
        }
        lf_buffer_add_text(&page, ">a \"b\" > c</td></tr>");
        lf_pad(&page);
        lf_error error;
        lf_rows_open(&rows, lf_buffer_span(&page), LF_HTML, "page", &error);
        assert_true(lf_rows_next(&rows) && lf_span_is(lf_rows_cell(&rows, 0), "a \"b\" > c"));
    }
    lf_rows_free(&rows);
    lf_buffer_free(&page);
    lf_buffer_free(&value);
}

static void tag_enders_agree(void **state)
{
    (void)state;
    lf_buffer tag = {0}, value = {0};
    for (int round = 0; round < 50000; round++) {
        tag.size = 0;
        for (size_t count = below(6); count; count--) {
            bool is_single = !below(9);
            fill(&value, below(70),
                 is_single  ? "aaaaaa> \""
                 : below(4) ? "aaaaaaaa '"
                            : "aaaaaaaa>'");
            lf_buffer_format(&tag, is_single ? " x='%s'" : " x=\"%s\"", lf_buffer_text(&value));
        }
        bool spans = below(2), is_cut = !below(9);
        lf_buffer_add_text(&tag, !spans ? "" : below(2) ? " colspan=2" : " COLSPAN=2");
        size_t end = tag.size;
        lf_buffer_add_text(&tag, "> 'else\" >");
        lf_pad(&tag);
        lf_span text = {tag.data, is_cut ? end : tag.size};
        for (lf_tag_ender *const *end_tag = lf_tag_enders(); *end_tag; end_tag++) {
            bool may_span = false;
            assert_int_equal((*end_tag)(text, &may_span), end);
            assert_true(may_span || !spans);
        }
    }
    lf_buffer_free(&tag);
    lf_buffer_free(&value);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splitters_agree),
        cmocka_unit_test(splitters_give_up_above_the_limit),
        cmocka_unit_test(every_printed_number_converts_exactly),
        cmocka_unit_test(converters_decline_or_agree),
        cmocka_unit_test(long_decimals_are_exact),
        cmocka_unit_test(quotes_change_no_cell),
        cmocka_unit_test(a_plain_cell_reads_as_any_other),
        cmocka_unit_test(a_word_is_found_where_it_first_stands),
        cmocka_unit_test(only_utf8_is_left_as_it_is),
        cmocka_unit_test(a_tag_ends_outside_its_quotes),
        cmocka_unit_test(tag_enders_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
