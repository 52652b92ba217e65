#include "read/text/number.h"

#include "base/memory.h"
#include "base/words.h"
#include "read/text/decimal.h"

#include <math.h>

enum { MAX_NUMBER_BYTES = 64, GROUP_DIGITS = 3 };

static bool is_missing(lf_span cell)
{
    static const char *const spellings[] = {"",    "NA",   "N/A", "#N/A", "nan",          "-nan",
                                            "inf", "-inf", "-",   "null", "Not Available"};
    if (cell.size && lf_is_digit(cell.data[0]))
        return false;
    for (size_t i = 0; i < LF_COUNT(spellings); i++)
        if (lf_is_word(cell, spellings[i]))
            return true;
    return false;
}

static size_t leading_digits(lf_span text)
{
    size_t count = 0;
    while (count < text.size && lf_is_digit(text.data[count]))
        count++;
    return count;
}

/* Takes a whole part whose thousands are set apart, as in 1,234,567, and appends its digits. */
static bool take_grouped(lf_span *text, const char *separator, char **out)
{
    lf_span rest = *text;
    size_t digits = leading_digits(rest), size = 0;
    if (!digits || digits > GROUP_DIGITS || rest.data[0] == '0')
        return false;
    for (;; digits = GROUP_DIGITS) {
        memcpy(*out + size, rest.data, digits);
        size += digits;
        rest = lf_from(rest, digits);
        if (!lf_take_prefix(&rest, separator))
            break;
        if (leading_digits(rest) != GROUP_DIGITS)
            return false;
    }
    if (size <= GROUP_DIGITS)
        return false;
    *out += size;
    *text = rest;
    return true;
}

/* Reads `text` as written by someone whose decimal mark is `mark`. */
static bool read_with(lf_span text, char mark, double *value)
{
    const char *const separators[] = {mark == '.' ? "," : ".", " ", "'", "\xe2\x80\xaf",
                                      "\xe2\x80\x99"};
    char plain[MAX_NUMBER_BYTES], *out = plain;
    if (text.size >= sizeof plain)
        return false;
    if (lf_take_prefix(&text, "-") || lf_take_prefix(&text, "\xe2\x88\x92"))
        *out++ = '-';
    for (size_t i = 0; i < LF_COUNT(separators); i++)
        if (take_grouped(&text, separators[i], &out))
            break;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == separators[0][0])
            return false;
        *out++ = (char)(text.data[i] == mark ? '.' : text.data[i]);
    }
    *out = '\0';
    return lf_to_number(plain, value);
}

static lf_span bare(lf_span cell)
{
    cell = lf_trim(cell);
    lf_span second = cell;
    double first;
    if (lf_take_through(&second, " - ")) {
        lf_span start = lf_before(cell, cell.size - second.size - strlen(" - "));
        if (is_missing(start) || read_with(start, '.', &first) || read_with(start, ',', &first))
            return second;
    }
    return cell;
}

lf_number_status lf_read_number(lf_span cell, lf_decimal_mark mark, double *value)
{
    if (mark <= LF_MARK_POINT && lf_long_decimal(cell, value))
        return LF_NUMBER;
    *value = NAN;
    cell = bare(cell);
    if (is_missing(cell))
        return LF_NUMBER_MISSING;
    bool has_comma = memchr(cell.data, ',', cell.size) != NULL;
    double by_point = 0, by_comma = 0;
    bool point = read_with(cell, '.', &by_point);
    bool comma = (has_comma || mark >= LF_MARK_COMMA) && read_with(cell, ',', &by_comma);
    if (!point && !comma)
        return LF_NUMBER_INVALID;
    if ((mark == LF_MARK_ASSUMED && has_comma) ||
        (mark == LF_MARK_UNCLEAR && point && comma && by_point != by_comma))
        return LF_NUMBER_AMBIGUOUS;
    *value = (comma && (!point || mark == LF_MARK_COMMA) ? by_comma : by_point) + 0.0; /* not -0 */
    return LF_NUMBER;
}

lf_number_status lf_read_whole(lf_span cell, int32_t *value)
{
    lf_span rest = cell = lf_trim(cell);
    *value = lf_take_count(&rest);
    if (*value >= 0 && !rest.size && cell.size < MAX_NUMBER_BYTES)
        return LF_NUMBER;
    *value = -1;
    if (is_missing(cell))
        return LF_NUMBER_MISSING;
    for (const char *mark = ".,"; *mark; mark++) {
        double number;
        if (read_with(cell, *mark, &number) && number >= 0 && number <= INT32_MAX &&
            number == floor(number)) {
            *value = (int32_t)number;
            return LF_NUMBER;
        }
    }
    return LF_NUMBER_INVALID;
}

lf_decimal_mark lf_mark_of(lf_span cell)
{
    double value;
    cell = lf_trim(cell);
    bool point = read_with(cell, '.', &value), comma = read_with(cell, ',', &value);
    return point == comma ? LF_MARK_UNCLEAR : point ? LF_MARK_POINT : LF_MARK_COMMA;
}

double lf_lenient_number(lf_span text)
{
    double value;
    (void)lf_read_number(text, memchr(text.data, ',', text.size) ? LF_MARK_COMMA : LF_MARK_POINT,
                         &value);
    return value;
}
