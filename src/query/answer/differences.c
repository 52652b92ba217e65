#include "query/answer/differences.h"

#include "base/intern.h"
#include "base/words.h"
#include "study/builds.h"

/* Steps over the next word, which is empty at the end. */
static lf_span take_word(const char **text)
{
    *text += strspn(*text, " ");
    lf_span word = {*text, strcspn(*text, " ")};
    *text += word.size;
    return word;
}

/* The words of `text` that `other` lacks, or has fewer of. Each run of shared words is replaced by
 * `gap`. */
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
    /* If the words came from a list with commas, drop the comma after the last. */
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

/* The flags of `own` that `other` lacks. Of many, the first few are kept, as a compiler records the
 * optimisation level and the target first. */
static const char *own_flags(lf_arena *arena, const char *own, const char *other)
{
    enum { MOST = 5 };
    const char *all = own_words(arena, own, other, "");
    size_t count = 0, kept = 0;
    for (lf_span rest = lf_span_of(all); rest.size;) {
        lf_span flag = lf_take_until(&rest, ' ');
        kept = ++count <= MOST ? (size_t)(flag.data - all) + flag.size : kept;
    }
    return count <= MOST + 1
               ? all
               : lf_arena_format(arena, "%.*s and %zu more", (int)kept, all, count - MOST);
}

static const char *flags_between(lf_arena *arena, const char *before, const char *after)
{
    const char *gone = own_flags(arena, before, after), *come = own_flags(arena, after, before);
    if (!*before || !*after)
        return "";
    if (*gone && *come)
        return LF_JOIN(arena, "flags: ", gone, " -> ", come);
    return *gone || *come ? LF_JOIN(arena, "flags: ", *come ? "added " : "removed ", gone, come)
                          : "";
}

/* "2 processes x 4 threads"; "" unless its labels say. */
static const char *layout_of(const lf_answer *answer, int32_t config)
{
    int32_t processes = lf_config_count_label(answer->catalog, config, "processes");
    int32_t threads = lf_config_count_label(answer->catalog, config, "threads");
    if (processes < 1 || threads < 1 ||
        (int64_t)processes * threads != answer->catalog->configs.workers[config])
        return "";
    return lf_arena_format(answer->arena, "%d %s x %s", processes,
                           processes > 1 ? "processes" : "process",
                           lf_counted(answer->arena, (size_t)threads, "thread"));
}

void lf_note_build_differences(const lf_answer *answer, int32_t base_config, int32_t config)
{
    enum { LONG_NAME = 60 };
    lf_arena *arena = answer->arena;
    const lf_build old = lf_build_of_config(answer->catalog, base_config, arena),
                   new = lf_build_of_config(answer->catalog, config, arena);
    const char *layouts[] = {layout_of(answer, base_config), layout_of(answer, config)};
    const char *parts[] = {
        *old.compiler && *new.compiler && !lf_same(old.compiler, new.compiler)
            ? lf_difference(arena, "compiler", old.compiler, new.compiler, LONG_NAME)
            : "",
        flags_between(arena, old.flags, new.flags),
        *layouts[0] && *layouts[1] && !lf_same(layouts[0], layouts[1])
            ? LF_JOIN(arena, "layout: ", layouts[0], " -> ", layouts[1])
            : ""};
    const char *text = "";
    for (size_t i = 0; i < LF_COUNT(parts); i++)
        text = LF_JOIN(arena, text, *text && *parts[i] ? "; " : "", parts[i]);
    if (*text)
        lf_section_note(answer->result, "The reports differ in %s.", text);
}

lf_texts lf_changes_between(const lf_answer *answer, const lf_group *track, size_t before,
                            size_t at)
{
    enum { LONG_VALUE = 40 };
    const lf_keyed *both[] = {&answer->catalog->labels, &answer->catalog->facts};
    /* A metric is an outcome, and no cause. */
    const lf_job_requests *job = answer->query->contents->requests;
    lf_texts found = {0};
    for (size_t i = 0; i < LF_COUNT(both); i++)
        for (size_t k = 0; k < both[i]->count; k++) {
            const char *key = both[i]->keys[k], *const *column = both[i]->values[k];
            const char *old = lf_config_value(answer->catalog, column, track->configs[before]);
            const char *new = lf_config_value(answer->catalog, column, track->configs[at]);
            if (!lf_same(old, new) && !lf_same(key, track->key) && !lf_same(key, "date") &&
                !lf_same(key, "repeat") && !(job && lf_find_job_metric(&job->metrics, key)))
                LF_PUSH(found, lf_difference(answer->arena, key, old, new, LONG_VALUE));
        }
    return found;
}

const char *lf_changes_cell(const lf_answer *answer, const lf_group *track, size_t at)
{
    lf_texts changed = lf_changes_between(answer, track, at ? at - 1 : 0, at);
    const char *text = "";
    for (size_t i = 0; i < changed.count; i++)
        text = lf_arena_format(answer->arena, "%s%s%s", text, i ? "; " : "", changed.items[i]);
    free(changed.items);
    return text;
}
