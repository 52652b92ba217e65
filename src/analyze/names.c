#include "analyze/names.h"

#include <ctype.h>

#include "base/words.h"

/* The Itanium C++ ABI's demangler, from the C++ runtime, which has no C header. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

const char *lf_demangle(lf_arena *arena, const char *symbol)
{
    /* Without the prefix, a function called `f` would be decoded as the type float. */
    if (!lf_starts_with(symbol, "_Z"))
        return symbol;
    /* The whole symbol, else the part before a suffix that the demangler does not know. */
    size_t lengths[] = {strlen(symbol), strcspn(symbol, ".#@ ")};
    for (size_t i = 0; i < LF_COUNT(lengths); i++) {
        int status;
        char *plain = __cxa_demangle(lf_arena_span(arena, (lf_span){symbol, lengths[i]}), NULL,
                                     NULL, &status);
        if (status == -1)
            lf_fatal("out of memory while demangling a name");
        if (plain) {
            const char *function = lf_arena_format(arena, "%s%s", plain, symbol + lengths[i]);
            free(plain);
            return function;
        }
    }
    return symbol;
}

/* The end of the bracket that opens at `text`, or NULL if the name is cut off inside it. */
static const char *skip_brackets(const char *text)
{
    int angles = 0, others = 0;
    do {
        if (!*text)
            return NULL;
        others += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
        /* Within parentheses, < and > may be operators. */
        if (!others)
            angles += (*text == '<') - (*text == '>');
        text++;
    } while (angles > 0 || others > 0);
    return text;
}

/* The length of the "(anonymous namespace)" or operator name that starts `text`, or 0. These are
 * kept whole, although they have brackets or spaces. */
static size_t verbatim_length(const char *text, bool starts_word)
{
    static const char anonymous[] = "(anonymous namespace)", keyword[] = "operator";
    size_t size = sizeof keyword - 1;
    if (lf_starts_with(text, anonymous))
        return sizeof anonymous - 1;
    if (!starts_word || !lf_starts_with(text, keyword) || isalnum((unsigned char)text[size]) ||
        text[size] == '_')
        return 0;
    if (lf_starts_with(text + size, "()"))
        return size + 2;
    if (text[size] == ' ')
        return size + strcspn(text + size, "(<");
    size_t symbols = strspn(text + size, "+-*/%^&|~!=<>,[]");
    /* In operator=<T>, the last symbol opens the template arguments. */
    bool is_template = symbols > 1 && text[size + symbols - 1] == '<' && text[size + symbols] &&
                       !strchr("( ", text[size + symbols]);
    return size + symbols - is_template;
}

const char *lf_function_family(lf_arena *arena, const char *function)
{
    char *family = lf_arena_text(arena, function), *end = family;
    const char *next = function;
    while (*next && *next != '.' && *next != '#') {
        size_t kept = verbatim_length(next, end == family || end[-1] == ':');
        if (kept) {
            memcpy(end, next, kept);
            end += kept;
            next += kept;
        } else if ((*next == '(' && end > family) || lf_starts_with(next, " [")) {
            break;
        } else if (strchr("<([{", *next)) {
            next = skip_brackets(next);
            if (!next)
                return "";
        } else if (*next == ' ') {
            if (*++next != '<')
                end = family; /* that was the return type */
        } else {
            *end++ = *next++;
        }
    }
    *end = '\0';
    return lf_starts_with(next, "...") ? "" : family + strspn(family, "*&");
}

bool lf_looks_like_path(const char *function)
{
    const size_t at = strcspn(function, "/<({[");
    return function[at] == '/' && !lf_has_suffix((lf_span){function, at}, "operator");
}
