#include "update/duplicates.h"

#include "base/hash.h"
#include "update/relabel.h"
#include "update/unpacked.h"

/* An export is compared with at most this many earlier ones for each key. A key that more share, as
 * made-up or one-loop reports do, is no evidence. */
enum { MOST_PER_KEY = 64 };

typedef struct {
    size_t export;
    int32_t previous; /* with the same key, or -1 */
} key_use;

typedef struct {
    const lf_known_exports *known;
    const lf_known_export *exports;
    lf_duplicates found;
    bool *holds_old_runs; /* by export: it is in the old store, or stands for one that is */
    bool has_stores;
    lf_interner keys;
    LF_VECTOR(int32_t) last_uses; /* by key */
    LF_VECTOR(key_use) uses;
    size_t *last_met;             /* by export: the last one that it was compared with, + 1 */
    LF_VECTOR(int32_t) held_runs; /* of the last pair; see lf_match_executions */
    lf_arena arena;
} searching;

/* Follows a chain of joined items to its end, and shortens it for the next time. */
static size_t end_of_chain(size_t *next, size_t item)
{
    while (next[item] != item)
        item = next[item] = next[next[item]];
    return item;
}

static size_t execution_of(const searching *state, size_t export, size_t run)
{
    return end_of_chain(state->found.executions, state->found.first_runs[export] + run);
}

static bool is_listed_only(const searching *state, size_t export)
{
    return state->found.holders[export] != export;
}

/* Of two exports with one hash, either may have lost its files of functions and the like. */
static bool differ_in_full_hash(const lf_known_export *a, const lf_known_export *b)
{
    return a->reader == b->reader && !lf_same(a->full_hash, b->full_hash);
}

static lf_likeness relate(searching *state, size_t held, size_t input, bool is_within)
{
    const lf_known_exports *known = state->known;
    const lf_known_export *x = &state->exports[held], *y = &state->exports[input];
    int32_t *held_runs = LF_RESERVE(state->held_runs, (size_t)y->signature.run_count);
    bool same_hash = lf_same(x->hash, y->hash);
    if (same_hash && !differ_in_full_hash(x, y)) {
        for (int32_t r = 0; r < y->signature.run_count; r++)
            held_runs[r] = r < x->signature.run_count ? r : -1;
        if (x->reader == y->reader)
            return (lf_likeness){LF_IDENTICAL, x->signature.evidence};
        return (lf_likeness){y->reader > x->reader ? LF_SUPERSET : LF_SUBSET,
                             LF_SAME_DATED_EXECUTION};
    }
    /* Loading may reopen a store, which takes as long as reading many exports. So the pair is
     * loaded only if their hashes are equal, or their signatures show that they may be one
     * execution. */
    bool may_be_shown =
        is_within || LF_MIN(x->signature.evidence, y->signature.evidence) >= LF_SAME_EXECUTION;
    lf_export first, second;
    if (!(same_hash || (may_be_shown && lf_signatures_agree(&x->signature, &y->signature))) ||
        !known->load(known->context, held, 0, &first) ||
        !known->load(known->context, input, 1, &second))
        return (lf_likeness){LF_DIFFERENT, LF_OTHER_EXECUTION};
    lf_likeness likeness = lf_relate(&first, &second, known->places, held_runs);
    if (same_hash && likeness.evidence != LF_OTHER_EXECUTION)
        likeness.evidence = LF_SAME_DATED_EXECUTION;
    return likeness;
}

/* Whether `b` is a stored export with no file in this job, and `a` is new and adds no label to
 * it. */
static bool has_fewer_labels(searching *state, const lf_known_export *a, const lf_known_export *b)
{
    lf_arena_reset(&state->arena);
    return !a->store && b->store && !b->is_on_disk &&
           lf_adds_no_label(a->labels, b->labels, &state->arena);
}

static lf_label_case labels_of(searching *state, size_t held, size_t input)
{
    const lf_known_export *x = &state->exports[held], *y = &state->exports[input];
    if (lf_same(x->labels, y->labels))
        return LF_SAME_LABELS;
    return has_fewer_labels(state, y, x) ? LF_FEWER_LABELS : LF_OTHER_LABELS;
}

static lf_origin origin_of(const searching *state, size_t held, size_t input, bool is_within,
                           lf_relation relation)
{
    /* Each has stored values that the other lacks. With this origin, the table drops neither. */
    if (state->holds_old_runs[held] && state->holds_old_runs[input] && relation == LF_OVERLAPPING)
        return LF_SIDE_BY_SIDE;
    if (is_within)
        return LF_WITHIN;
    return state->exports[held].store == state->exports[input].store ? LF_SIDE_BY_SIDE
                                                                     : LF_ELSEWHERE;
}

static void make_duplicate(searching *state, size_t duplicate, size_t holder)
{
    state->found.holders[duplicate] = holder;
    state->holds_old_runs[holder] |= state->holds_old_runs[duplicate];
}

static void join_runs(searching *state, size_t held, size_t input)
{
    for (size_t r = 0; r < (size_t)state->exports[input].signature.run_count; r++)
        if (state->held_runs.items[r] >= 0)
            state->found.executions[execution_of(state, input, r)] =
                execution_of(state, held, (size_t)state->held_runs.items[r]);
}

/* Whether `second` is the held export of the pair. The held one is that of the old store, else a
 * stored one whose labels include all the other's and more, else `first`. */
static bool is_second_held(searching *state, size_t first, size_t second)
{
    if (state->holds_old_runs[first] != state->holds_old_runs[second])
        return state->holds_old_runs[second];
    return has_fewer_labels(state, &state->exports[first], &state->exports[second]) &&
           !lf_same(state->exports[first].labels, state->exports[second].labels);
}

/* Compares two exports, and records it if one is a duplicate or a copy. `is_within` says that the
 * second lies in the first one's folder, or in the archive that the first was unpacked from. */
static void compare_pair(searching *state, size_t first, size_t second, bool is_within)
{
    if (first == second || is_listed_only(state, first) || is_listed_only(state, second))
        return;
    bool is_turned = is_second_held(state, first, second);
    size_t held = is_turned ? second : first, input = is_turned ? first : second;
    lf_label_case labels = labels_of(state, held, input);
    if (labels == LF_OTHER_LABELS && !is_within &&
        execution_of(state, held, 0) == execution_of(state, input, 0))
        return;
    lf_likeness likeness = relate(state, held, input, is_within);
    lf_origin origin = origin_of(state, held, input, is_within, likeness.relation);
    lf_action action = lf_choose_action(origin, labels, likeness);
    if (action == LF_ADD && likeness.relation == LF_IDENTICAL && origin == LF_ELSEWHERE &&
        !(state->exports[first].is_on_disk && state->exports[second].is_on_disk)) {
        state->found.doubtful[0] = first;
        state->found.doubtful[1] = second;
    }
    if (action == LF_ADD)
        return;
    join_runs(state, held, input);
    /* If each has values of its own and the held one is not in the old store, either may be
     * dropped. The larger is kept, so that the order of the inputs does not decide. */
    bool may_drop_either = likeness.relation == LF_OVERLAPPING && !state->holds_old_runs[held];
    if (action == LF_DUPLICATE && labels == LF_SAME_LABELS && likeness.relation == LF_IDENTICAL)
        make_duplicate(state, second, first);
    else if (action == LF_TAKE_OVER ||
             (action == LF_DUPLICATE && labels != LF_FEWER_LABELS && may_drop_either &&
              state->exports[input].signature.size > state->exports[held].signature.size))
        make_duplicate(state, held, input);
    else if (action == LF_DUPLICATE)
        make_duplicate(state, input, held);
}

static void join_unpacked(searching *state, size_t count)
{
    const lf_known_export *exports = state->exports;
    lf_content_at *contents = lf_zalloc(count, sizeof *contents);
    for (size_t i = 0; i < count; i++)
        if (exports[i].signature.run_count && exports[i].is_on_disk)
            contents[i] = (lf_content_at){exports[i].hash, exports[i].path};
    size_t *unpacked = lf_find_unpacked(contents, count);
    for (size_t i = 0; i < count; i++)
        compare_pair(state, unpacked[i], i, true);
    free(unpacked);
    free(contents);
}

/* The export that stands for each content and labels. */
typedef struct {
    lf_interner keys;
    LF_VECTOR(size_t) holders; /* by key */
} content_table;

/* Returns the table's slot for the export's content with these labels. A new slot is set to
 * `export`. */
static size_t *holder_of(searching *state, content_table *table, size_t export, const char *labels)
{
    lf_arena_reset(&state->arena);
    const char *key = lf_arena_format(&state->arena, "%s%s", state->exports[export].hash, labels);
    size_t number = (size_t)lf_intern(&table->keys, lf_span_of(key));
    while (table->holders.count <= number)
        LF_PUSH(table->holders, export);
    return &table->holders.items[number];
}

/* Joins the exports that have equal content and labels. MOST_PER_KEY does not limit this. */
static void join_equals(searching *state, size_t count)
{
    const lf_known_export *exports = state->exports;
    content_table table = {0};
    for (size_t i = 0; i < count; i++) {
        if (!exports[i].signature.run_count || is_listed_only(state, i))
            continue;
        size_t *holder = holder_of(state, &table, i, exports[i].labels);
        compare_pair(state, *holder, i, false);
        *holder = state->found.holders[*holder];
    }
    /* A report that has moved is stored under both paths. If it is relabelled at the new path, the
     * export at the old path stays its duplicate. */
    for (size_t i = 0; i < count; i++) {
        if (!exports[i].former_labels || !exports[i].signature.run_count ||
            is_listed_only(state, i))
            continue;
        size_t left = *holder_of(state, &table, i, exports[i].former_labels);
        if (!exports[left].is_on_disk && !is_listed_only(state, left))
            make_duplicate(state, left, i);
    }
    free(table.holders.items);
    lf_interner_free(&table.keys);
}

static int32_t *last_use_of(searching *state, uint64_t key)
{
    size_t number = (size_t)lf_intern(&state->keys, (lf_span){(const char *)&key, sizeof key});
    if (number == state->last_uses.count)
        LF_PUSH(state->last_uses, -1);
    return &state->last_uses.items[number];
}

static void meet(searching *state, size_t export, uint64_t key, bool is_within)
{
    int32_t use = *last_use_of(state, key);
    for (int met = 0; use >= 0 && met < MOST_PER_KEY; met++) {
        size_t earlier = state->uses.items[use].export;
        if (state->last_met[earlier] != export + 1)
            compare_pair(state, earlier, export, is_within);
        state->last_met[earlier] = export + 1;
        use = state->uses.items[use].previous;
    }
}

static void enrol(searching *state, size_t export, uint64_t key)
{
    int32_t *last = last_use_of(state, key);
    LF_PUSH(state->uses, (key_use){export, *last});
    *last = (int32_t)state->uses.count - 1;
}

/* Compares an export with the earlier ones that may be of its execution: those in whose folder it
 * lies, and those that share its hash or a key of its signature. */
static void search(searching *state, size_t export)
{
    const lf_known_export *it = &state->exports[export];
    for (const char *slash = it->path;
         (state->has_stores || it->is_nested) && (slash = strchr(slash, '/')); slash++)
        meet(state, export, lf_hash((lf_span){it->path, (size_t)(slash - it->path)}), true);
    enrol(state, export, lf_hash(lf_span_of(it->path)));
    int32_t key_count = it->signature.evidence >= LF_SAME_EXECUTION ? it->signature.key_count : 0;
    for (int32_t k = -1; k < key_count; k++) {
        uint64_t key = k < 0 ? lf_hash(lf_span_of(it->hash)) : it->signature.keys[k];
        meet(state, export, key, false);
        enrol(state, export, key);
    }
}

static void start(searching *state, size_t count)
{
    lf_duplicates *found = &state->found;
    found->holders = lf_alloc(count, sizeof(size_t));
    found->first_runs = lf_zalloc(count + 1, sizeof(size_t));
    state->holds_old_runs = lf_alloc(count, sizeof(bool));
    state->last_met = lf_zalloc(count, sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        const lf_known_export *it = &state->exports[i];
        found->holders[i] = i;
        found->first_runs[i + 1] = found->first_runs[i] + (size_t)it->signature.run_count;
        state->holds_old_runs[i] = it->is_in_old_store;
        state->has_stores |= it->store != NULL;
    }
    found->executions = lf_alloc(found->first_runs[count], sizeof(size_t));
    for (size_t run = 0; run < found->first_runs[count]; run++)
        found->executions[run] = run;
}

lf_duplicates lf_find_duplicates(const lf_known_exports *known)
{
    searching state = {.known = known, .exports = known->exports};
    lf_duplicates *found = &state.found;
    start(&state, known->count);
    join_unpacked(&state, known->count);
    join_equals(&state, known->count);
    for (size_t i = 0; i < known->count; i++)
        if (known->exports[i].signature.run_count && !is_listed_only(&state, i))
            search(&state, i);
    for (size_t i = 0; i < known->count; i++)
        found->holders[i] = end_of_chain(found->holders, i);
    for (size_t run = 0; run < found->first_runs[known->count]; run++)
        found->executions[run] = end_of_chain(found->executions, run);

    lf_interner_free(&state.keys);
    free(state.last_uses.items);
    free(state.uses.items);
    free(state.held_runs.items);
    free(state.last_met);
    free(state.holds_old_runs);
    lf_arena_free(&state.arena);
    return state.found;
}

void lf_duplicates_free(lf_duplicates *duplicates)
{
    free(duplicates->holders);
    free(duplicates->first_runs);
    free(duplicates->executions);
    *duplicates = (lf_duplicates){0};
}

bool lf_is_rather_original(const lf_known_export *a, const lf_known_export *b)
{
    if ((a->kind == LF_SINGLE) != (b->kind == LF_SINGLE) && a->kind != LF_STABILITY &&
        b->kind != LF_STABILITY)
        return a->kind == LF_SINGLE;
    if (a->signature.size != b->signature.size)
        return a->signature.size > b->signature.size;
    if (a->is_gone != b->is_gone)
        return b->is_gone;
    if (a->is_through_link != b->is_through_link)
        return b->is_through_link;
    if (a->was_original != b->was_original)
        return a->was_original;
    return strlen(a->path) < strlen(b->path);
}
