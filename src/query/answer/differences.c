#include "query/answer/differences.h"

#include <string.h>

/* Long values, such as compiler flags, without the words that both start and end with. */
static void add_difference(lf_buffer *text, const char *before, const char *after)
{
    enum { LONG_VALUE = 40 };
    const char *values[] = {*before ? before : "unset", *after ? after : "unset"};
    size_t sizes[] = {strlen(values[0]), strlen(values[1])}, head = 0, tail = 0;
    size_t common = LF_MAX(sizes[0], sizes[1]) > LONG_VALUE ? LF_MIN(sizes[0], sizes[1]) : 0;
    for (size_t i = 0; i < common && values[0][i] == values[1][i]; i++)
        head = values[0][i] == ' ' ? i + 1 : head;
    for (size_t i = 1; head + i < common && values[0][sizes[0] - i] == values[1][sizes[1] - i]; i++)
        tail = values[0][sizes[0] - i] == ' ' ? i : tail;
    for (size_t i = 0; i < LF_COUNT(values); i++)
        lf_buffer_format(text, "%s%s%.*s%s", i ? " -> " : "", head ? "... " : "",
                         (int)(sizes[i] - head - tail), values[i] + head, tail ? " ..." : "");
}

lf_lines lf_changes_at(const lf_answer *answer, const lf_group *track, size_t at)
{
    const lf_keyed *both[] = {&answer->catalog->labels, &answer->catalog->facts};
    lf_lines found = {0};
    lf_buffer text = {0};
    for (size_t i = 0; at && i < LF_COUNT(both); i++)
        for (size_t k = 0; k < both[i]->count; k++) {
            const char *key = both[i]->keys[k];
            const char *before =
                lf_config_value(answer->catalog, both[i]->values[k], track->configs[at - 1]);
            const char *after =
                lf_config_value(answer->catalog, both[i]->values[k], track->configs[at]);
            if (lf_same(before, after) || lf_same(key, track->key) || lf_same(key, "date") ||
                lf_same(key, "repeat"))
                continue;
            text.size = 0;
            add_difference(&text, before, after);
            LF_PUSH(found, lf_arena_format(answer->arena, "%s: %s", key, lf_buffer_text(&text)));
        }
    lf_buffer_free(&text);
    return found;
}

const char *lf_changes_cell(const lf_answer *answer, const lf_group *track, size_t at)
{
    lf_lines changed = lf_changes_at(answer, track, at);
    const char *text = "";
    for (size_t i = 0; i < changed.count; i++)
        text = lf_arena_format(answer->arena, "%s%s%s", text, i ? "; " : "", changed.items[i]);
    free(changed.items);
    return text;
}
