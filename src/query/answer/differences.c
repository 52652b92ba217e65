#include "query/answer/differences.h"

#include "base/intern.h"
#include "base/words.h"
#include "model/settings.h"
#include "study/builds.h"
#include "study/caveats.h"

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

static const char *join_clauses(lf_arena *arena, const char *text, const char *more)
{
    return LF_JOIN(arena, text, *text && *more ? "; " : "", more);
}

/* How the flags of single files differ, unless that is `general`, the difference of the builds. */
static const char *file_flags_between(const lf_answer *answer, int32_t base_config, int32_t config,
                                      const char *general)
{
    enum { MOST_DIFFERENCES = 3, MOST_FILES = 3 };
    lf_arena *arena = answer->arena;
    const lf_detail_rows old = lf_fetch_detail(answer->detail, base_config)->flags,
                         now = lf_fetch_detail(answer->detail, config)->flags;
    lf_interner names = {0}, differences = {0};
    const lf_detail_row **named = lf_alloc(old.count, sizeof *named);
    lf_texts *files = lf_zalloc(now.count, sizeof *files); /* by difference */
    for (size_t i = old.count; i--;)
        named[lf_intern(&names, lf_span_of(old.items[i].file))] = &old.items[i];
    for (size_t i = 0; i < now.count; i++) {
        const int32_t number = lf_intern_find(&names, lf_span_of(now.items[i].file));
        const char *text =
            number < 0 || named[number]->options == now.items[i].options
                ? ""
                : flags_between(arena, lf_reduce_flags(named[number]->options, arena),
                                lf_reduce_flags(now.items[i].options, arena));
        if (*text && !lf_same(text, general)) {
            lf_texts *list = &files[lf_intern(&differences, lf_span_of(text))];
            LF_PUSH(*list, now.items[i].file);
        }
    }
    const char *text = "";
    for (size_t d = 0; d < differences.keys.count; d++) {
        if (d < MOST_DIFFERENCES)
            text = join_clauses(arena, text,
                                LF_JOIN(arena, "flags of ",
                                        lf_list(arena, files[d].items, files[d].count, MOST_FILES),
                                        strchr(differences.keys.items[d].data, ':')));
        free(files[d].items);
    }
    if (differences.keys.count > MOST_DIFFERENCES)
        text = join_clauses(arena, text, "flags of more files");
    free(files);
    free(named);
    lf_interner_free(&differences);
    lf_interner_free(&names);
    return text;
}

/* The settings can be compared only if both reports have the environment. */
static bool both_have_settings(const lf_catalog *catalog, int32_t base_config, int32_t config)
{
    const char *const *recorded = lf_keyed_column(&catalog->facts, LF_ENVIRONMENT_FACT);
    return recorded && *lf_config_value(catalog, recorded, base_config) &&
           *lf_config_value(catalog, recorded, config);
}

static const char *settings_between(const lf_answer *answer, int32_t base_config, int32_t config)
{
    const lf_catalog *catalog = answer->catalog;
    const char *text = "";
    if (!both_have_settings(catalog, base_config, config))
        return text;
    for (size_t k = 0; k < catalog->facts.count; k++) {
        const char *key = catalog->facts.keys[k], *before, *after;
        /* The workers are told of anyway. */
        if (lf_setting_named(lf_span_of(key)) && !lf_same(key, "OMP_NUM_THREADS") &&
            lf_values_differ(catalog, catalog->facts.values[k], base_config, config, &before,
                             &after))
            text = join_clauses(answer->arena, text,
                                lf_difference(answer->arena, key, before, after, SIZE_MAX));
    }
    return text;
}

void lf_note_build_differences(const lf_answer *answer, int32_t base_config, int32_t config)
{
    enum { LONG_NAME = 60 };
    lf_arena *arena = answer->arena;
    const lf_build old = lf_build_of_config(answer->catalog, base_config, arena),
                   new = lf_build_of_config(answer->catalog, config, arena);
    const char *layouts[] = {layout_of(answer, base_config), layout_of(answer, config)};
    const char *flags = flags_between(arena, old.flags, new.flags);
    const char *parts[] = {
        *old.compiler && *new.compiler && !lf_same(old.compiler, new.compiler)
            ? lf_difference(arena, "compiler", old.compiler, new.compiler, LONG_NAME)
            : "",
        flags, file_flags_between(answer, base_config, config, flags),
        settings_between(answer, base_config, config),
        *layouts[0] && *layouts[1] && !lf_same(layouts[0], layouts[1])
            ? LF_JOIN(arena, "layout: ", layouts[0], " -> ", layouts[1])
            : ""};
    const char *text = "";
    for (size_t i = 0; i < LF_COUNT(parts); i++)
        text = join_clauses(arena, text, parts[i]);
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
    const bool has_settings =
        both_have_settings(answer->catalog, track->configs[before], track->configs[at]);
    lf_texts found = {0};
    for (size_t i = 0; i < LF_COUNT(both); i++)
        for (size_t k = 0; k < both[i]->count; k++) {
            const char *key = both[i]->keys[k], *const *column = both[i]->values[k];
            const char *old = lf_config_value(answer->catalog, column, track->configs[before]);
            const char *new = lf_config_value(answer->catalog, column, track->configs[at]);
            const char *const *label = i ? lf_keyed_column(both[0], key) : NULL;
            const bool is_also_label =
                label && lf_same(new, lf_config_value(answer->catalog, label, track->configs[at]));
            if (!lf_same(old, new) && !lf_same(key, track->key) && !lf_same(key, "date") &&
                !is_also_label && !lf_same(key, "repeat") &&
                (has_settings || !lf_is_of_environment(key)) &&
                !(job && lf_find_job_metric(&job->metrics, key)))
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
