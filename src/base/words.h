/* Helpers for parsing the spans of reports. Letters, case and spaces are those of ASCII. */
#ifndef LF_BASE_WORDS_H
#define LF_BASE_WORDS_H

#include "base/text.h"

/* The two arguments for "%.*s" that print a span, cut to a length that suits a message. */
#define LF_QUOTED(span) lf_quoted_size(span), (span).data
int lf_quoted_size(lf_span text);

static inline lf_span lf_before(lf_span text, size_t end)
{
    return (lf_span){text.data, end};
}

static inline lf_span lf_from(lf_span text, size_t start)
{
    return (lf_span){text.data + start, text.size - start};
}

static inline char lf_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool lf_is_letter(char c)
{
    return (unsigned char)((c | ('a' ^ 'A')) - 'a') <= 'z' - 'a';
}

/* Whether two bytes are equal, ignoring the case of letters. */
static inline bool lf_same_letter(char c, char other)
{
    return c == other || ((c ^ other) == ('a' ^ 'A') && lf_is_letter(other));
}

static inline bool lf_is_space(char c)
{
    return (unsigned char)c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r'));
}

static inline lf_span lf_trim(lf_span text)
{
    while (text.size && lf_is_space(text.data[0]))
        text = lf_from(text, 1);
    while (text.size && lf_is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* What follows the last '/'. */
lf_span lf_last_component(lf_span path);

/* These ignore letter case. The `take` ones shorten `text` if they return true. */
static inline bool lf_take_prefix(lf_span *text, const char *prefix)
{
    size_t size = 0;
    for (; prefix[size]; size++)
        if (size == text->size || !lf_same_letter(text->data[size], prefix[size]))
            return false;
    *text = lf_from(*text, size);
    return true;
}

static inline bool lf_is_word(lf_span text, const char *word)
{
    return lf_take_prefix(&text, word) && !text.size;
}

static inline bool lf_has_prefix(lf_span text, const char *prefix)
{
    return lf_take_prefix(&text, prefix);
}

bool lf_take_suffix(lf_span *text, const char *suffix);
bool lf_take_through(lf_span *text, const char *word);
bool lf_has_suffix(lf_span text, const char *suffix);
bool lf_contains(lf_span text, const char *word);

/* Takes the digits that start `text`, and returns their value. Returns -1 if there are none, or if
 * the value is above INT32_MAX. */
int32_t lf_take_count(lf_span *text);
/* Takes what precedes the next `separator`, and the separator. */
static inline lf_span lf_take_until(lf_span *text, char separator)
{
    const char *found = text->size ? memchr(text->data, separator, text->size) : NULL;
    lf_span taken = lf_before(*text, found ? (size_t)(found - text->data) : text->size);
    *text = lf_from(*text, taken.size + (found != NULL));
    return taken;
}

#endif
