#include "update/relabel.h"

static size_t note_pair(lf_label_guard *guard, const lf_pair *pair)
{
    size_t key = (size_t)lf_intern(&guard->keys, lf_span_of(pair->key));
    if (key == guard->value_counts.count) {
        LF_PUSH(guard->value_counts, 0);
        LF_PUSH(guard->export_counts, 0);
    }
    size_t known = guard->pairs.keys.count;
    int32_t value = lf_intern(&guard->values, lf_span_of(pair->value));
    guard->value_counts.items[key] +=
        (size_t)lf_intern(&guard->pairs, LF_TUPLE((int32_t)key, value)) == known;
    return key;
}

void lf_label_guard_note(lf_label_guard *guard, const lf_labelling *labelling)
{
    guard->export_count++;
    for (size_t i = 0; i < labelling->all.count; i++) {
        size_t key = note_pair(guard, &labelling->all.items[i]);
        guard->export_counts.items[key]++;
    }
    for (size_t run = 0; run < labelling->run_count; run++)
        for (size_t i = 0; i < labelling->runs[run].labels.count; i++)
            note_pair(guard, &labelling->runs[run].labels.items[i]);
}

void lf_label_guard_free(lf_label_guard *guard)
{
    lf_interner_free(&guard->keys);
    lf_interner_free(&guard->values);
    lf_interner_free(&guard->pairs);
    free(guard->value_counts.items);
    free(guard->export_counts.items);
}

static bool tells_runs_apart(const lf_label_guard *guard, int32_t key)
{
    return guard->value_counts.items[key] > 1 ||
           guard->export_counts.items[key] < guard->export_count;
}

/* Whether a change needs --force. Dropping a label does. Changing one that tells runs apart does if
 * the new value is already in use, as two values would become one. It also does if it comes from
 * --label, which was probably meant for new reports and reaches older ones by accident. */
static bool is_refused(const lf_label_guard *guard, const char *name, const char *after)
{
    int32_t key = lf_intern_find(&guard->keys, lf_span_of(name));
    if (guard->force || key < 0)
        return false;
    if (!after)
        return true;
    if (lf_same(name, "app") || !tells_runs_apart(guard, key))
        return false;
    int32_t value = lf_intern_find(&guard->values, lf_span_of(after));
    return lf_pairs_get(guard->command_line, name) ||
           lf_intern_find(&guard->pairs, LF_TUPLE(key, value)) >= 0;
}

/* Appends the changes from `before` to `after`, and returns the labels whose change is refused. */
static lf_pairs compare(const lf_label_guard *guard, lf_pairs before, lf_pairs after,
                        lf_arena *arena, lf_label_changes *changes)
{
    lf_pairs kept = {0};
    for (const lf_pair *it = before.items; it && it < before.items + before.count; it++) {
        const char *value = lf_pairs_get(after, it->key);
        if (value && lf_same(value, it->value))
            continue;
        bool refused = is_refused(guard, it->key, value);
        LF_PUSH(*changes, (lf_label_change){it->key, it->value, value, refused});
        if (refused)
            lf_pairs_set(&kept, arena, it->key, it->value);
    }
    return kept;
}

lf_labelling lf_relabel(const lf_label_guard *guard, const lf_labelling *stored,
                        const lf_labelling *offered, lf_arena *arena, lf_label_changes *changes)
{
    lf_labelling result = *offered;
    lf_labelling kept = {compare(guard, stored->all, offered->all, arena, changes),
                         lf_arena_alloc(arena, stored->run_count, sizeof(lf_run_labels)), 0};
    for (size_t i = 0; i < stored->run_count; i++) {
        const lf_run_labels *run = &stored->runs[i];
        lf_pairs labels =
            compare(guard, run->labels, lf_labels_of_run(offered, arena, run->run), arena, changes);
        if (labels.count)
            kept.runs[kept.run_count++] = (lf_run_labels){run->run, labels};
    }
    lf_labelling_merge(&result, arena, &kept);
    return result;
}

const char *lf_describe_label_change(const lf_label_change *change, lf_arena *arena)
{
    if (change->is_refused)
        return lf_arena_format(arena, "stored exports keep their label '%s'; to %s it, add --force",
                               change->key, change->after ? "overwrite" : "drop");
    if (!change->after)
        return lf_arena_format(arena, "this update drops the label '%s' where it was %s",
                               change->key, change->before);
    return lf_arena_format(arena, "this update changes the label '%s' from %s to %s", change->key,
                           change->before, change->after);
}

bool lf_adds_no_label(const char *offered, const char *stored, lf_arena *arena)
{
    lf_labelling both, more;
    lf_error ignored;
    if (!lf_labelling_parse(stored, "", arena, &both, &ignored) ||
        !lf_labelling_parse(offered, "", arena, &more, &ignored))
        return false;
    lf_labelling_merge(&both, arena, &more);
    return lf_same(lf_labelling_format(&both, arena), stored);
}
