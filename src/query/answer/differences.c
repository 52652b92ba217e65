#include "query/answer/differences.h"

#include "base/intern.h"

/* Steps over the next word, which is empty at the end. */
static lf_span take_word(const char **text)
{
    *text += strspn(*text, " ");
    lf_span word = {*text, strcspn(*text, " ")};
    *text += word.size;
    return word;
}

/* The words of `text` that `other` lacks, or has fewer of; with `gap` for each run of the rest. */
static const char *own_words(lf_arena *arena, const char *text, const char *other, const char *gap)
{
    lf_interner words = {0};
    size_t *counts = lf_zalloc(strlen(other) + 1, sizeof *counts);
    for (lf_span word = take_word(&other); word.size; word = take_word(&other))
        counts[lf_intern(&words, word)]++;
    lf_buffer own = {0};
    bool is_in_gap = false;
    for (lf_span word = take_word(&text); word.size; word = take_word(&text)) {
        int32_t number = lf_intern_find(&words, word);
        bool is_shared = number >= 0 && counts[number];
        if (is_shared) {
            counts[number]--;
            word = lf_span_of(is_in_gap ? "" : gap);
        }
        is_in_gap = is_shared;
        lf_buffer_add_text(&own, own.size && word.size ? " " : "");
        lf_buffer_add(&own, word.data, word.size);
    }
    /* The last of a list with commas. */
    own.size -= lf_ends_with(lf_buffer_text(&own), ",");
    const char *kept = lf_arena_text(arena, lf_buffer_text(&own));
    lf_buffer_free(&own);
    lf_interner_free(&words);
    free(counts);
    return kept;
}

const char *lf_difference(lf_arena *arena, const char *key, const char *before, const char *after,
                          size_t whole)
{
    if (*before && *after && LF_MAX(strlen(before), strlen(after)) > whole) {
        const char *gone = own_words(arena, before, after, "");
        const char *come = own_words(arena, after, before, "");
        if (!*gone && !*come)
            return lf_arena_format(arena, "%s: the same words in another order", key);
        if (!*gone || !*come)
            return lf_arena_format(arena, "%s: %s %s%s", key, *come ? "added" : "removed", come,
                                   gone);
        return lf_arena_format(arena, "%s: %s -> %s", key, own_words(arena, before, after, "..."),
                               own_words(arena, after, before, "..."));
    }
    return lf_arena_format(arena, "%s: %s -> %s", key, *before ? before : "unset",
                           *after ? after : "unset");
}

lf_lines lf_changes_between(const lf_answer *answer, const lf_group *track, size_t before,
                            size_t at)
{
    enum { LONG_VALUE = 40 };
    const lf_keyed *both[] = {&answer->catalog->labels, &answer->catalog->facts};
    lf_lines found = {0};
    for (size_t i = 0; i < LF_COUNT(both); i++)
        for (size_t k = 0; k < both[i]->count; k++) {
            const char *key = both[i]->keys[k], *const *column = both[i]->values[k];
            const char *old = lf_config_value(answer->catalog, column, track->configs[before]);
            const char *new = lf_config_value(answer->catalog, column, track->configs[at]);
            if (!lf_same(old, new) && !lf_same(key, track->key) && !lf_same(key, "date") &&
                !lf_same(key, "repeat"))
                LF_PUSH(found, lf_difference(answer->arena, key, old, new, LONG_VALUE));
        }
    return found;
}

const char *lf_changes_cell(const lf_answer *answer, const lf_group *track, size_t at)
{
    lf_lines changed = lf_changes_between(answer, track, at ? at - 1 : 0, at);
    const char *text = "";
    for (size_t i = 0; i < changed.count; i++)
        text = lf_arena_format(answer->arena, "%s%s%s", text, i ? "; " : "", changed.items[i]);
    free(changed.items);
    return text;
}
