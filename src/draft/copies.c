#include "draft/copies.h"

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

/* No labels are known yet. Each export gets its path for them, so that two are duplicates only if
 * they would be under any labels. */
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

/* By export: the one that has its runs, which is itself unless all of them are copies. */
static size_t *find_originals(const lf_known_export *known, size_t count,
                              const lf_duplicates *found, lf_arena *arena)
{
    /* By execution: the export that is its original so far, + 1. */
    size_t *best = lf_arena_alloc(arena, found->first_runs[count], sizeof *best);
    for (size_t i = 0; i < count; i++) {
        for (size_t run = found->first_runs[i];
             found->holders[i] == i && run < found->first_runs[i + 1]; run++) {
            size_t *it = &best[found->executions[run]];
            if (!*it || lf_is_rather_original(&known[i], &known[*it - 1]))
                *it = i + 1;
        }
    }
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

/* The start of `path`, up to the end of the first name that `other` does not share. */
static lf_span branch_of(const char *path, const char *other)
{
    size_t shared = 0;
    while (path[shared] && path[shared] == other[shared])
        shared++;
    return (lf_span){path, shared + strcspn(path + shared, "/")};
}

static void list_folders(const char *path, lf_interner *folders)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        (void)lf_intern(folders, (lf_span){path, (size_t)(slash - path)});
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
        } else if (!lf_intern(&survey->copies, lf_span_of(path))) {
            survey->first_copy = path;
            survey->first_original = original;
        }
    }
    survey->exports.count = kept;
    lf_interner_free(&with_originals);
    lf_duplicates_free(&found);
    lf_arena_free(&arena);
}
