#include "render/cells.h"

#include "analyze/names.h"
#include "match/symbols.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <wchar.h>

__extension__ typedef unsigned __int128 wide;

static void add_decimal(lf_buffer *out, bool negative, uint64_t digits, int decimals)
{
    char text[48], *start = text + sizeof text;
    for (int place = 0; digits || place <= decimals; place++, digits /= 10) {
        if (place && place == decimals)
            *--start = '.';
        *--start = (char)('0' + digits % 10);
    }
    if (negative)
        *--start = '-';
    lf_buffer_add(out, start, (size_t)(text + sizeof text - start));
}

/* Appends the shortest decimal that reads back as the number, ten times as fast as trying printf at
 * each precision. With the number as mantissa / 2^shift, it adds decimals until the nearest decimal
 * is within half a step of the mantissa, all in exact integers. False if the number needs an
 * exponent. */
static bool add_plain(lf_buffer *out, double number, int bits)
{
    enum { MOST_DECIMALS = 22 }; /* 2^53 x 10^22 fits in 127 bits */
    if (!(fabs(number) >= 1e-5 && fabs(number) < ldexp(1, bits - 1)))
        return false;
    int exponent;
    double fraction = frexp(fabs(number), &exponent);
    int shift = bits - exponent;
    wide scaled = (uint64_t)ldexp(fraction, bits), step = 1, one = (wide)1 << shift;
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++, scaled *= 10, step *= 10) {
        wide below = scaled & (one - 1), above = one - below;
        /* Just below a power of two, floating-point numbers are half as far apart. */
        bool down = below <= above && (fraction == 0.5 ? 4 : 2) * below < step;
        if (down || 2 * above < step) {
            add_decimal(out, number < 0, (uint64_t)(scaled >> shift) + !down, decimals);
            return true;
        }
    }
    return false;
}

void lf_add_exact(lf_buffer *out, double number, bool single)
{
    /* A large number may be a sum that no float holds exactly, so it is printed as a double. */
    single = single && fabs(number) < 0x1p23;
    number = single ? (float)number : number;
    if (number == 0) {
        lf_buffer_add(out, "0", 1);
        return;
    }
    if (add_plain(out, number, single ? FLT_MANT_DIG : DBL_MANT_DIG))
        return;
    char text[40];
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, number);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == number)
            break;
    }
    lf_buffer_add_text(out, text);
}

void lf_add_json_text(lf_buffer *out, const char *text)
{
    lf_buffer_add(out, "\"", 1);
    for (;;) {
        const char *plain = text;
        while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
            text++;
        lf_buffer_add(out, plain, (size_t)(text - plain));
        if (!*text)
            break;
        uint32_t code;
        size_t size = lf_utf8_decode((lf_span){text, strnlen(text, 4)}, &code);
        if (!size)
            lf_buffer_add_text(out, "\\ufffd");
        else if (code == '"' || code == '\\')
            lf_buffer_format(out, "\\%c", *text);
        else if (code <= 0x9f)
            lf_buffer_format(out, "\\u%04x", code);
        else
            lf_buffer_add(out, text, size);
        text += LF_MAX(size, 1);
    }
    lf_buffer_add(out, "\"", 1);
}

static const char *rounded(lf_arena *arena, double number, int decimals, bool sign)
{
    if (fabs(number) * pow(10, decimals) < 0.5)
        return lf_arena_format(arena, "%.*f", decimals, 0.0);
    return lf_arena_format(arena, sign ? "%+.*f" : "%.*f", decimals, number);
}

/* The end of a path of regions: the last, and as many before it as fit in a column. */
static const char *short_path(lf_arena *arena, const char *path)
{
    enum { WIDEST = 52 };
    const char *end = path;
    for (const char *slash; strlen(end) > WIDEST && (slash = strchr(end, '/'));)
        end = slash + 1;
    return end > path ? LF_JOIN(arena, ".../", end) : path;
}

/* "Class::method", without the namespaces. */
static const char *short_function(lf_arena *arena, const char *function, bool keeps_region)
{
    /* Words such as "unknown kernel region" have no return type to drop. */
    if (strchr(function, ' ') && !strpbrk(function, "(<[:"))
        return function;
    const char *name = lf_function_family(arena, function);
    for (const char *scope; (scope = strstr(name, "::")) && strstr(scope + 2, "::");)
        name = scope + 2;
    const char *region = keeps_region ? lf_parse_symbol(arena, function).region : "";
    return *name ? LF_JOIN(arena, name, *region && region[1] == '.' ? region + 1 : "") : function;
}

static const char *escaped(lf_arena *arena, const char *text)
{
    char *copy = lf_arena_alloc(arena, LF_ESCAPE_GROWTH * strlen(text) + 1, 1);
    lf_escape(lf_span_of(text), copy);
    return copy;
}

static const char *on_one_line(lf_arena *arena, const char *text)
{
    char *copy = lf_arena_text(arena, text);
    for (char *end = copy; (end = strchr(end, '\n'));)
        *end = ' ';
    return copy;
}

const char *lf_cell_for_people(lf_arena *arena, const lf_field *field, lf_cell cell)
{
    if (lf_cell_is_missing(field, cell))
        return "";
    switch (field->style) {
    case LF_STYLE_TEXT:
    case LF_STYLE_NAME:
    case LF_STYLE_PROSE:
        return escaped(arena, cell.text);
    case LF_STYLE_VERDICT:
        return escaped(arena, lf_verdict_in_words(cell.text));
    case LF_STYLE_REMARK:
        return escaped(arena, on_one_line(arena, cell.text));
    case LF_STYLE_FUNCTION:
        return escaped(arena, field->is_path || lf_looks_like_path(cell.text)
                                  ? short_path(arena, cell.text)
                                  : short_function(arena, cell.text, field->keeps_region));
    case LF_STYLE_DIGITS:
        return lf_arena_format(arena, "%.4g", cell.number);
    case LF_STYLE_COUNT:
        return rounded(arena, cell.number, 0, false);
    case LF_STYLE_FLAG:
        return cell.number != 0 ? "yes" : "";
    case LF_STYLE_TENTHS:
    case LF_STYLE_SIGNED_TENTHS:
        return rounded(arena, cell.number, 1, field->style == LF_STYLE_SIGNED_TENTHS);
    case LF_STYLE_HUNDREDTHS:
    case LF_STYLE_SIGNED_HUNDREDTHS:
        return rounded(arena, cell.number, 2 + field->more_decimals,
                       field->style == LF_STYLE_SIGNED_HUNDREDTHS);
    case LF_STYLE_THOUSANDTHS:
        return rounded(arena, cell.number, 3, false);
    case LF_STYLE_PROBABILITY:
        break;
    }
    return cell.number < 0.001 ? "<0.001" : rounded(arena, cell.number, 3, false);
}

/* Output is UTF-8 whatever the user's locale, so widths come from a locale of our own. */
static size_t character_width(uint32_t code)
{
    static locale_t utf8;
    if (code < 0x80)
        return 1;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    (void)uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}

/* Steps over the first character, and returns its width. */
static size_t take_character(lf_span *text)
{
    uint32_t code;
    size_t size = lf_utf8_decode(*text, &code);
    text->data += LF_MAX(size, 1);
    text->size -= LF_MAX(size, 1);
    return size ? character_width(code) : 1;
}

size_t lf_display_width(lf_span text)
{
    size_t width = 0;
    while (text.size)
        width += take_character(&text);
    return width;
}

const char *lf_elide(lf_arena *arena, const char *text, size_t width)
{
    enum { DOTS = 3 };
    lf_span rest = lf_span_of(text);
    size_t whole = lf_display_width(rest), passed = 0, head = 0, head_width = 0;
    if (whole <= width)
        return text;
    /* Keep more of the end than of the start, as that is where names differ most: in the line, the
     * method or the last label. A path that has lost its start already loses more of it. */
    size_t room = LF_MAX(width, DOTS) - DOTS;
    while (whole - passed > room - head_width) {
        passed += take_character(&rest);
        if (passed <= room / 3 && !lf_starts_with(text, ".../")) {
            head = (size_t)(rest.data - text);
            head_width = passed;
        }
    }
    return lf_arena_format(arena, "%.*s...%s", (int)head, text, rest.data);
}

int *lf_fields_in_use(const lf_result *result, const lf_section *section, size_t *count)
{
    int *used = lf_alloc(section->fields.count, sizeof *used);
    *count = 0;
    for (size_t i = 0; i < section->fields.count; i++) {
        int index = section->fields.items[i];
        const lf_field *field = &result->fields.items[index];
        bool found = false;
        for (size_t row = 0; !found && row < section->count; row++) {
            lf_cell cell = lf_result_row(result, section->first + row)[index];
            found = !lf_cell_is_missing(field, cell) &&
                    (field->style != LF_STYLE_FLAG || cell.number != 0);
        }
        if (found)
            used[(*count)++] = index;
    }
    return used;
}
