#include "aggregate/successors.h"

#include "base/intern.h"
#include "base/words.h"
#include "model/catalog.h"
#include "update/actions.h"
#include "update/moves.h"

typedef lf_task_candidate candidate;

/* The first candidate that was given each key. */
typedef struct {
    lf_interner keys;
    LF_VECTOR(candidate *) firsts; /* by key */
    lf_buffer key;
} candidate_table;

static lf_span key_of(candidate_table *table, lf_span path, lf_span hash, const char *labels)
{
    table->key.size = 0;
    lf_pack_text(&table->key, labels);
    LF_PACK(&table->key, hash.size);
    lf_buffer_add(&table->key, hash.data, hash.size);
    lf_buffer_add(&table->key, path.data, path.size);
    return lf_buffer_span(&table->key);
}

static candidate **enter(candidate_table *table, lf_span key, candidate *it)
{
    size_t number = (size_t)lf_intern(&table->keys, key);
    if (number == table->firsts.count)
        LF_PUSH(table->firsts, it);
    return &table->firsts.items[number];
}

static candidate *look_up(const candidate_table *table, lf_span key)
{
    int32_t number = lf_intern_find(&table->keys, key);
    return number < 0 ? NULL : table->firsts.items[number];
}

static void free_table(candidate_table *table)
{
    lf_interner_free(&table->keys);
    free(table->firsts.items);
    lf_buffer_free(&table->key);
}

static void follow(candidate *stored, candidate_table *files, const char *store_directory,
                   lf_arena *arena)
{
    const char *path = stored->task.path, *labels = lf_candidate_labels(stored, arena);
    for (const char *end = path; (end = strchr(end + 1, '/'));) {
        const candidate *file =
            look_up(files, key_of(files, lf_span_of(end), lf_span_of(""), labels));
        if (file && lf_has_moved_with_store(path, file->task.path, store_directory)) {
            stored->task.path = file->task.path;
            stored->task.stored->has_moved = true;
            return;
        }
    }
}

void lf_follow_moved_project(lf_task_candidates *candidates, const char *store_directory,
                             lf_arena *arena)
{
    candidate *first = candidates->items, *end = first + candidates->count;
    lf_interner paths[LF_IN_INPUT_STORE + 1] = {0};
    for (const candidate *it = first; it < end; it++)
        if (*it->task.path == '/' && !it->is_missing)
            lf_intern_text(&paths[it->where], it->task.path);
    candidate_table files = {0};
    for (candidate *it = first; it < end; it++) {
        const char *path = it->task.path;
        if (it->where == LF_ON_DISK && *path == '/' && !it->is_missing &&
            lf_intern_find(&paths[LF_IN_OLD_STORE], lf_span_of(path)) < 0 &&
            *lf_candidate_labels(it, arena))
            enter(&files,
                  key_of(&files, lf_span_of(lf_below_project(path, store_directory)),
                         lf_span_of(""), it->labels),
                  it);
    }
    for (candidate *it = first; files.firsts.count && it < end; it++)
        if (it->where == LF_IN_OLD_STORE && *it->task.path == '/' &&
            lf_intern_find(&paths[LF_ON_DISK], lf_span_of(it->task.path)) < 0)
            follow(it, &files, store_directory, arena);
    free_table(&files);
    for (size_t i = 0; i < LF_COUNT(paths); i++)
        lf_interner_free(&paths[i]);
}

/* The candidate's stored export if that has runs; NULL for a file or a rejection. */
static const lf_stored_export *with_runs(const candidate *it)
{
    return it->task.stored && it->task.stored->export->holder >= 0 ? it->task.stored->export : NULL;
}

/* The key of one version of an export. Other exports may have the same hash, so the key also has
 * the labels, which survive a move. Without labels it has the path, less the "#hash" that an
 * earlier merge may have appended. */
static lf_span key_of_version(candidate_table *table, candidate *it, lf_span hash, lf_arena *arena)
{
    const char *labels = lf_candidate_labels(it, arena);
    lf_span path = lf_span_of(*labels ? "" : it->task.path);
    size_t added = LF_PATH_HASH + 1;
    if (path.size > added && path.data[path.size - added] == '#' &&
        strncmp(path.data + path.size - LF_PATH_HASH, with_runs(it)->hash, LF_PATH_HASH) == 0)
        path.size -= added;
    return key_of(table, path, hash, labels);
}

static size_t length_of_history(const candidate *it)
{
    return strlen(with_runs(it)->freshness.former_hashes);
}

/* An export can be replaced and then put back, so that each of two versions lists the other among
 * its former ones. The version with the longer list is then the later. */
static bool is_later_version(candidate *later, candidate *earlier, lf_arena *arena)
{
    const lf_stored_export *x = with_runs(later), *y = with_runs(earlier);
    if (x->store == y->store || lf_same(x->freshness.full_hash, y->freshness.full_hash) ||
        (strstr(y->freshness.former_hashes, x->freshness.full_hash) &&
         length_of_history(earlier) >= length_of_history(later)))
        return false;
    bool same_labels =
        lf_same(lf_candidate_labels(later, arena), lf_candidate_labels(earlier, arena));
    return lf_choose_action(LF_LATER_VERSION, same_labels ? LF_SAME_LABELS : LF_OTHER_LABELS,
                            (lf_likeness){LF_DIFFERENT, LF_OTHER_EXECUTION}) == LF_REPLACE;
}

static void enter_former_versions(candidate_table *table, candidate *it, lf_arena *arena)
{
    for (lf_span rest = lf_span_of(with_runs(it)->freshness.former_hashes); rest.size;) {
        lf_span hash = lf_take_until(&rest, ' ');
        candidate **latest = enter(table, key_of_version(table, it, hash, arena), it);
        if (length_of_history(it) > length_of_history(*latest))
            *latest = it;
    }
}

size_t lf_drop_earlier_versions(lf_task_candidates *candidates, lf_arena *arena)
{
    candidate *items = candidates->items;
    candidate_table table = {0};
    for (size_t i = 0; i < candidates->count; i++)
        if (with_runs(&items[i]))
            enter_former_versions(&table, &items[i], arena);
    bool *is_earlier = lf_zalloc(candidates->count, sizeof *is_earlier);
    for (size_t i = 0; table.firsts.count && i < candidates->count; i++) {
        const lf_stored_export *it = with_runs(&items[i]);
        candidate *later =
            !it ? NULL
                : look_up(&table, key_of_version(&table, &items[i],
                                                 lf_span_of(it->freshness.full_hash), arena));
        is_earlier[i] = later && is_later_version(later, &items[i], arena);
        if (is_earlier[i] && items[i].where == LF_IN_OLD_STORE)
            later->task.stored->replaces = true;
    }
    size_t kept = 0, of_inputs = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        of_inputs += is_earlier[i] && items[i].where == LF_IN_INPUT_STORE;
        if (!is_earlier[i])
            items[kept++] = items[i];
    }
    candidates->count = kept;
    free(is_earlier);
    free_table(&table);
    return of_inputs;
}
