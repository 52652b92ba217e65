#include "study/tokens.h"

#include "base/words.h"
#include "model/catalog.h"
#include "study/vocabulary.h"

#define DIGITS "0123456789"

static bool is_in_word(char c)
{
    return lf_is_letter(c) || (unsigned char)c >= 0x80;
}

static size_t run_of(lf_span text, const char *set)
{
    size_t size = 0;
    while (size < text.size && strchr(set, text.data[size]))
        size++;
    return size;
}

static bool ends_at(lf_span text, size_t size)
{
    return size == text.size || !(is_in_word(text.data[size]) || lf_is_digit(text.data[size]));
}

/* Takes `count` numbers of one or two digits, each after one of the marks. */
static bool take_fields(lf_span *text, const char *marks, int count)
{
    lf_span rest = *text;
    for (int i = 0; i < count; i++) {
        size_t digits = run_of(rest, marks) == 1 ? run_of(lf_from(rest, 1), DIGITS) : 0;
        if (!digits || digits > 2)
            return false;
        rest = lf_from(rest, 1 + digits);
    }
    *text = rest;
    return true;
}

/* Takes the month and year that follow a day: the -05-2024 of 06-05-2024. */
static bool take_month_and_year(lf_span *text)
{
    lf_span rest = *text;
    if (!take_fields(&rest, "-_.", 1) || !rest.size || *rest.data != *text->data ||
        run_of(lf_from(rest, 1), DIGITS) != 4 || !lf_has_prefix(lf_from(rest, 1), "20") ||
        rest.data[3] < '1' || rest.data[3] > '3')
        return false;
    *text = lf_from(rest, 5);
    return true;
}

/* The length of a leading date such as 2024-05-06, 2024_5_6, 20240506 or 06-05-2024; or 0. */
static size_t day_size(lf_span text)
{
    size_t digits = run_of(text, DIGITS);
    lf_span rest = lf_from(text, digits);
    if (digits == 2 && take_month_and_year(&rest))
        return text.size - rest.size;
    if (!lf_has_prefix(text, "20"))
        return 0;
    if (digits == 4)
        return take_fields(&rest, "-_.", 2) ? text.size - rest.size : 0;
    bool has_month = digits >= 8 && text.data[4] <= '1' && !lf_has_prefix(lf_from(text, 4), "00");
    return has_month && (digits == 8 || digits == 14) ? 8 : 0;
}

/* The length of a leading time such as 0708, 07h08 or 07-08; or 0. A number such as 1024 or 2000 is
 * more likely a size. */
static size_t hour_and_minute_size(lf_span text)
{
    static const char *const sizes[] = {"1000", "1024", "2000", "2048"};
    for (size_t i = 0; i < LF_COUNT(sizes); i++)
        if (lf_has_prefix(text, sizes[i]))
            return 0;
    size_t digits = run_of(text, DIGITS), size = digits == 4 ? 4 : 0;
    if (digits == 2 && run_of(lf_from(text, 2), "-:h") == 1 &&
        run_of(lf_from(text, 3), DIGITS) == 2)
        size = 5;
    return size && ends_at(text, size) && memcmp(text.data, "24", 2) < 0 &&
                   text.data[size - 2] < '6'
               ? size
               : 0;
}

/* The length of the time that follows a date, as in _07-08-09, T070809, 070809 or _0708; or 0. */
static size_t clock_size(lf_span text)
{
    size_t mark = run_of(text, "-_T ") == 1;
    lf_span rest = text;
    if (run_of(lf_from(text, mark), DIGITS) == 6)
        return mark + 6;
    if (take_fields(&rest, "-_:.Thm ", 3))
        return text.size - rest.size;
    size_t size = hour_and_minute_size(lf_from(text, mark));
    return size ? mark + size : 0;
}

/* Seconds since 1970, from 2011 to 2039. A round number is rather a size. */
static bool is_unix_time(lf_span text)
{
    return run_of(text, DIGITS) == 10 && memcmp(text.data, "13", 2) >= 0 &&
           memcmp(text.data, "22", 2) < 0 && !lf_has_prefix(lf_from(text, 4), "000000");
}

static lf_token token(lf_span text, size_t size, lf_token_kind kind)
{
    return (lf_token){.text = lf_before(text, size), .kind = kind};
}

static lf_token take_number(lf_span text, char separator)
{
    size_t size = day_size(text);
    if (size) {
        size_t clock = clock_size(lf_from(text, size));
        return token(text, size + clock, clock ? LF_TOKEN_MOMENT : LF_TOKEN_DAY);
    }
    size_t digits = size = run_of(text, DIGITS);
    if (is_unix_time(text))
        return token(text, size, LF_TOKEN_MOMENT);
    if (separator && run_of(lf_from(text, size), "kKMG") == 1) {
        size_t end = size + 1 + run_of(lf_from(text, size + 1), "iBb");
        if (ends_at(text, end))
            return token(text, end, LF_TOKEN_SIZE);
    }
    if (separator && run_of(lf_from(text, size), "eE") == 1) {
        size_t exponent = run_of(lf_from(text, size + 1), DIGITS);
        if (exponent && ends_at(text, size + 1 + exponent))
            return token(text, size + 1 + exponent, LF_TOKEN_SIZE);
    }
    while (size + 1 < text.size && text.data[size] == '.' && lf_is_digit(text.data[size + 1]))
        size += 1 + run_of(lf_from(text, size + 1), DIGITS);
    return token(text, size, size > digits ? LF_TOKEN_VERSION : LF_TOKEN_NUMBER);
}

static lf_token take_token(lf_span text, char separator)
{
    enum { SHORTEST_COMMIT = 7 };
    size_t size = run_of(text, DIGITS "abcdef");
    if (separator && size >= SHORTEST_COMMIT && ends_at(text, size) &&
        run_of(text, DIGITS) < size && run_of(text, "abcdef") < size)
        return token(text, size, LF_TOKEN_COMMIT);
    /* The class of a NAS benchmark, as in bt.A.x. */
    if (separator == '.' && run_of(text, "SWABCDEF") == 1 && ends_at(text, 1))
        return token(text, 1, LF_TOKEN_SIZE);
    lf_token_kind kind;
    size = lf_known_word(text, &kind);
    if (size)
        return token(text, size, kind);
    if (lf_is_digit(*text.data))
        return take_number(text, separator);
    while (size < text.size && is_in_word(text.data[size]))
        size++;
    return token(text, size, LF_TOKEN_TEXT);
}

lf_tokens lf_tokenize(const char *path, lf_arena *arena)
{
    LF_VECTOR(lf_token) found = {0};
    int32_t depth = 0;
    for (lf_span rest = lf_span_of(path); rest.size; depth++) {
        lf_span name = lf_chosen_name(lf_take_until(&rest, '/'));
        for (char separator = '/'; name.size;) {
            if (ends_at(name, 0)) {
                if (separator != '/')
                    separator = *name.data;
                name = lf_from(name, 1);
                continue;
            }
            lf_token it = take_token(name, separator);
            it.depth = depth;
            it.separator = separator;
            LF_PUSH(found, it);
            name = lf_from(name, it.text.size);
            separator = '\0';
        }
    }
    lf_tokens tokens = {lf_arena_alloc(arena, found.count, sizeof(lf_token)), found.count};
    for (size_t i = 0; i < found.count; i++)
        tokens.items[i] = found.items[i];
    free(found.items);
    return tokens;
}

bool lf_is_same_day(lf_span a, lf_span b)
{
    enum { DAY_S = 86400, DECIMAL = 10 };
    if (is_unix_time(a) && is_unix_time(b))
        return llabs(strtoll(a.data, NULL, DECIMAL) - strtoll(b.data, NULL, DECIMAL)) < DAY_S;
    size_t size = day_size(a);
    return size && size == day_size(b) && memcmp(a.data, b.data, size) == 0;
}
