#include "job/pattern.h"

#include "job/labels.h"

bool lf_has_wildcard(const char *text)
{
    return strpbrk(text, "*{");
}

static const char *check_component(const char *component, lf_arena *arena)
{
    if (strstr(component, "**"))
        return lf_same(component, "**") ? NULL : "** must stand alone between slashes";
    for (const char *at = component; (at = strpbrk(at, "*{"));) {
        const char *end = *at == '*' ? at : strchr(at, '}');
        if (!end)
            return "a { is not closed";
        if (end[1] == '*' || end[1] == '{')
            return "two wildcards in a row cannot be told apart";
        if (*at == '{') {
            const char *key = lf_arena_span(arena, (lf_span){at + 1, (size_t)(end - at - 1)});
            const char *problem = lf_label_problem(key, NULL);
            if (problem)
                return lf_arena_format(arena, "{%s} does not name a label: %s", key, problem);
        }
        at = end + 1;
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

/* The first place, from `name` on, where `literal` stands; at the very end if `is_last`. */
static const char *find_literal(const char *name, lf_span literal, bool is_last)
{
    size_t size = strlen(name);
    if (size < literal.size)
        return NULL;
    for (size_t at = is_last ? size - literal.size : 0; at + literal.size <= size; at++)
        if (memcmp(name + at, literal.data, literal.size) == 0)
            return name + at;
    return NULL;
}

static bool capture(lf_span key, lf_span value, lf_arena *arena, lf_pairs *captures)
{
    const char *label = lf_arena_span(arena, key), *earlier = lf_pairs_get(*captures, label);
    if (!earlier)
        lf_pairs_set(captures, arena, label, lf_arena_span(arena, value));
    return !earlier || lf_span_is(value, earlier);
}

bool lf_component_matches(const char *component, const char *name, lf_arena *arena,
                          lf_pairs *captures)
{
    size_t head = strcspn(component, "*{");
    if (strncmp(component, name, head) != 0 || (!head && *name == '.'))
        return false;
    name += head;
    for (const char *at = component + head; *at;) {
        const char *end = *at == '*' ? at : at + strcspn(at, "}");
        lf_span literal = {end + 1, strcspn(end + 1, "*{")};
        size_t fewest = *at == '{';
        const char *found = fewest && !*name
                                ? NULL
                                : find_literal(name + fewest, literal, !literal.data[literal.size]);
        if (!found ||
            (*at == '{' && !capture((lf_span){at + 1, (size_t)(end - at - 1)},
                                    (lf_span){name, (size_t)(found - name)}, arena, captures)))
            return false;
        name = found + literal.size;
        at = literal.data + literal.size;
    }
    return !*name;
}
