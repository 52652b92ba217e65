#include "job/json.h"

#include "base/buffer.h"
#include "base/intern.h"

typedef struct {
    int line;
    const char *start;
} position;

/* Where each value starts, in the order that a walk of the tree meets them. */
typedef struct {
    const char *name;
    LF_VECTOR(position) values;
    size_t next;
} outline;

static int line_at(const char *text, const char *at)
{
    int line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

static bool check_characters(lf_span text, const char *name, lf_error *error)
{
    for (size_t at = 0, size; at < text.size; at += size) {
        uint32_t code;
        size = lf_utf8_decode((lf_span){text.data + at, text.size - at}, &code);
        if (!size || !code)
            return LF_MISUSE(error, "%s:%d: this is not UTF-8 text; save the file as UTF-8", name,
                             line_at(text.data, text.data + at));
    }
    return true;
}

/* Moves *at to the string's closing quote, or to the last character if there is none. Returns what
 * is wrong with the string, or NULL. */
static const char *skip_string(const char **at)
{
    for (const char *c = *at + 1; *c; c++) {
        *at = c;
        if (*c == '"')
            break;
        if (*c == '\n')
            return "a string is not closed on its line";
        if (*c != '\\' || !c[1])
            continue;
        /* cJSON reads a malformed \u as \u0000, and that ends the text early. */
        if (c[1] == 'u' && (strspn(c + 2, "0123456789abcdefABCDEF") < 4 || strspn(c + 2, "0") >= 4))
            return "\\u must be followed by four hexadecimal digits other than 0000; in a path, "
                   "use / or \\\\";
        *at = ++c;
    }
    return NULL;
}

static bool scan(const char *text, outline *into, lf_error *error)
{
    char open[LF_MAX_JSON_DEPTH + 1] = {0};
    int depth = 0, line = 1;
    bool value_is_next = true;
    for (const char *at = text; *at; at++) {
        line += *at == '\n';
        if ((unsigned char)*at <= ' ')
            continue;
        if (value_is_next && *at != ']')
            LF_PUSH(into->values, (position){line, at});
        value_is_next = *at == ':' || *at == '[' || (*at == ',' && open[depth] == '[');
        if (*at == '[' || *at == '{') {
            if (depth == LF_MAX_JSON_DEPTH)
                return LF_MISUSE(error, "%s:%d: nested deeper than the limit of %d levels",
                                 into->name, line, LF_MAX_JSON_DEPTH);
            open[++depth] = *at;
        } else if ((*at == ']' || *at == '}') && depth) {
            depth--;
        } else if (*at == '"') {
            const char *problem = skip_string(&at);
            if (problem)
                return LF_MISUSE(error, "%s:%d: %s", into->name, line, problem);
        }
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most LF_MAX_JSON_DEPTH deep */
static bool annotate(cJSON *item, outline *from, lf_error *error)
{
    if (from->next == from->values.count)
        return LF_MISUSE(error, "%s: this is not valid JSON", from->name);
    position at = from->values.items[from->next++];
    item->valueint = at.line;
    if (cJSON_IsNumber(item)) {
        size_t size = strspn(at.start, "0123456789+-.eE");
        item->valuestring = lf_json_made(cJSON_malloc(size + 1));
        memcpy(item->valuestring, at.start, size);
        item->valuestring[size] = '\0';
        item->type = cJSON_Raw;
    }
    lf_interner keys = {0};
    bool ok = true;
    for (cJSON *child = item->child; ok && child; child = child->next) {
        size_t known = keys.keys.count;
        ok = annotate(child, from, error);
        if (ok && child->string && (size_t)lf_intern(&keys, lf_span_of(child->string)) < known)
            ok = LF_MISUSE(error, "%s:%d: the key \"%s\" is given twice", from->name,
                           lf_json_line(child), child->string);
    }
    lf_interner_free(&keys);
    return ok;
}

static void syntax_error(const char *text, const char *at, const char *name, lf_error *error)
{
    const char *start = at > text && at[-1] != '\n' ? at - 1 : at;
    int shown = (int)LF_MIN(strcspn(start, "\r\n"), 30);
    if (*at && shown)
        lf_error_set(error, LF_EXIT_USAGE,
                     "%s:%d: this is not valid JSON near '%.*s' (JSON allows no trailing comma and "
                     "no comment)",
                     name, line_at(text, at), shown, start);
    else
        lf_error_set(
            error, LF_EXIT_USAGE,
            "%s:%d: this is not valid JSON: something is missing here, or a comma is extra", name,
            line_at(text, at));
}

cJSON *lf_json_parse(lf_span text, const char *name, lf_error *error)
{
    if (!check_characters(text, name, error))
        return NULL;
    lf_buffer copy = {0};
    lf_buffer_add(&copy, text.data, text.size);
    const char *start = lf_buffer_text(&copy), *end = NULL;
    while (lf_starts_with(start, "\xef\xbb\xbf"))
        start += 3;

    outline values = {.name = name};
    cJSON *root = NULL;
    if (scan(start, &values, error)) {
        root = cJSON_ParseWithOpts(start, &end, true);
        if (!root)
            syntax_error(start, end ? end : start, name, error);
    }
    if (root && !annotate(root, &values, error)) {
        cJSON_Delete(root);
        root = NULL;
    }
    free(values.values.items);
    lf_buffer_free(&copy);
    return root;
}

int lf_json_line(const cJSON *item)
{
    return item->valueint;
}

const char *lf_json_scalar(const cJSON *item)
{
    if (cJSON_IsBool(item))
        return cJSON_IsTrue(item) ? "true" : "false";
    return cJSON_IsString(item) || cJSON_IsRaw(item) ? item->valuestring : NULL;
}

void *lf_json_made(void *made)
{
    if (!made)
        lf_fatal("out of memory while building JSON");
    return made;
}

const char *lf_json_print(lf_arena *arena, const cJSON *item)
{
    char *printed = lf_json_made(cJSON_PrintUnformatted(item));
    const char *text = lf_arena_text(arena, printed);
    cJSON_free(printed);
    return text;
}
