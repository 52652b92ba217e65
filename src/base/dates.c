#include "base/dates.h"

#include <ctype.h>
#include <strings.h>

typedef struct {
    int value;
    size_t digits; /* 0 for the name of a month */
} field;

enum { FIELDS = 3, PACKED_DIGITS = 8 };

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

/* Returns where they end, or NULL. */
static const char *take_fields(const char *text, lf_date_form form, field fields[FIELDS])
{
    bool is_packed = count_digits(text) == PACKED_DIGITS;
    for (size_t i = 0; i < FIELDS; i++) {
        if (is_packed) {
            fields[i] = number_field(text, i == (form == LF_YEAR_FIRST ? 0 : 2) ? 4 : 2);
            text += fields[i].digits;
            continue;
        }
        text += i ? strspn(text, "-./_, ") : 0;
        if (!take_field(&text, &fields[i]))
            return NULL;
    }
    return text;
}

static bool read_fields(const field fields[FIELDS], lf_date_form form, lf_date *date)
{
    static const int places[LF_DATE_FORMS][FIELDS] = {
        [LF_YEAR_FIRST] = {0, 1, 2}, [LF_DAY_FIRST] = {2, 1, 0}, [LF_MONTH_FIRST] = {2, 0, 1}};
    const field year = fields[places[form][0]], month = fields[places[form][1]],
                day = fields[places[form][2]];
    /* 1.2.26 is rather a version. */
    bool is_short = year.digits == 2 && (!month.digits || (month.digits == 2 && day.digits == 2));
    date->year = year.value + (is_short ? 2000 : 0);
    date->month = month.value;
    date->day = day.value;
    return date->year >= 1970 && date->year < 2100 && month.digits <= 2 && month.value >= 1 &&
           month.value <= 12 && day.digits && day.digits <= 2 && day.value >= 1 && day.value <= 31;
}

bool lf_find_date(const char *text, lf_date_form form, lf_date *date)
{
    for (const char *start = text; *start; start++) {
        int (*continues)(int) = lf_is_digit(*start) ? isdigit : isalpha;
        if (start > text && continues((unsigned char)start[-1]))
            continue;
        field fields[FIELDS];
        const char *end = take_fields(start, form, fields);
        if (end) {
            date->text = (lf_span){start, (size_t)(end - start)};
            return read_fields(fields, form, date);
        }
    }
    return false;
}
