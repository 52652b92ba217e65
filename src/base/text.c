#include "base/text.h"

#include "base/memory.h"

#include <ctype.h>
#include <math.h>

bool lf_span_is(lf_span span, const char *text)
{
    return strlen(text) == span.size && (!span.size || memcmp(span.data, text, span.size) == 0);
}

bool lf_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool lf_ends_with(const char *text, const char *suffix)
{
    size_t size = strlen(text), tail = strlen(suffix);
    return size >= tail && strcmp(text + size - tail, suffix) == 0;
}

bool lf_is_end_of(const char *text, const char *ending)
{
    size_t size = strlen(text) - (lf_ends_with(text, "/") && !lf_ends_with(ending, "/")),
           tail = strlen(ending);
    return tail && size >= tail && !memcmp(text + size - tail, ending, tail) &&
           (size == tail || !isalnum((unsigned char)text[size - tail - 1]) ||
            !isalnum((unsigned char)*ending));
}

const char *lf_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool lf_to_number(const char *text, double *value)
{
    if (!*text || text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end;
    *value = strtod(text, &end);
    return !*end && isfinite(*value);
}

/* Steps over leading zeros, and counts the digits that follow. */
static size_t significant_digits(const char **text)
{
    while (**text == '0')
        ++*text;
    size_t count = 0;
    while (lf_is_digit((*text)[count]))
        count++;
    return count;
}

int lf_natural_order(const char *a, const char *b)
{
    const char *x = a, *y = b;
    while (*x && *y) {
        if (lf_is_digit(*x) && lf_is_digit(*y)) {
            size_t left = significant_digits(&x), right = significant_digits(&y);
            int order = left != right ? LF_ORDER(left, right) : memcmp(x, y, left);
            if (order)
                return order;
            x += left;
            y += right;
        } else if (*x == *y) {
            x++;
            y++;
        } else {
            break;
        }
    }
    return *x != *y ? LF_ORDER((unsigned char)*x, (unsigned char)*y) : strcmp(a, b);
}

int lf_value_order(const char *a, const char *b)
{
    double x = 0, y = 0;
    bool a_is_number = lf_to_number(a, &x), b_is_number = lf_to_number(b, &y);
    if (a_is_number != b_is_number)
        return a_is_number ? -1 : 1;
    return a_is_number && x != y ? LF_ORDER(x, y) : lf_natural_order(a, b);
}

size_t lf_utf8_decode(lf_span text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (!text.size)
        return 0;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    size_t size = *code >= 0xf0 ? 4 : *code >= 0xe0 ? 3 : 2;
    if (*code < 0xc0 || *code > 0xf7 || size > text.size)
        return 0;
    *code &= 0xffU >> (size + 1);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < smallest[size] || *code > 0x10ffff || surrogate ? 0 : size;
}

bool lf_is_utf8(lf_span text)
{
    uint32_t code;
    for (size_t at = 0, size; at < text.size; at += size) {
        size = lf_utf8_decode((lf_span){text.data + at, text.size - at}, &code);
        if (!size)
            return false;
    }
    return true;
}

size_t lf_escape(lf_span text, char *out)
{
    static const char hex[] = "0123456789abcdef";
    char *next = out;
    for (size_t at = 0; at < text.size;) {
        uint32_t code;
        size_t size = lf_utf8_decode((lf_span){text.data + at, text.size - at}, &code);
        if (size && code >= 0x20 && (code < 0x7f || code > 0x9f)) {
            memcpy(next, text.data + at, size);
            next += size;
            at += size;
        } else {
            unsigned char byte = (unsigned char)text.data[at++];
            *next++ = '\\';
            *next++ = 'x';
            *next++ = hex[byte >> 4];
            *next++ = hex[byte & 15];
        }
    }
    *next = '\0';
    return (size_t)(next - out);
}

static bool is_alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The number of edits between two words, ignoring case and all but their first MAX_BYTES. A swap of
 * neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    enum { MAX_BYTES = 128 };
    size_t rows[3][MAX_BYTES + 1] = {{0}};
    const size_t height = strnlen(a, MAX_BYTES), width = strnlen(b, MAX_BYTES);
    for (size_t i = 0; i <= height; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= width; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            size_t replace = above[j - 1] + !is_alike(a[i - 1], b[j - 1]);
            row[j] = LF_MIN(replace, LF_MIN(row[j - 1], above[j]) + 1);
            if (i > 1 && j > 1 && is_alike(a[i - 1], b[j - 2]) && is_alike(a[i - 2], b[j - 1]))
                row[j] = LF_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[height % 3][width];
}

const char *lf_nearest(const char *word, const char *const *choices, size_t count)
{
    for (size_t i = 0; *word && i < count; i++)
        if (lf_starts_with(choices[i], word))
            return choices[i];
    const char *nearest = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t edits = edit_distance(word, choices[i]);
        if (edits < fewest && 5 * edits <= 2 * LF_MAX(strlen(word), strlen(choices[i]))) {
            fewest = edits;
            nearest = choices[i];
        }
    }
    return nearest;
}
