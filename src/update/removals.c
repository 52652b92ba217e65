#include "update/removals.h"

#include "base/hash.h"
#include "update/actions.h"
#include "update/relabel.h"

static lf_hash128 key_of(const char *path, const char *hash, const char *detail)
{
    const uint64_t parts[] = {lf_hash(lf_span_of(path)), lf_hash(lf_span_of(hash)),
                              lf_hash(lf_span_of(detail))};
    return lf_hash128_of((lf_span){(const char *)parts, sizeof parts});
}

/* Adds a key to the set, and returns whether it is new. */
static bool add(lf_interner *set, lf_hash128 key)
{
    size_t known = set->keys.count;
    return (size_t)lf_intern(set, (lf_span){(const char *)&key, sizeof key}) == known;
}

static bool has(const lf_interner *set, lf_hash128 key)
{
    return lf_intern_find(set, (lf_span){(const char *)&key, sizeof key}) >= 0;
}

static void add_content(lf_removals *removals, const lf_stored_export *export, const char *hash)
{
    size_t number = (size_t)lf_intern(&removals->hashes, lf_span_of(hash));
    if (number == removals->last_contents.count)
        LF_PUSH(removals->last_contents, -1);
    int32_t *last = &removals->last_contents.items[number];
    LF_PUSH(removals->contents, (lf_removed_content){export, *last});
    *last = (int32_t)removals->contents.count - 1;
}

void lf_removals_add(lf_removals *removals, const lf_stored_export *export, bool bars)
{
    const lf_export_freshness *freshness = &export->freshness;
    if (add(&removals->listed, key_of(export->path, export->hash, export->labels)))
        LF_PUSH(removals->list, export);
    if (!bars)
        return;
    if (*freshness->stamp)
        add(&removals->barred, key_of(export->path, freshness->stamp, ""));
    if (export->status == LF_EXPORT_REJECTED) {
        add(&removals->barred, key_of(export->path, export->hash, export->message));
        return;
    }
    add(&removals->paths, key_of(export->path, "", ""));
    add_content(removals, export, export->hash);
    if (*freshness->seen_hash && !lf_same(freshness->seen_hash, export->hash))
        add_content(removals, export, freshness->seen_hash);
}

void lf_removals_free(lf_removals *removals)
{
    free(removals->list.items);
    lf_interner_free(&removals->listed);
    lf_interner_free(&removals->barred);
    lf_interner_free(&removals->paths);
    lf_interner_free(&removals->hashes);
    free(removals->last_contents.items);
    free(removals->contents.items);
}

static lf_action action_for(const lf_stored_export *removed, const char *path, const char *labels,
                            lf_arena *arena)
{
    lf_label_case label_case = LF_SAME_LABELS;
    if (!lf_same(labels, removed->labels))
        label_case =
            lf_adds_no_label(labels, removed->labels, arena) ? LF_FEWER_LABELS : LF_OTHER_LABELS;
    return lf_choose_action(lf_same(path, removed->path) ? LF_REMOVED_HERE : LF_REMOVED_ELSEWHERE,
                            label_case, (lf_likeness){LF_IDENTICAL, LF_POSSIBLY_SAME_EXECUTION});
}

bool lf_bars_content(const lf_removals *removals, const char *path, const char *hash,
                     const lf_labelling *labelling)
{
    int32_t number = lf_intern_find(&removals->hashes, lf_span_of(hash));
    if (number < 0)
        return false;
    lf_arena arena = {0};
    const char *labels = lf_labelling_format(labelling, &arena);
    const lf_removed_content *contents = removals->contents.items;
    int32_t at = removals->last_contents.items[number];
    while (at >= 0 && action_for(contents[at].export, path, labels, &arena) != LF_SKIP)
        at = contents[at].previous;
    lf_arena_free(&arena);
    return at >= 0;
}

bool lf_bars_rejection(const lf_removals *removals, const char *path, const char *hash,
                       const char *message)
{
    return has(&removals->barred, key_of(path, hash, message));
}

bool lf_bars_stamp(const lf_removals *removals, const char *path, const char *stamp)
{
    return has(&removals->barred, key_of(path, stamp, ""));
}

bool lf_was_removed(const lf_removals *removals, const char *path, const lf_labelling *labelling)
{
    if (!has(&removals->paths, key_of(path, "", "")))
        return false;
    lf_arena arena = {0};
    const char *labels = lf_labelling_format(labelling, &arena);
    bool found = false;
    for (size_t i = 0; !found && i < removals->list.count; i++) {
        const lf_stored_export *it = removals->list.items[i];
        found = it->status != LF_EXPORT_REJECTED && lf_same(it->path, path) &&
                lf_adds_no_label(labels, it->labels, &arena);
    }
    lf_arena_free(&arena);
    return found;
}

static int by_path(const void *a, const void *b)
{
    const lf_stored_export *x = *(const lf_stored_export *const *)a,
                           *y = *(const lf_stored_export *const *)b;
    int order = lf_natural_order(x->path, y->path);
    order = order ? order : lf_natural_order(x->labels, y->labels);
    return order ? order : strcmp(x->hash, y->hash);
}

lf_removed lf_removals_table(const lf_removals *removals, const lf_exports *exports)
{
    lf_interner present = {0};
    for (size_t row = 0; removals->list.count && row < exports->rows; row++)
        add(&present, key_of(exports->path[row], exports->hash[row], exports->labels[row]));
    LF_VECTOR(const lf_stored_export *) sorted = {0};
    for (size_t i = 0; i < removals->list.count; i++) {
        const lf_stored_export *it = removals->list.items[i];
        if (!has(&present, key_of(it->path, it->hash, it->labels)))
            LF_PUSH(sorted, it);
    }
    LF_SORT(sorted, by_path);
    lf_removed table = LF_EMPTY(removed);
    for (size_t i = 0; i < sorted.count; i++) {
        const lf_stored_export *it = sorted.items[i];
        size_t row = lf_table_add_row(&table.table);
        table.path[row] = it->path;
        table.status[row] = (int8_t)it->status;
        table.message[row] = it->message;
        table.labels[row] = it->labels;
        table.hash[row] = it->hash;
        table.seen_hash[row] = it->freshness.seen_hash;
        table.stamp[row] = it->freshness.stamp;
    }
    free(sorted.items);
    lf_interner_free(&present);
    return table;
}
