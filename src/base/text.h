/* Text that is not owned: spans, ordering, UTF-8 and spelling suggestions. */
#ifndef LF_BASE_TEXT_H
#define LF_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Bytes with no terminator. */
typedef struct {
    const char *data;
    size_t size;
} lf_span;

static inline lf_span lf_span_of(const char *text)
{
    return (lf_span){text, strlen(text)};
}

static inline bool lf_same(const char *a, const char *b)
{
    return a == b || strcmp(a, b) == 0;
}

static inline bool lf_same_spans(lf_span a, lf_span b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool lf_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool lf_span_is(lf_span span, const char *text);
bool lf_starts_with(const char *text, const char *prefix);
bool lf_ends_with(const char *text, const char *suffix);
/* Whether `text` ends with `ending`, which must not start in the middle of a word. `ending` may
 * leave off a final '/' of the text. */
bool lf_is_end_of(const char *text, const char *ending);
/* What follows the last '/'. */
const char *lf_base_name(const char *path);

/* Whether all of `text` is a finite decimal number. */
bool lf_to_number(const char *text, double *value);

/* Orders runs of digits by value, so run_9 comes before run_10. 0 only for equal texts. */
int lf_natural_order(const char *a, const char *b);
/* The order of label values: numbers first, by value, then the rest naturally. */
int lf_value_order(const char *a, const char *b);

/* The length of the well-formed UTF-8 character that starts `text`, or 0. */
size_t lf_utf8_decode(lf_span text, uint32_t *code);
bool lf_is_utf8(lf_span text);

/* Copies `text` with \xNN for each byte of a control character or of malformed UTF-8.
 * `out` holds LF_ESCAPE_GROWTH * text.size + 1 bytes. Returns the length of the copy. */
enum { LF_ESCAPE_GROWTH = 4 };
size_t lf_escape(lf_span text, char *out);

/* Suggests a choice for a mistyped word: the first that starts with `word`, else the one that is
 * the fewest edits away. Returns NULL if that would change more than two letters in five. */
const char *lf_nearest(const char *word, const char *const *choices, size_t count);

#endif
