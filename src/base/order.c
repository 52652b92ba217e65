#include "base/order.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#define DIGITS "0123456789"

typedef struct {
    const char *const *values, *const *dates;
    size_t count;
} label;

const char *lf_reading_name(lf_reading reading)
{
    static const char *const names[] = {"year-first dates", "day-first dates", "month-first dates",
                                        "numbers",          "numbers",         "sizes",
                                        "versions",         "words",           "hashes"};
    return names[reading];
}

static const char *without_v(const char *text)
{
    return text + (tolower((unsigned char)*text) == 'v' && lf_is_digit(text[1]));
}

static bool is_prerelease(const char *suffix)
{
    static const char *const words[] = {"rc", "alpha", "beta", "pre", "dev"};
    for (size_t i = 0; i < LF_COUNT(words); i++)
        if (!strncasecmp(suffix, words[i], strlen(words[i])))
            return true;
    return (*suffix == 'a' || *suffix == 'b') && lf_is_digit(suffix[1]);
}

/* The sort text of a version. Its numbers are followed by the byte 1 for a prerelease, and
 * otherwise by the byte 2. Both sort below any character, so 2.0-rc1 < 2.0 < 2.0.1. */
static const char *version_text(lf_arena *arena, const char *value)
{
    value = without_v(value);
    size_t end = strcspn(value, DIGITS);
    end += strspn(value + end, DIGITS);
    while (value[end] == '.' && lf_is_digit(value[end + 1]))
        end += 1 + strspn(value + end + 1, DIGITS);
    const char *suffix = value + end + strspn(value + end, "-._~");
    return lf_arena_format(arena, "%.*s%c%s", (int)end, value, is_prerelease(suffix) ? 1 : 2,
                           suffix);
}

/* The first run of digits in `value`, with its decimal fraction if it has one. */
static lf_span decimal_in(const char *value)
{
    const char *start = value + strcspn(value, DIGITS), *end = start + strspn(start, DIGITS);
    if (*end == '.' && lf_is_digit(end[1]))
        end += 1 + strspn(end + 1, DIGITS);
    return (lf_span){start, (size_t)(end - start)};
}

typedef struct {
    lf_span stem;
    double amount;    /* with the multiplier applied */
    int power;        /* 1 for K, 2 for M */
    const char *unit; /* "" if it is bytes, or there is none */
} quantity;

static bool is_bytes(const char *unit)
{
    return !*unit || !strcasecmp(unit, "B") || !strcasecmp(unit, "iB") || lf_same(unit, "i");
}

static bool read_size(const char *value, quantity *it)
{
    static const char multipliers[] = "KMGT";
    const lf_span number = decimal_in(value);
    const char *unit = number.data + number.size;
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.*s", (int)number.size, number.data);
    *it = (quantity){.stem = {value, (size_t)(number.data - value)}};
    if (number.size >= sizeof digits || !lf_to_number(digits, &it->amount))
        return false;
    const char *found = *unit ? strchr(multipliers, toupper((unsigned char)*unit)) : NULL;
    /* A lowercase letter may be no multiplier: 500ms is a time, and 4t counts threads. So k always
     * counts, t never, and m and g only alone or before a unit of bytes. */
    if (found && (*unit == *found || *unit == 'k' || (*unit != 't' && is_bytes(unit + 1)))) {
        it->power = 1 + (int)(found - multipliers);
        unit++;
    }
    for (int i = 0; i < it->power; i++)
        it->amount *= *unit && is_bytes(unit) ? 1024 : 1000;
    it->unit = is_bytes(unit) ? "" : unit;
    return true;
}

const char *lf_sort_text(lf_arena *arena, lf_reading reading, const char *value)
{
    lf_date date;
    quantity size;
    if (reading == LF_AS_SIZES && read_size(value, &size))
        return lf_arena_format(arena, "%.3f", size.amount);
    if (reading == LF_AS_VERSIONS)
        return version_text(arena, value);
    if (reading == LF_AS_QUANTITIES && decimal_in(value).size)
        return lf_arena_span(arena, decimal_in(value));
    if (!lf_reads_dates(reading) || !lf_find_date(value, (lf_date_form)reading, &date))
        return value;
    return lf_arena_format(
        arena, "%.*s%d-%02d%s%s", (int)(date.text.data - value), value, date.year, date.month,
        date.day ? lf_arena_format(arena, "-%02d", date.day) : "", date.text.data + date.text.size);
}

typedef struct {
    const char *text;
    size_t index;
} entry;

static int by_text(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = lf_value_order(a->text, b->text);
    return order ? order : LF_ORDER(a->index, b->index);
}

static const entry *sorted(const label *it, lf_reading reading, lf_arena *arena)
{
    entry *entries = lf_arena_alloc(arena, it->count, sizeof *entries);
    for (size_t i = 0; i < it->count; i++)
        entries[i] = (entry){lf_sort_text(arena, reading, it->values[i]), i};
    lf_sort(entries, it->count, sizeof *entries, by_text);
    return entries;
}

static bool follows_dates(const label *it, const entry *entries)
{
    for (size_t i = 1; it->dates && i < it->count; i++)
        if (!*it->dates[entries[i - 1].index] ||
            strcmp(it->dates[entries[i - 1].index], it->dates[entries[i].index]) > 0)
            return false;
    return it->dates != NULL;
}

/* Chooses between two readings. If they give different orders and only one follows the dates of the
 * runs, that one is taken. Otherwise `likelier` is, with `other` as its rival if they differ. */
static lf_ordering choose(const label *it, lf_reading likelier, lf_reading other)
{
    lf_arena arena = {0};
    const entry *first = sorted(it, likelier, &arena), *second = sorted(it, other, &arena);
    bool agree = true;
    for (size_t i = 0; i < it->count; i++)
        agree = agree && first[i].index == second[i].index;
    lf_ordering chosen = {likelier, agree ? likelier : other};
    if (!agree && follows_dates(it, first) != follows_dates(it, second))
        chosen.reading = chosen.rival = follows_dates(it, first) ? likelier : other;
    lf_arena_free(&arena);
    return chosen;
}

/* How many years the values span when read as dates in that form, or -1 if they are not such dates.
 * Fewer than half of them may be words, such as "latest". */
static int years_spanned(const label *it, lf_date_form form, bool is_named_date)
{
    int first = INT32_MAX, last = 0;
    size_t words = 0;
    for (size_t i = 0; i < it->count; i++) {
        if (!strpbrk(it->values[i], DIGITS)) {
            words++;
            continue;
        }
        lf_date date;
        if (!lf_find_date(it->values[i], form, &date))
            return -1;
        bool may_be_version = date.text.size == strlen("10.11.12") && date.text.data[2] == '.';
        if (!is_named_date && (date.is_loose || may_be_version))
            return -1;
        first = LF_MIN(first, date.year);
        last = LF_MAX(last, date.year);
    }
    return 2 * words < it->count && (first || !last) ? last - first : -1;
}

/* Whether the values are dates; if so it sets `ordering`. With years of two digits several forms
 * can fit, and the one in which the years vary least is the likeliest. */
static bool as_dates(const label *it, const char *key, lf_ordering *ordering)
{
    bool is_named_date = strstr(key, "date") || strstr(key, "day") || strstr(key, "night");
    int spans[LF_DATE_FORMS], best = -1;
    for (int form = 0; form < LF_DATE_FORMS; form++) {
        spans[form] = years_spanned(it, (lf_date_form)form, is_named_date);
        if (spans[form] >= 0 && (best < 0 || spans[form] < spans[best]))
            best = form;
    }
    if (best < 0)
        return false;
    *ordering = (lf_ordering){(lf_reading)best, (lf_reading)best};
    for (int form = 0; form < LF_DATE_FORMS && ordering->reading == ordering->rival; form++)
        if (form != best && spans[form] >= 0 && spans[form] <= spans[best] + 1)
            *ordering = choose(it, ordering->reading, (lf_reading)form);
    return true;
}

static bool are_numbers(const label *it)
{
    double number;
    for (size_t i = 0; i < it->count; i++)
        if (!lf_to_number(it->values[i], &number))
            return false;
    return true;
}

/* Whether a number ends like 0.35 or 1.75, which is more likely a decimal than a version. */
static bool is_round_fraction(const char *number)
{
    return lf_ends_with(number, "25") || lf_ends_with(number, "75") ||
           (*number == '0' && lf_ends_with(number, "5"));
}

/* Decides whether numbers are decimals or versions. 1.9 beside 1.10 suggests versions, as nobody
 * pads only some decimals with zeros. 1.05 suggests decimals, as no release is numbered so.
 * Otherwise versions are likelier if they would be close together, as 3.9 and 3.12 are. */
static lf_ordering order_of_numbers(const label *it, bool is_named_version)
{
    enum { CLOSE = 3 };
    const lf_ordering decimals = {LF_AS_WRITTEN, LF_AS_WRITTEN};
    size_t fewest = SIZE_MAX, most = 0;
    int last_short = 0, first_long = INT32_MAX;
    bool ends_in_zero = false, all_round = true, is_below_one = false;
    for (size_t i = 0; i < it->count; i++) {
        const char *value = it->values[i], *point = strchr(value, '.');
        size_t digits = point ? strlen(point + 1) : 0;
        if (value[strspn(value, DIGITS ".")] ||
            (!is_named_version && digits > 1 && point[1] == '0'))
            return decimals;
        fewest = point ? LF_MIN(fewest, digits) : fewest;
        most = LF_MAX(most, digits);
        if (digits == 1)
            last_short = LF_MAX(last_short, point[1] - '0');
        if (digits == 2)
            first_long = LF_MIN(first_long, 10 * (point[1] - '0') + point[2] - '0');
        if (digits > 1) {
            ends_in_zero |= point[digits] == '0';
            all_round &= is_round_fraction(value);
            is_below_one |= *value == '0';
        }
    }
    if (is_named_version || (fewest < most && ends_in_zero && !is_below_one))
        return (lf_ordering){LF_AS_VERSIONS, LF_AS_VERSIONS};
    if (fewest >= most || all_round)
        return decimals;
    if (first_long - last_short <= CLOSE)
        return choose(it, LF_AS_VERSIONS, LF_AS_WRITTEN);
    /* Values such as 0.15 are probably those of a parameter. Those are run in any order, so the
     * dates of their runs are ignored. */
    return choose(&(label){it->values, is_below_one && !ends_in_zero ? NULL : it->dates, it->count},
                  LF_AS_WRITTEN, LF_AS_VERSIONS);
}

/* Orders texts that are alike but for one number with a point: dt0.25, 1.5GHz, python3.12. That
 * number is read as a decimal if it has a unit or looks like one, and otherwise as a version. */
static lf_ordering order_of_dotted(const label *it)
{
    const lf_ordering versions = {LF_AS_VERSIONS, LF_AS_VERSIONS};
    const lf_span first = decimal_in(it->values[0]);
    const char *unit = first.data + first.size;
    lf_arena arena = {0};
    const char **numbers = lf_arena_alloc(&arena, it->count, sizeof *numbers);
    bool are_alike = *unit != '.', is_below_one = false;
    for (size_t i = 0; i < it->count; i++) {
        const lf_span number = decimal_in(it->values[i]);
        numbers[i] = lf_arena_span(&arena, number);
        are_alike &=
            lf_same(number.data + number.size, unit) && without_v(it->values[i]) == it->values[i];
        is_below_one |= *number.data == '0';
    }
    const lf_ordering bare = order_of_numbers(&(label){numbers, it->dates, it->count}, false);
    lf_arena_free(&arena);
    if (!are_alike || bare.reading == LF_AS_VERSIONS)
        return versions;
    /* gcc-9.4 and gcc-10.2 have the same order under both readings, so they count as versions. */
    if (!*unit && !is_below_one &&
        choose(&(label){it->values, NULL, it->count}, LF_AS_VERSIONS, LF_AS_QUANTITIES).rival ==
            LF_AS_VERSIONS)
        return versions;
    if (bare.rival == bare.reading || isalpha((unsigned char)*unit))
        return (lf_ordering){LF_AS_QUANTITIES, LF_AS_QUANTITIES};
    return is_below_one ? (lf_ordering){LF_AS_QUANTITIES, LF_AS_VERSIONS}
                        : (lf_ordering){LF_AS_VERSIONS, LF_AS_QUANTITIES};
}

/* Whether the values differ only in a number and its multiplier, with at least two multipliers. */
static bool are_sizes(const label *it)
{
    quantity first, other;
    bool varies = false;
    if (!read_size(it->values[0], &first))
        return false;
    for (size_t i = 1; i < it->count; i++) {
        if (!read_size(it->values[i], &other) || !lf_same(first.unit, other.unit) ||
            first.stem.size != other.stem.size ||
            memcmp(first.stem.data, other.stem.data, first.stem.size) != 0)
            return false;
        varies |= first.power != other.power;
    }
    return varies;
}

/* Whether each value is six or more hexadecimal digits, after any shared prefix such as "git-". */
static bool are_hashes(const label *it)
{
    enum { FEWEST_DIGITS = 6 };
    size_t prefix = strlen(it->values[0]);
    while (prefix && isalnum((unsigned char)it->values[0][prefix - 1]))
        prefix--;
    bool has_letter = false;
    for (size_t i = 0; i < it->count; i++) {
        if (strncmp(it->values[i], it->values[0], prefix) != 0)
            return false;
        const char *hash = it->values[i] + prefix;
        hash += *hash == 'g';
        size_t digits = strspn(hash, DIGITS "abcdefABCDEF");
        if (digits < FEWEST_DIGITS || hash[digits])
            return false;
        has_letter |= strspn(hash, DIGITS) < digits;
    }
    return has_letter;
}

static lf_reading reading_of_texts(const label *it, bool is_named_version)
{
    const char *first = without_v(it->values[0]);
    size_t stem = strcspn(first, DIGITS), numbered = 0, alike = 0, dotted = 0;
    for (size_t i = 0; i < it->count; i++) {
        const char *value = without_v(it->values[i]), *number = value + strcspn(value, DIGITS);
        numbered += lf_is_digit(*value);
        alike += *number && (size_t)(number - value) == stem && !strncmp(value, first, stem);
        dotted += number[strspn(number, DIGITS)] == '.';
    }
    if ((is_named_version && numbered > 1) || (dotted && alike == it->count))
        return LF_AS_VERSIONS;
    return alike == it->count ? LF_AS_WRITTEN : LF_AS_WORDS;
}

lf_ordering lf_find_ordering(const char *key, const char *const *values, const char *const *dates,
                             size_t count)
{
    const label it = {values, dates, count};
    bool is_named_version = lf_ends_with(key, "version") || lf_ends_with(key, "release") ||
                            lf_same(key, "ver") || lf_same(key, "tag");
    lf_ordering ordering = {LF_AS_WRITTEN, LF_AS_WRITTEN};
    if (!count || as_dates(&it, key, &ordering))
        return ordering;
    if (are_numbers(&it))
        return order_of_numbers(&it, is_named_version);
    if (!is_named_version && are_sizes(&it))
        return (lf_ordering){LF_AS_SIZES, LF_AS_SIZES};
    lf_reading reading = are_hashes(&it) ? LF_AS_HASHES : reading_of_texts(&it, is_named_version);
    if (reading == LF_AS_VERSIONS && !is_named_version)
        return order_of_dotted(&it);
    return (lf_ordering){reading, reading};
}
