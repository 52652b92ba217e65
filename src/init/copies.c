#include "init/copies.h"

#include "read/read.h"
#include "update/duplicates.h"

typedef struct {
    const lf_surveyed *exports;
    lf_places places;
    lf_reader *readers[2];
} loading;

static bool load(void *context, size_t export, int side, lf_export *loaded)
{
    loading *state = context;
    if (!state->readers[side])
        state->readers[side] = lf_reader_create(&state->places);
    return lf_reader_read_again(state->readers[side], state->exports[export].file,
                                state->exports[export].hash, loaded);
}

/* No labels are known yet, so each export's path stands in for them. Two exports are then
 * duplicates only if they would be under any labels. */
static lf_known_export describe(const lf_surveyed *it)
{
    return (lf_known_export){.path = it->path,
                             .hash = it->hash,
                             .full_hash = it->full_hash,
                             .labels = it->path,
                             .signature = it->signature,
                             .kind = it->kind,
                             .is_on_disk = true,
                             .is_nested = it->is_nested,
                             .is_through_link = it->is_through_link};
}

/* The start of `path`, up to the end of the first name that `other` does not share. */
static lf_span branch_of(const char *path, const char *other)
{
    size_t shared = 0;
    while (path[shared] && path[shared] == other[shared])
        shared++;
    return (lf_span){path, shared + strcspn(path + shared, "/")};
}

static void list_folders(const char *path, lf_interner *list)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        (void)lf_intern(list, (lf_span){path, (size_t)(slash - path)});
}

/* All folders, and those that hold a run of which there is no copy. */
typedef struct {
    lf_interner all, with_own_runs;
} folders;

static folders sort_folders(const lf_known_export *known, size_t count, const lf_duplicates *found,
                            lf_arena *arena)
{
    folders it = {0};
    size_t *uses = lf_arena_alloc(arena, found->first_runs[count], sizeof *uses);
    for (size_t i = 0; i < count; i++)
        uses[found->executions[found->first_runs[found->holders[i]]]]++;
    for (size_t i = 0; i < count; i++) {
        list_folders(known[i].path, &it.all);
        if (uses[found->executions[found->first_runs[found->holders[i]]]] == 1)
            list_folders(known[i].path, &it.with_own_runs);
    }
    return it;
}

/* Whether `a` lies among other results, while `b` is in a folder of nothing but copies. */
static bool is_better_placed(const folders *it, const char *a, const char *b)
{
    return lf_intern_find(&it->with_own_runs, branch_of(a, b)) >= 0 &&
           lf_intern_find(&it->with_own_runs, branch_of(b, a)) < 0 &&
           lf_intern_find(&it->all, branch_of(b, a)) >= 0;
}

static bool is_rather_original(const folders *it, const lf_known_export *a,
                               const lf_known_export *b)
{
    return is_better_placed(it, a->path, b->path) ||
           (!is_better_placed(it, b->path, a->path) && lf_is_rather_original(a, b));
}

/* Returns for each export the export that holds its originals: itself, unless all its runs are
 * copies. */
static size_t *find_originals(const lf_known_export *known, size_t count,
                              const lf_duplicates *found, lf_arena *arena)
{
    folders sorted = sort_folders(known, count, found, arena);
    /* By execution: the export that is its original so far, + 1. */
    size_t *best = lf_arena_alloc(arena, found->first_runs[count], sizeof *best);
    for (size_t i = 0; i < count; i++) {
        for (size_t run = found->first_runs[i];
             found->holders[i] == i && run < found->first_runs[i + 1]; run++) {
            size_t *it = &best[found->executions[run]];
            if (!*it || is_rather_original(&sorted, &known[i], &known[*it - 1]))
                *it = i + 1;
        }
    }
    lf_interner_free(&sorted.all);
    lf_interner_free(&sorted.with_own_runs);
    size_t *originals = lf_arena_alloc(arena, count, sizeof *originals);
    for (size_t i = 0; i < count; i++) {
        size_t holder = found->holders[i], run = found->first_runs[holder];
        originals[i] = best[found->executions[run]] - 1;
        for (; run < found->first_runs[holder + 1]; run++)
            if (best[found->executions[run]] - 1 == holder)
                originals[i] = holder;
    }
    return originals;
}

static lf_duplicates find_duplicates(const lf_survey *survey, const lf_known_export *known)
{
    loading state = {.exports = survey->exports.items};
    lf_duplicates found = lf_find_duplicates(
        &(lf_known_exports){known, survey->exports.count, load, &state, &state.places});
    lf_reader_destroy(state.readers[0]);
    lf_reader_destroy(state.readers[1]);
    lf_places_free(&state.places);
    return found;
}

void lf_set_aside_copies(lf_survey *survey)
{
    size_t count = survey->exports.count, kept = 0;
    lf_surveyed *exports = survey->exports.items;
    lf_arena arena = {0};
    lf_known_export *known = lf_arena_alloc(&arena, count, sizeof *known);
    for (size_t i = 0; i < count; i++)
        known[i] = describe(&exports[i]);
    lf_duplicates found = find_duplicates(survey, known);
    const size_t *originals = find_originals(known, count, &found, &arena);
    lf_interner with_originals = {0};
    for (size_t i = 0; i < count; i++)
        if (originals[i] == i)
            list_folders(known[i].path, &with_originals);
    for (size_t i = 0; i < count; i++) {
        const char *path = known[i].path, *original = known[originals[i]].path;
        if (originals[i] == i ||
            (found.holders[i] == i &&
             lf_intern_find(&with_originals, branch_of(path, original)) >= 0)) {
            exports[kept++] = exports[i];
        } else {
            lf_note_copy(survey, path, original);
        }
    }
    survey->exports.count = kept;
    lf_interner_free(&with_originals);
    lf_duplicates_free(&found);
    lf_arena_free(&arena);
}
