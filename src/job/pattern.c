#include "job/pattern.h"

#include "base/words.h"
#include "job/labels.h"

/* A wildcard, and the plain text that follows it. */
typedef struct {
    lf_span key;    /* empty for a `*` */
    lf_span values; /* what follows the colon; or empty */
    lf_span literal;
    bool is_open; /* it takes any text */
    char escaped; /* the one character that {*} or {{} takes; else 0 */
} piece;

bool lf_has_wildcard(const char *text)
{
    return strpbrk(text, "*{");
}

static bool is_escape(const char *text)
{
    return text[0] == '{' && (text[1] == '*' || text[1] == '{') && text[2] == '}';
}

bool lf_is_bare_capture(const char *component)
{
    return *component == '{' && !is_escape(component) &&
           lf_same(component + strcspn(component, ":}"), "}");
}

static bool lists_any(lf_span values)
{
    while (values.size)
        if (lf_span_is(lf_take_until(&values, '|'), "*"))
            return true;
    return false;
}

/* Parses the piece at *at, which is a `*` or a `{` that is closed, and moves *at past it. */
static piece take_piece(const char **at)
{
    const char *end = **at == '*' ? *at : *at + strcspn(*at, "}");
    piece it = {.literal = {end + 1, strcspn(end + 1, "*{")}};
    if (is_escape(*at)) {
        it.escaped = (*at)[1];
    } else if (end > *at) {
        it.values = (lf_span){*at + 1, (size_t)(end - *at - 1)};
        it.key = lf_take_until(&it.values, ':');
    }
    it.is_open = !it.escaped && (!it.values.size || lists_any(it.values));
    *at = it.literal.data + it.literal.size;
    return it;
}

static const char *check_capture(lf_span text, piece it, lf_arena *arena)
{
    const char *key = lf_arena_span(arena, it.key), *problem = lf_label_problem(key, NULL);
    if (problem)
        return lf_arena_format(arena, "{%s} does not name a label: %s", key, problem);
    const char *whole = lf_arena_span(arena, text);
    static const char *const gaps[] = {":}", ":|", ":=", "||", "|=", "|}", "=|", "=}", "=="};
    for (size_t i = 0; i < LF_COUNT(gaps); i++)
        if (strstr(whole, gaps[i]))
            return lf_arena_format(arena, "%s lists an empty value", whole);
    for (lf_span values = it.values; values.size;) {
        const char *value = lf_arena_span(arena, lf_take_until(&values, '|'));
        if (!lf_same(value, "*") && lf_has_wildcard(value))
            return lf_arena_format(arena, "in %s a * must stand alone, and a { cannot", whole);
    }
    return NULL;
}

static const char *check_component(const char *component, lf_arena *arena)
{
    if (strstr(component, "**"))
        return lf_same(component, "**") ? NULL : "** must stand alone between slashes";
    bool touches_open = false;
    for (const char *at = component + strcspn(component, "*{"); *at;) {
        const char *start = at;
        if (*at == '{' && !strchr(at, '}'))
            return "a { is not closed";
        piece it = take_piece(&at);
        if (touches_open && it.is_open)
            return "two wildcards in a row cannot be told apart; limit one, as in "
                   "{n:" LF_DIGITS_ONLY "} or {compiler:gcc|icx}";
        touches_open = it.is_open && !it.literal.size;
        const char *problem =
            *start == '{' && !it.escaped
                ? check_capture((lf_span){start, (size_t)(it.literal.data - start)}, it, arena)
                : NULL;
        if (problem)
            return problem;
    }
    return NULL;
}

const char *lf_pattern_parse(const char *text, lf_arena *arena, lf_pattern *pattern)
{
    const char *next = text + strcspn(text, "*{");
    while (*next && next > text && next[-1] != '/')
        next--;
    *pattern = (lf_pattern){.root = lf_arena_span(arena, (lf_span){text, (size_t)(next - text)})};
    pattern->components = lf_arena_alloc(arena, strlen(next) / 2 + 1, sizeof(const char *));
    while (*next) {
        const char *component = lf_arena_span(arena, (lf_span){next, strcspn(next, "/")});
        const char *problem = check_component(component, arena);
        if (problem)
            return problem;
        pattern->components[pattern->count++] = component;
        next += strlen(component);
        next += strspn(next, "/");
    }
    return NULL;
}

static bool starts_with(lf_span text, lf_span start)
{
    return text.size >= start.size && memcmp(text.data, start.data, start.size) == 0;
}

/* What a wildcard takes of a name, and the value that this stands for. */
typedef struct {
    size_t size;
    lf_span value;
} taking;

/* Whether the wildcard can take `size` bytes of `rest`. `fits[n]` says whether the later pieces
 * match what follows the first n bytes of `rest`. */
static bool can_take(const piece *it, lf_span rest, const bool *fits, size_t size)
{
    return starts_with(lf_from(rest, size), it->literal) && fits[size + it->literal.size];
}

static bool take_listed(const piece *it, lf_span rest, const bool *fits, taking *taken)
{
    *taken = (taking){0};
    for (lf_span values = it->values; values.size;) {
        lf_span value = lf_take_until(&values, '|'), spelling = lf_take_until(&value, '=');
        if (spelling.size > taken->size && !lf_span_is(spelling, "*") &&
            starts_with(rest, spelling) && can_take(it, rest, fits, spelling.size))
            *taken = (taking){spelling.size, value.size ? value : spelling};
    }
    return taken->size;
}

static bool take(const piece *it, lf_span rest, const bool *fits, taking *taken)
{
    size_t size = 0;
    if (it->escaped) {
        *taken = (taking){.size = 1};
        return rest.size && *rest.data == it->escaped && can_take(it, rest, fits, 1);
    }
    if (lf_span_is(it->values, LF_DIGITS_ONLY)) {
        while (size < rest.size && lf_is_digit(rest.data[size]))
            size++;
        while (size && !can_take(it, rest, fits, size))
            size--;
        *taken = (taking){size, lf_before(rest, size)};
        return size;
    }
    if (take_listed(it, rest, fits, taken))
        return true;
    for (size = it->key.size > 0; it->is_open && size <= rest.size; size++) {
        *taken = (taking){size, lf_before(rest, size)};
        if (can_take(it, rest, fits, size))
            return true;
    }
    return false;
}

static bool capture(lf_span key, lf_span value, lf_arena *arena, lf_pairs *captures)
{
    const char *label = lf_arena_span(arena, key), *earlier = lf_pairs_get(*captures, label);
    if (!earlier)
        lf_pairs_set(captures, arena, label, lf_arena_span(arena, value));
    return !earlier || lf_span_is(value, earlier);
}

/* Backtracking is slow with many wildcards. So this first tabulates, from the last piece back,
 * where in the name each piece can start, and then matches in one pass. */
static bool match_pieces(const piece *pieces, size_t count, lf_span name, lf_arena *arena,
                         lf_pairs *captures)
{
    size_t width = name.size + 1;
    bool *fits = lf_arena_alloc(arena, count + 1, width);
    fits[count * width + name.size] = true;
    taking taken;
    for (size_t p = count; p-- > 1;)
        for (size_t at = 0; at < width; at++)
            fits[p * width + at] =
                take(&pieces[p], lf_from(name, at), fits + (p + 1) * width + at, &taken);
    size_t at = 0;
    for (size_t p = 0; p < count; p++) {
        if (!take(&pieces[p], lf_from(name, at), fits + (p + 1) * width + at, &taken) ||
            (pieces[p].key.size && !capture(pieces[p].key, taken.value, arena, captures)))
            return false;
        at += taken.size + pieces[p].literal.size;
    }
    return at == name.size;
}

bool lf_component_matches(const char *component, const char *name, lf_arena *arena,
                          lf_pairs *captures)
{
    /* No file system allows a longer name, and a name needs no more wildcards than it has bytes. */
    enum { LONGEST = 1024 };
    size_t head = strcspn(component, "*{"), count = 0;
    if (strncmp(component, name, head) != 0 || (!head && *name == '.'))
        return false;
    for (const char *at = component + head; *at; count++)
        (void)take_piece(&at);
    if (LF_MAX(strlen(name), count) > LONGEST)
        return false;
    piece *pieces = lf_arena_alloc(arena, count, sizeof *pieces);
    const char *at = component + head;
    for (size_t p = 0; p < count; p++)
        pieces[p] = take_piece(&at);
    return match_pieces(pieces, count, lf_span_of(name + head), arena, captures);
}
