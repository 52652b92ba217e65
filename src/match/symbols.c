#include "match/symbols.h"

#include "analyze/names.h"
#include "base/words.h"

#include <ctype.h>

static const char digits[] = "0123456789", clone_bracket[] = " [clone ";

/* Where the suffixes of a name start. Dots in a C++ signature are not suffixes. */
static size_t head_length(const char *name)
{
    const char *bracket = strstr(name, clone_bracket), *signature_end = strrchr(name, ')');
    size_t from = signature_end ? (size_t)(signature_end - name) : 0;
    if (bracket)
        return (size_t)(bracket - name);
    return lf_ends_with(name, "...") ? strlen(name) : from + strcspn(name + from, ".#");
}

/* Intel's compilers add one capital letter to the version for each processor. */
static bool is_clone_mark(lf_span word)
{
    static const char *const marks[] = {"isra", "constprop",  "part",   "cold",       "lto_priv",
                                        "llvm", "localalias", "__uniq", "specialized"};
    for (size_t i = 0; i < LF_COUNT(marks); i++)
        if (lf_span_is(word, marks[i]))
            return true;
    return word.size == 1 && isupper((unsigned char)*word.data);
}

/* The suffixes that are no marks of a clone, as "._omp_fn.2". An address such as "#0x4010" goes. */
static const char *lasting_suffixes(lf_arena *arena, const char *suffixes)
{
    char *kept = lf_arena_text(arena, suffixes), *end = kept;
    bool is_dropping = false;
    for (const char *next = suffixes; *(next += strcspn(next, ".#")) == '.';) {
        const lf_span word = {next + 1, strcspn(next + 1, ".#]")};
        if (strspn(word.data, digits) < word.size)
            is_dropping = is_clone_mark(word);
        if (!is_dropping) {
            memcpy(end, next, word.size + 1);
            end += word.size + 1;
        }
        next += word.size + 1;
    }
    *end = '\0';
    return kept;
}

static const char *join_module(lf_arena *arena, const char *module, const char *mark,
                               size_t mark_length)
{
    return lf_arena_format(arena, "%.*s_%s", (int)(mark - module), module, mark + mark_length);
}

/* Procedure f of module m is __m_MOD_f to GCC, m_mp_f_ to Intel, _QMmPf to Flang, and m_f_ to
 * NVIDIA and AMD. All become m_f. */
static const char *common_spelling(lf_arena *arena, const char *name)
{
    name = lf_demangle(arena, name);
    const char *mark = lf_starts_with(name, "__") ? strstr(name, "_MOD_") : NULL;
    if (mark && mark > name + 2)
        return join_module(arena, name + 2, mark, strlen("_MOD_"));
    mark = lf_starts_with(name, "_QM") ? strchr(name, 'P') : NULL;
    if (mark)
        return join_module(arena, name + strlen("_QM"), mark, 1);
    if (lf_starts_with(name, "_QP"))
        return name + strlen("_QP");
    if (lf_same(name, "_QQmain"))
        return "MAIN";
    lf_span bare = lf_span_of(name);
    if (*name == '_' || !lf_has_suffix(bare, "_"))
        return name;
    while (lf_take_suffix(&bare, "_"))
        continue;
    name = lf_arena_span(arena, bare);
    mark = strstr(name, "_mp_");
    return mark ? join_module(arena, name, mark, strlen("_mp_")) : name;
}

/* Takes a number and what precedes it from the end of a name, and gives the number. */
static bool take_last_number(lf_span *name, const char *before, lf_span *number)
{
    lf_span rest = *name;
    while (rest.size && isdigit((unsigned char)rest.data[rest.size - 1]))
        rest.size--;
    *number = lf_from(*name, rest.size);
    if (!number->size || !lf_take_suffix(&rest, before))
        return false;
    *name = rest;
    return true;
}

/* Two compilers put a region's line in its name, where an edit would change it: NVIDIA's
 * __nv_f__PARALLEL_F1L39_2, and L_f_39__par_region0_2_0 of Intel's classic ones. */
static bool take_named_region(lf_arena *arena, lf_span *head, const char **region)
{
    lf_span name = *head, number, line;
    const char *par = strstr(head->data, "__par_");
    char compiler;
    if (lf_take_prefix(&name, "__nv_")) {
        (void)lf_take_suffix(&name, "_");
        if (!take_last_number(&name, "_", &number) || !take_last_number(&name, "L", &line) ||
            !take_last_number(&name, "_F", &line))
            return false;
        (void)lf_take_suffix(&name, "_PARALLEL");
        compiler = 'n';
    } else {
        if (!par)
            return false;
        name.size = (size_t)(par - name.data);
        number = (lf_span){par, strlen("__par_") + strcspn(par + strlen("__par_"), "_")};
        if (!lf_take_prefix(&name, "L_") || !take_last_number(&name, "_", &line))
            return false;
        compiler = 'k';
    }
    *head = name;
    *region = lf_arena_format(arena, "%c%.*s", compiler, (int)number.size, number.data);
    return true;
}

static const struct {
    const char *suffix;
    char compiler;
} region_suffixes[] = {
    {"._omp_fn", 'g'}, {".extracted", 'i'}, {".omp_outlined", 'c'}, {".omp_par", 'f'}};

bool lf_may_be_region(const char *printed)
{
    return strstr(printed, "omp_") || strstr(printed, ".extracted") || strstr(printed, "__par_") ||
           lf_starts_with(printed, "__nv_");
}

lf_symbol lf_parse_symbol(lf_arena *arena, const char *printed)
{
    const size_t length = head_length(printed);
    const char *suffixes = lasting_suffixes(arena, printed + length);
    lf_span head = lf_span_of(lf_arena_span(arena, (lf_span){printed, length}));
    bool has_bracket = *suffixes && printed[length] == ' ';
    lf_symbol it = {.plain = LF_JOIN(arena, head.data, has_bracket ? clone_bracket : "", suffixes,
                                     has_bracket ? "]" : ""),
                    .region = ""};
    if (!*it.plain)
        return (lf_symbol){printed, printed, ""};
    for (size_t i = 0; !*it.region && i < LF_COUNT(region_suffixes); i++)
        if (strstr(suffixes, region_suffixes[i].suffix))
            it.region = lf_arena_format(arena, "%c%s", region_suffixes[i].compiler, suffixes);
    if (*it.region || take_named_region(arena, &head, &it.region))
        suffixes = "";
    it.function = LF_JOIN(arena, common_spelling(arena, lf_arena_span(arena, head)), suffixes);
    return it;
}

const char *lf_symbol_key(lf_arena *arena, lf_symbol symbol)
{
    return *symbol.region ? LF_JOIN(arena, symbol.function, "\n", symbol.region) : symbol.function;
}

/* Whether a version starts here: -2.31, -r0.3.20, a build's hash as in -a34b3233, the 3.12 of
 * libpython3.12, or .cpython-312. The digits of libhdf5 and libfftw3 are part of the name. */
static bool starts_version(lf_span rest)
{
    const size_t hash_length = 8;
    const char *text = rest.data;
    if (*text == '-')
        return isdigit((unsigned char)text[1 + (text[1] == 'r')]) ||
               strspn(text + 1, "0123456789abcdef") >= hash_length;
    const size_t number = strspn(text, digits);
    return (number && number + 1 < rest.size && text[number] == '.' &&
            isdigit((unsigned char)text[number + 1])) ||
           lf_has_prefix(rest, ".cpython-");
}

const char *lf_without_version(lf_arena *arena, const char *module)
{
    const char *end = lf_ends_with(module, ".so") ? strrchr(module, '.') : strstr(module, ".so.");
    if (!end)
        return module;
    const lf_span stem = {module, (size_t)(end - module)};
    size_t length = stem.size > 0;
    while (length < stem.size && !starts_version(lf_from(stem, length)))
        length++;
    return lf_arena_format(arena, "%.*s.so", (int)length, module);
}
