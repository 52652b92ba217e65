#include "base/words.h"

#include "base/bytes.h"
#include "base/memory.h"

int lf_quoted_size(lf_span text)
{
    enum { MOST = 80 };
    size_t size = LF_MIN(text.size, (size_t)MOST);
    while (size && size < text.size && (text.data[size] & 0xc0) == 0x80)
        size--;
    return (int)size;
}

lf_span lf_last_component(lf_span path)
{
    size_t start = path.size;
    while (start && path.data[start - 1] != '/')
        start--;
    return lf_from(path, start);
}

bool lf_take_suffix(lf_span *text, const char *suffix)
{
    size_t size = strlen(suffix);
    if (size > text->size || !lf_is_word(lf_from(*text, text->size - size), suffix))
        return false;
    text->size -= size;
    return true;
}

/* Fast path: returns the next offset at which the first and last bytes of `word` may match. It
 * tests sixteen offsets at a time, and stops when fewer than that are left. */
static size_t skip_unlike(lf_span text, size_t at, const char *word, size_t size)
{
    const signed char fold = 'a' ^ 'A', first = (signed char)(word[0] | fold),
                      last = (signed char)(word[size - 1] | fold);
    for (; at + size - 1 + sizeof(lf_sixteen) <= text.size; at += sizeof(lf_sixteen)) {
        size_t found = lf_first_set(((lf_load_sixteen(text.data + at) | fold) == first) &
                                    ((lf_load_sixteen(text.data + at + size - 1) | fold) == last));
        if (found < sizeof(lf_sixteen))
            return at + found;
    }
    return at;
}

bool lf_take_through(lf_span *text, const char *word)
{
    size_t size = strlen(word);
    for (size_t at = 0; size && (at = skip_unlike(*text, at, word, size)) + size <= text->size;
         at++) {
        lf_span rest = lf_from(*text, at);
        if (lf_take_prefix(&rest, word)) {
            *text = rest;
            return true;
        }
    }
    return !size;
}

bool lf_has_suffix(lf_span text, const char *suffix)
{
    return lf_take_suffix(&text, suffix);
}

bool lf_contains(lf_span text, const char *word)
{
    return lf_take_through(&text, word);
}

int32_t lf_take_count(lf_span *text)
{
    int64_t value = 0;
    size_t size = 0;
    for (; size < text->size && lf_is_digit(text->data[size]); size++) {
        value = value * 10 + (text->data[size] - '0');
        if (value > INT32_MAX)
            return -1;
    }
    *text = lf_from(*text, size);
    return size ? (int32_t)value : -1;
}
