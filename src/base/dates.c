#include "base/dates.h"

#include <ctype.h>
#include <strings.h>

typedef struct {
    int value;
    size_t digits; /* 0 for the name of a month */
} field;

enum { FIELDS = 3, PACKED_DIGITS = 8, SHORT_PACKED_DIGITS = 6 };

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

static field number_field(const char *text, size_t digits)
{
    field it = {0, digits};
    for (size_t i = 0; i < digits; i++)
        it.value = 10 * it.value + (text[i] - '0');
    return it;
}

static bool take_field(const char **text, field *it)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    size_t digits = count_digits(*text), letters = 0;
    if (digits && digits <= 4) {
        *it = number_field(*text, digits);
        *text += digits;
        return true;
    }
    while (isalpha((unsigned char)(*text)[letters]))
        letters++;
    for (int month = 0; letters >= 3 && month < 12; month++)
        if (!strncasecmp(*text, months[month], letters)) {
            *it = (field){month + 1, 0};
            *text += letters;
            return true;
        }
    return false;
}

/* The ways to write a date, in the order in which they are looked for. */
typedef enum { WHOLE, SHORT_PACKED, TWO_FIELDS, SHAPES } shape;

/* Reads the fields of that shape from the start of `text`. Returns where they end, or NULL. */
static const char *take_fields(const char *text, lf_date_form form, shape wanted,
                               field fields[FIELDS])
{
    size_t digits = count_digits(text), count = wanted == TWO_FIELDS ? 2 : FIELDS;
    bool is_packed = digits == (wanted == SHORT_PACKED ? SHORT_PACKED_DIGITS : PACKED_DIGITS);
    for (size_t i = 0; i < count; i++) {
        if (is_packed) {
            fields[i] = number_field(text, i == (form == LF_YEAR_FIRST ? 0 : 2) ? digits - 4 : 2);
            text += fields[i].digits;
            continue;
        }
        /* A point may separate three fields but not two, since 1.10 is a number. */
        text += i ? strspn(text, count == FIELDS ? "-./_, " : "-/_, ") : 0;
        if (!take_field(&text, &fields[i]))
            return NULL;
    }
    return text;
}

static bool is_year(int year)
{
    return year >= 1970 && year < 2100;
}

static bool is_month(field it)
{
    return it.digits <= 2 && it.value >= 1 && it.value <= 12;
}

static bool is_day(field it)
{
    return it.digits && it.digits <= 2 && it.value >= 1 && it.value <= 31;
}

static bool read_fields(const field fields[FIELDS], lf_date_form form, lf_date *date)
{
    static const int places[LF_DATE_FORMS][FIELDS] = {
        [LF_YEAR_FIRST] = {0, 1, 2}, [LF_DAY_FIRST] = {2, 1, 0}, [LF_MONTH_FIRST] = {2, 0, 1}};
    const field year = fields[places[form][0]], month = fields[places[form][1]],
                day = fields[places[form][2]];
    /* 1.2.26 is more likely a version. So a year of two digits counts only beside a month's name,
     * or if the month and the day have two digits too. */
    bool is_short = year.digits == 2 && (!month.digits || (month.digits == 2 && day.digits == 2));
    date->year = year.value + (is_short ? 2000 : 0);
    date->month = month.value;
    date->day = day.value;
    date->is_loose = is_short && month.digits && date->text.size == SHORT_PACKED_DIGITS;
    return is_year(date->year) && is_month(month) && is_day(day);
}

static bool read_two_fields(const field fields[2], lf_date_form form, lf_date *date)
{
    const field month = fields[form != LF_MONTH_FIRST], other = fields[form == LF_MONTH_FIRST];
    bool has_year = form != LF_DAY_FIRST && other.digits == 4;
    date->year = has_year ? other.value : 0;
    date->month = month.value;
    date->day = has_year ? 0 : other.value;
    date->is_loose = month.digits && !has_year;
    return is_month(month) &&
           (has_year ? is_year(date->year) : form != LF_YEAR_FIRST && is_day(other));
}

bool lf_find_date(const char *text, lf_date_form form, lf_date *date)
{
    for (shape wanted = WHOLE; wanted < SHAPES; wanted++)
        for (const char *start = text; *start; start++) {
            int (*continues)(int) = lf_is_digit(*start) ? isdigit : isalpha;
            if (start > text && continues((unsigned char)start[-1]))
                continue;
            field fields[FIELDS];
            const char *end = take_fields(start, form, wanted, fields);
            if (end) {
                date->text = (lf_span){start, (size_t)(end - start)};
                return (wanted == TWO_FIELDS ? read_two_fields : read_fields)(fields, form, date);
            }
        }
    return false;
}
