#include "aggregate/duplicates.h"

#include "base/log.h"
#include "input/archive/unpacked.h"
#include "model/contents.h"
#include "model/execution.h"
#include "read/read.h"
#include "read/stores/restore.h"

/* A key that more exports share says nothing, as of made-up or one-loop reports. */
enum { MOST_PER_KEY = 64 };

typedef struct {
    size_t entry;
    int32_t previous; /* with the same key, or -1 */
} key_use;

typedef struct {
    const lf_plan *plan;
    const lf_export_entry *entries;
    size_t *originals;
    bool *holds_old_runs; /* it is in the old store, or stands for one that is */
    lf_interner keys;
    LF_VECTOR(int32_t) last_uses; /* by key */
    LF_VECTOR(key_use) uses;
    size_t *last_met; /* by entry: the last one that it was set beside, + 1 */
    bool has_warned;
    lf_places places;
    lf_reader *readers[2];
    lf_restorer *restorers[2];
    lf_arena arena;
} searching;

static const lf_stored_export *stored_of(const searching *state, size_t entry)
{
    return lf_stored_export_of(state->plan, &state->entries[entry]);
}

/* The store that had this execution, or NULL. */
static const lf_listed_store *store_of(const searching *state, size_t entry)
{
    const lf_stored_export *stored = stored_of(state, entry);
    return stored && state->entries[entry].is.origin != LF_REPLACED ? stored->store : NULL;
}

static bool is_only_stored(const lf_export_entry *entry)
{
    return entry->is.origin == LF_KEPT || entry->is.origin == LF_MERGED;
}

static void join(searching *state, size_t duplicate, size_t original)
{
    state->originals[duplicate] = original;
    state->holds_old_runs[original] |= state->holds_old_runs[duplicate];
}

/* False if its file has changed meanwhile. */
static bool load(searching *state, size_t entry, int side, lf_export *export)
{
    const lf_export_entry *it = &state->entries[entry];
    if (!state->readers[side]) {
        state->readers[side] = lf_reader_create(&state->places);
        state->restorers[side] = lf_restorer_create(&state->places, NULL);
    }
    if (is_only_stored(it) || it->is.origin == LF_REUSED) {
        *export = lf_restore(state->restorers[side], stored_of(state, entry));
        return true;
    }
    lf_hash128 content;
    char hash[LF_HASH128_TEXT];
    lf_error ignored;
    if (lf_reader_load(state->readers[side], state->plan->tasks.items[it->is.task].file, it->path,
                       &content, &ignored) != LF_READ_OK)
        return false;
    lf_hash128_format(content, hash);
    return lf_same(hash, it->hash) &&
           lf_reader_parse(state->readers[side], export, &ignored) == LF_READ_OK;
}

/* Of two exports with one hash, either may have lost its files of functions and the like. */
static bool differ_in_extras(const lf_export_entry *a, const lf_export_entry *b)
{
    return a->is.reader == b->is.reader && !lf_same(a->full_hash, b->full_hash);
}

/* Loading may mean opening a store again, which takes as long as many exports. */
static bool is_worth_loading(const lf_export_entry *a, const lf_export_entry *b)
{
    const lf_export_entry *part = a->is.run_count < b->is.run_count ? a : b,
                          *whole = part == a ? b : a;
    for (int32_t r = 0; r < whole->is.run_count; r++)
        if (lf_sketches_agree(&part->runs->is.sketch, &whole->runs[r].is.sketch))
            return true;
    return false;
}

static bool is_one_execution(searching *state, size_t a, size_t b, lf_execution_match enough,
                             lf_surplus *surplus)
{
    const lf_export_entry *x = &state->entries[a], *y = &state->entries[b];
    lf_export first, second;
    bool same_hash = lf_same(x->hash, y->hash);
    if (same_hash && !differ_in_extras(x, y)) {
        *surplus = (lf_surplus){x->is.reader > y->is.reader, y->is.reader > x->is.reader};
        return true;
    }
    if ((!same_hash && !is_worth_loading(x, y)) || !load(state, a, 0, &first) ||
        !load(state, b, 1, &second) ||
        (!same_hash && lf_match_executions(&first, &second, &state->places) < enough))
        return false;
    *surplus = lf_weigh_contents(&first, &second, &state->places);
    return true;
}

/* Whether a new export's labels say nothing that a stored one's do not. */
static bool adds_no_label(searching *state, size_t new, size_t stored)
{
    const lf_task *task = &state->plan->tasks.items[state->entries[new].is.task];
    lf_arena_reset(&state->arena);
    return !store_of(state, new) && is_only_stored(&state->entries[stored]) &&
           lf_adds_no_label(&task->labelling, state->entries[stored].labels, &state->arena);
}

/* The fuller stands for both. Where each has something of its own, the old store's does. */
static void join_fuller(searching *state, size_t a, size_t b, lf_surplus surplus)
{
    bool a_must_stay = state->holds_old_runs[a] && surplus.only_first;
    bool b_must_stay = state->holds_old_runs[b] && surplus.only_second;
    bool b_wins = surplus.only_second > surplus.only_first ||
                  (surplus.only_second == surplus.only_first && state->holds_old_runs[b] &&
                   !state->holds_old_runs[a]);
    if (a_must_stay && b_must_stay)
        return;
    if (b_must_stay || (b_wins && !a_must_stay))
        join(state, a, b);
    else
        join(state, b, a);
}

/* An archive gives way to its unpacked copy, even where a pattern labels the two differently,
 * unless that has lost files. */
static void join_packed(searching *state, size_t count)
{
    lf_content_at *contents = lf_zalloc(count, sizeof *contents);
    for (size_t i = 0; i < count; i++)
        if (state->entries[i].is.run_count && state->entries[i].is.is_on_disk)
            contents[i] = (lf_content_at){state->entries[i].hash, state->entries[i].path};
    size_t *unpacked = lf_find_unpacked(contents, count);
    free(contents);
    for (size_t i = 0; i < count; i++) {
        size_t copy = unpacked[i];
        const lf_export_entry *x = &state->entries[copy], *y = &state->entries[i];
        lf_surplus surplus;
        if (state->holds_old_runs[i] && !state->holds_old_runs[copy] &&
            !lf_same(x->labels, y->labels))
            continue;
        if (differ_in_extras(x, y) && state->originals[copy] == copy &&
            is_one_execution(state, copy, i, LF_SAME_EXECUTION, &surplus) && surplus.only_second)
            join_fuller(state, copy, i, surplus);
        else if (copy != i)
            join(state, i, copy);
    }
    free(unpacked);
}

/* The first entry of each content and labels. */
typedef struct {
    lf_interner keys;
    LF_VECTOR(size_t) firsts; /* by key */
} copy_table;

/* `entry` becomes the first if there is none. */
static size_t *first_copy(searching *state, copy_table *copies, size_t entry, const char *hash,
                          const char *labels)
{
    lf_arena_reset(&state->arena);
    const char *key = lf_arena_format(&state->arena, "%s%s", hash, labels);
    size_t number = (size_t)lf_intern(&copies->keys, lf_span_of(key));
    while (copies->firsts.count <= number)
        LF_PUSH(copies->firsts, entry);
    return &copies->firsts.items[number];
}

/* Returns the one that stands for both. */
static size_t join_copy(searching *state, size_t first, size_t later)
{
    const lf_export_entry *x = &state->entries[first], *y = &state->entries[later];
    lf_surplus surplus;
    if (differ_in_extras(x, y) &&
        is_one_execution(state, first, later, LF_SAME_EXECUTION, &surplus))
        join_fuller(state, first, later, surplus);
    else if (y->is.reader > x->is.reader)
        join(state, first, later);
    else
        join(state, later, first);
    return state->originals[first];
}

/* Equal content and labels. A report that has moved stays one with the stored export that it was,
 * even as its labels change. */
static void join_copies(searching *state, size_t count)
{
    const lf_export_entry *entries = state->entries;
    copy_table copies = {0};
    for (size_t i = 0; i < count; i++) {
        if (!entries[i].is.run_count || state->originals[i] != i)
            continue;
        size_t *first = first_copy(state, &copies, i, entries[i].hash, entries[i].labels);
        if (*first != i)
            *first = join_copy(state, *first, i);
    }
    for (size_t i = 0; i < count; i++) {
        const lf_stored_export *before = store_of(state, i) ? stored_of(state, i) : NULL;
        if (!before || !entries[i].is.run_count || state->originals[i] != i ||
            !entries[i].is.is_on_disk || lf_same(before->labels, entries[i].labels))
            continue;
        size_t left = *first_copy(state, &copies, i, before->hash, before->labels);
        if (!entries[left].is.is_on_disk && state->originals[left] == left)
            join(state, left, i);
    }
    free(copies.firsts.items);
    lf_interner_free(&copies.keys);
}

static bool has_date(const lf_export_entry *entry)
{
    return lf_pairs_get(entry->runs[0].facts, "date") != NULL;
}

static void warn_if_counted_twice(searching *state, size_t a, size_t b)
{
    const lf_export_entry *x = &state->entries[a], *y = &state->entries[b];
    lf_surplus surplus;
    if (state->has_warned || (!is_only_stored(x) && !is_only_stored(y)) ||
        !is_one_execution(state, a, b, LF_SAME_EXECUTION, &surplus))
        return;
    state->has_warned = true;
    lf_log_warning("%s and %s are the same run under different labels, so both count; "
                   "'loopfold remove' takes one out",
                   x->path, lf_same(x->path, y->path) ? "another export of that path" : y->path);
}

/* `is_inside`: the path of `b` lies in that of `a`. */
static void set_beside(searching *state, size_t a, size_t b, bool is_inside)
{
    const lf_export_entry *x = &state->entries[a], *y = &state->entries[b];
    const lf_listed_store *store = store_of(state, a), *other = store_of(state, b);
    if (a == b || state->originals[a] != a || state->originals[b] != b ||
        (store && store == other) || state->last_met[a] == b + 1)
        return;
    state->last_met[a] = b + 1;
    lf_surplus surplus;
    bool same_labels = lf_same(x->labels, y->labels);
    size_t stored = store ? a : b, fresh = store ? b : a;
    if (!store && !other && !is_inside) {
        /* Both were asked for just now, so only a dated experiment's plain remainder gives way. */
        if (same_labels && has_date(x) && has_date(y) &&
            is_one_execution(state, a, b, LF_SAME_EXECUTION, &surplus) &&
            !surplus.only_first != !surplus.only_second)
            join_fuller(state, a, b, surplus);
    } else if (same_labels || is_inside) {
        if (is_one_execution(state, a, b,
                             is_inside ? LF_POSSIBLY_SAME_EXECUTION : LF_SAME_EXECUTION, &surplus))
            join_fuller(state, a, b, surplus);
    } else if (adds_no_label(state, fresh, stored)) {
        if (is_one_execution(state, a, b, LF_SAME_EXECUTION, &surplus))
            join(state, fresh, stored);
    } else {
        warn_if_counted_twice(state, a, b);
    }
}

static int32_t *last_use_of(searching *state, uint64_t key)
{
    size_t number = (size_t)lf_intern(&state->keys, (lf_span){(const char *)&key, sizeof key});
    if (number == state->last_uses.count)
        LF_PUSH(state->last_uses, -1);
    return &state->last_uses.items[number];
}

static void meet(searching *state, size_t entry, uint64_t key, bool is_inside)
{
    int32_t use = *last_use_of(state, key);
    for (int met = 0; use >= 0 && met < MOST_PER_KEY; met++) {
        set_beside(state, state->uses.items[use].entry, entry, is_inside);
        use = state->uses.items[use].previous;
    }
}

static void enrol(searching *state, size_t entry, uint64_t key)
{
    int32_t *last = last_use_of(state, key);
    LF_PUSH(state->uses, (key_use){entry, *last});
    *last = (int32_t)state->uses.count - 1;
}

/* Sets an entry beside the earlier ones that may be its execution. A folder comes before what is in
 * it. */
static void search(searching *state, size_t entry)
{
    const lf_export_entry *it = &state->entries[entry];
    bool has_stores = state->plan->is_update || state->plan->stores.count;
    const lf_task *task = &state->plan->tasks.items[it->is.task];
    for (const char *slash = it->path;
         (has_stores || task->is_nested) && (slash = strchr(slash, '/')); slash++)
        meet(state, entry, lf_hash((lf_span){it->path, (size_t)(slash - it->path)}), true);
    if (has_stores || task->is_experiment)
        enrol(state, entry, lf_hash(lf_span_of(it->path)));
    for (int32_t k = -1; (has_stores || has_date(it)) && k < it->is.key_count; k++) {
        uint64_t key = k < 0 ? lf_hash(lf_span_of(it->hash)) : it->keys[k];
        meet(state, entry, key, false);
        enrol(state, entry, key);
    }
}

size_t *lf_find_originals(const lf_plan *plan, const lf_export_entry *entries, size_t count)
{
    searching state = {.plan = plan,
                       .entries = entries,
                       .originals = lf_alloc(count, sizeof(size_t)),
                       .holds_old_runs = lf_zalloc(count, sizeof(bool)),
                       .last_met = lf_zalloc(count, sizeof(size_t))};
    for (size_t i = 0; i < count; i++) {
        state.originals[i] = i;
        state.holds_old_runs[i] = plan->old && store_of(&state, i) == plan->old;
    }
    join_packed(&state, count);
    join_copies(&state, count);
    for (size_t i = 0; i < count; i++)
        if (entries[i].is.run_count && state.originals[i] == i)
            search(&state, i);
    for (size_t i = 0; i < count; i++)
        while (state.originals[state.originals[i]] != state.originals[i])
            state.originals[i] = state.originals[state.originals[i]];

    for (int side = 0; side < 2 && state.readers[side]; side++) {
        lf_reader_destroy(state.readers[side]);
        lf_restorer_destroy(state.restorers[side]);
    }
    lf_places_free(&state.places);
    lf_interner_free(&state.keys);
    free(state.last_uses.items);
    free(state.uses.items);
    free(state.last_met);
    free(state.holds_old_runs);
    lf_arena_free(&state.arena);
    return state.originals;
}
