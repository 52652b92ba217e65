#include "render/wording.h"

#include "base/buffer.h"
#include "base/order.h"

#include <stdio.h>

const char *lf_list(lf_arena *arena, const char *const *items, size_t count, size_t most)
{
    lf_buffer text = {0};
    size_t first = count > most ? most - 1 : count;
    for (size_t i = 0; i < first; i++)
        lf_buffer_format(&text, "%s%s", i ? ", " : "", items[i]);
    if (first < count)
        lf_buffer_format(&text, ", ... %s (%zu in all)", items[count - 1], count);
    const char *list = lf_arena_text(arena, lf_buffer_text(&text));
    lf_buffer_free(&text);
    return list;
}

const char *lf_counted(lf_arena *arena, size_t count, const char *noun)
{
    char digits[24], grouped[32], *next = grouped;
    int length = snprintf(digits, sizeof digits, "%zu", count);
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    *next = '\0';
    if (count != 1 && lf_ends_with(noun, "ry"))
        return lf_arena_format(arena, "%s %.*sies", grouped, (int)strlen(noun) - 1, noun);
    return lf_arena_format(arena, "%s %s%s", grouped, noun,
                           count == 1 || lf_ends_with(noun, "s") ? "" : "s");
}

typedef struct {
    const char *text, *line;
} ordered_line;

static int line_order(const void *left, const void *right)
{
    const ordered_line *a = left, *b = right;
    int order = lf_value_order(a->text, b->text);
    return order ? order : strcmp(a->line, b->line);
}

static int byte_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *lf_verdict_in_words(const char *verdict)
{
    static const char *const words[][2] = {
        {"only_base", "gone"}, {"only_test", "new"}, {"below_resolution", "too short"}};
    for (size_t i = 0; i < LF_COUNT(words); i++)
        if (lf_same(verdict, words[i][0]))
            return words[i][1];
    return verdict;
}

void lf_keep_distinct(lf_texts *lines)
{
    /* Drop the duplicates first, sorting by bytes, which is cheaper than the final order. */
    LF_SORT(*lines, byte_order);
    size_t kept = 0;
    for (size_t i = 0; i < lines->count; i++)
        if (*lines->items[i] && (!kept || !lf_same(lines->items[kept - 1], lines->items[i])))
            lines->items[kept++] = lines->items[i];
    lines->count = kept;
    lf_reading reading = lf_find_ordering("", lines->items, NULL, kept).reading;
    lf_arena arena = {0};
    ordered_line *ordered = lf_arena_alloc(&arena, kept, sizeof *ordered);
    for (size_t i = 0; i < kept; i++)
        ordered[i] =
            (ordered_line){lf_sort_text(&arena, reading, lines->items[i]), lines->items[i]};
    lf_sort(ordered, kept, sizeof *ordered, line_order);
    for (size_t i = 0; i < kept; i++)
        lines->items[i] = ordered[i].line;
    lf_arena_free(&arena);
}

void lf_unknown(lf_error *error, const char *what, const char *word, const char *const *choices,
                size_t count)
{
    enum { MOST_LISTED = 64, OBVIOUS = 4 };
    lf_arena arena = {0};
    double number;
    const char *guess = "";
    const char *nearest =
        count > OBVIOUS && !lf_to_number(word, &number) ? lf_nearest(word, choices, count) : NULL;
    if (nearest)
        guess = lf_arena_format(&arena, "; did you mean '%s'?", nearest);
    if (count)
        lf_error_set(error, LF_EXIT_USAGE, "there is no %s '%s'%s Choose from: %s", what, word,
                     *guess ? guess : ".", lf_list(&arena, choices, count, MOST_LISTED));
    else
        lf_error_set(error, LF_EXIT_USAGE, "there is no %s '%s', nor any other", what, word);
    lf_arena_free(&arena);
}

int lf_choice(lf_error *error, const char *what, const char *word, const char *const *choices,
              size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (lf_same(word, choices[i]))
            return (int)i;
    lf_unknown(error, what, word, choices, count);
    return -1;
}

lf_texts lf_split_commas(lf_arena *arena, const char *text)
{
    lf_texts parts = {0};
    for (;; text++) {
        size_t size = strcspn(text, ",");
        LF_PUSH(parts, lf_arena_span(arena, (lf_span){text, size}));
        text += size;
        if (!*text)
            return parts;
    }
}
