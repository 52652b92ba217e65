#include "aggregate/counting.h"

#include "aggregate/classify.h"
#include "base/file.h"
#include "base/log.h"
#include "study/configs.h"

#include <errno.h>

/* Whether the file of a stored export that this job has not read is gone, or another file is at its
 * path. It is not gone if the job merely leaves it out of its inputs. */
static bool is_gone(const lf_plan *plan, const lf_export_entry *entry, lf_arena *arena)
{
    const lf_task *task = &plan->tasks.items[entry->is.task];
    const lf_stored_task *stored = &task->stored[entry->is.stored];
    if (lf_origin_at_path(plan, stored) == LF_OTHER_JOB)
        return false;
    lf_file_status status;
    return task->file ||
           (!lf_file_status_of(&lf_file_system, lf_path_join(arena, plan->directory, entry->path),
                               &status) &&
            (errno == ENOENT || errno == ENOTDIR));
}

/* A set of configs, by the key that their repeats share. `has_moved` says for each whether the
 * project has moved since the config was stored. */
typedef struct {
    lf_interner keys;
    LF_VECTOR(bool) has_moved;
    lf_buffer key;
} rerun_configs;

static bool key_of_repeats(const lf_export_entry *export, int32_t run, lf_buffer *key)
{
    const lf_labelled_run it = lf_labels_of_entry(&export->runs[run]);
    return lf_key_of_repeats(export->is.kind, &it, key);
}

/* Returns the number in `configs` of the first of the entry's configs that is there, or -1. */
static int32_t find_config(rerun_configs *configs, const lf_export_entry *entry)
{
    int32_t config = -1;
    for (int32_t r = 0; config < 0 && r < entry->is.run_count; r++)
        if (key_of_repeats(entry, r, &configs->key))
            config = lf_intern_find(&configs->keys, lf_buffer_span(&configs->key));
    return config;
}

/* When the re-run of a config is removed, the repeats that it superseded count again. */
static void revive_repeats(lf_export_entry *entries, size_t count)
{
    rerun_configs counting = {0};
    for (const lf_export_entry *it = entries; it < entries + count; it++)
        for (int32_t r = 0; !it->is.is_superseded && r < it->is.run_count; r++)
            if (key_of_repeats(it, r, &counting.key))
                (void)lf_intern(&counting.keys, lf_buffer_span(&counting.key));
    for (lf_export_entry *it = entries; it < entries + count; it++)
        if (it->is.is_superseded && it->is.run_count && key_of_repeats(it, 0, &counting.key))
            it->is.is_superseded = find_config(&counting, it) >= 0;
    lf_buffer_free(&counting.key);
    lf_interner_free(&counting.keys);
}

void lf_supersede_stale_repeats(const lf_plan *plan, lf_export_entry *entries, size_t count)
{
    if (plan->removing.count)
        revive_repeats(entries, count);
    rerun_configs configs = {0};
    for (const lf_export_entry *it = entries; it < entries + count; it++) {
        for (int32_t r = 0; it->is.is_rerun && r < it->is.run_count; r++)
            if (key_of_repeats(it, r, &configs.key) &&
                (size_t)lf_intern(&configs.keys, lf_buffer_span(&configs.key)) ==
                    configs.has_moved.count)
                LF_PUSH(configs.has_moved, plan->tasks.items[it->is.task].stored->has_moved);
    }
    lf_arena arena = {0};
    const char *first_pooled = NULL;
    size_t pooled = 0;
    for (lf_export_entry *it = entries; configs.has_moved.count && it < entries + count; it++) {
        const lf_stored_export *stored = lf_stored_export_of(plan, it);
        int32_t config = find_config(&configs, it);
        if (config < 0 || !stored || stored->store != plan->old || it->is.is_superseded)
            continue;
        /* If the project was copied, the old folder may still have the files that the new one
         * lacks. So after a move, the old path is not checked. */
        it->is.is_superseded =
            !it->is.is_on_disk && (configs.has_moved.items[config] || is_gone(plan, it, &arena));
        if (!it->is.is_superseded && stored->status == LF_EXPORT_OK && !pooled++)
            first_pooled = it->path;
    }
    if (pooled)
        lf_log_warning("some repeats were run again, but %s%s was not, and still counts with them; "
                       "if it is of an earlier build, 'loopfold remove' takes it out",
                       first_pooled,
                       pooled > 1 ? lf_arena_format(&arena, ", like %zu more,", pooled - 1) : "");
    lf_arena_free(&arena);
    lf_buffer_free(&configs.key);
    free(configs.has_moved.items);
    lf_interner_free(&configs.keys);
}

typedef struct {
    const lf_plan *plan;
    const lf_export_entry *entries;
    lf_places places;
    lf_reader *readers[2];
    lf_restorer *restorers[2];
} loading;

static bool load(void *context, size_t entry, int side, lf_export *export)
{
    loading *state = context;
    const lf_export_entry *it = &state->entries[entry];
    if (!state->readers[side]) {
        state->readers[side] = lf_reader_create(&state->places);
        state->restorers[side] = lf_restorer_create(&state->places, NULL);
    }
    if (lf_was_parsed(it))
        return lf_reader_read_again(state->readers[side],
                                    state->plan->tasks.items[it->is.task].file, it->hash, export);
    *export = lf_restore(state->restorers[side], lf_stored_export_of(state->plan, it));
    return true;
}

static lf_known_export describe(const lf_plan *plan, const lf_export_entry *entry)
{
    const lf_stored_export *stored = lf_stored_export_of(plan, entry);
    bool is_relabelled = stored && entry->is.is_on_disk && !lf_same(stored->labels, entry->labels);
    return (lf_known_export){.path = entry->path,
                             .hash = entry->hash,
                             .full_hash = entry->full_hash,
                             .labels = entry->labels,
                             .former_labels = is_relabelled ? stored->labels : NULL,
                             .reader = entry->is.reader,
                             .signature = entry->signature,
                             .store = stored ? stored->store : NULL,
                             .is_in_old_store = stored && stored->store == plan->old,
                             .is_on_disk = entry->is.is_on_disk,
                             .is_nested = plan->tasks.items[entry->is.task].is_nested,
                             .is_through_link = entry->is.is_through_link,
                             .was_original =
                                 stored && stored->store == plan->old && stored->has_originals,
                             .kind = entry->is.kind};
}

static lf_duplicates find_duplicates(const lf_plan *plan, const lf_export_entry *entries,
                                     const lf_known_export *known, size_t count)
{
    loading state = {.plan = plan, .entries = entries};
    lf_duplicates found =
        lf_find_duplicates(&(lf_known_exports){known, count, load, &state, &state.places});
    for (int side = 0; side < 2 && state.readers[side]; side++) {
        lf_reader_destroy(state.readers[side]);
        lf_restorer_destroy(state.restorers[side]);
    }
    lf_places_free(&state.places);
    return found;
}

/* An execution within one app. */
typedef struct {
    size_t entry, run; /* the best choice of original so far */
} execution;

/* Whether `entry` should be the original in place of `original`. That depends on whose file is
 * gone, which is slow to find out, so it is checked only here, for exports that share an
 * execution. */
static bool is_better_original(const lf_plan *plan, const lf_export_entry *entries,
                               lf_known_export *known, size_t entry, size_t original)
{
    lf_arena arena = {0};
    const size_t both[] = {entry, original};
    for (size_t i = 0; i < LF_COUNT(both); i++)
        known[both[i]].is_gone = known[both[i]].is_in_old_store && !known[both[i]].is_on_disk &&
                                 is_gone(plan, &entries[both[i]], &arena);
    lf_arena_free(&arena);
    return lf_is_rather_original(&known[entry], &known[original]);
}

static size_t *choose_originals(const lf_plan *plan, const lf_export_entry *entries,
                                lf_known_export *known, size_t count, const lf_duplicates *found)
{
    size_t runs = found->first_runs[count];
    size_t *originals = lf_alloc(runs, sizeof *originals);
    int32_t *numbers = lf_alloc(runs, sizeof *numbers);
    lf_interner keys = {0};
    lf_buffer key = {0};
    LF_VECTOR(execution) executions = {0};
    LF_RESERVE(executions, runs + 1);
    for (size_t i = 0; i < count; i++) {
        for (size_t run = found->first_runs[i]; run < found->first_runs[i + 1]; run++) {
            numbers[run] = -1;
            if (found->holders[i] != i || entries[i].is.is_superseded)
                continue;
            key.size = 0;
            LF_PACK(&key, found->executions[run]);
            lf_pack_text(&key,
                         lf_pairs_get(entries[i].runs[run - found->first_runs[i]].labels, "app"));
            size_t number = (size_t)(numbers[run] = lf_intern(&keys, lf_buffer_span(&key)));
            if (number == executions.count)
                LF_PUSH(executions, (execution){i, run});
            else if (is_better_original(plan, entries, known, i, executions.items[number].entry))
                executions.items[number] = (execution){i, run};
        }
    }
    for (size_t run = 0; run < runs; run++)
        originals[run] = numbers[run] < 0 ? run : executions.items[numbers[run]].run;
    free(executions.items);
    lf_buffer_free(&key);
    lf_interner_free(&keys);
    free(numbers);
    return originals;
}

static void warn_of_doubt(const char *path, const char *other)
{
    lf_log_warning("%s and %s are equal but have different labels; they are so small that this "
                   "could be chance, so both count; 'loopfold remove' takes one out",
                   path, lf_same(path, other) ? "another export of that path" : other);
}

lf_counting lf_count_executions(const lf_plan *plan, lf_export_entry *entries, size_t count)
{
    lf_known_export *known = lf_alloc(count, sizeof *known);
    for (size_t i = 0; i < count; i++)
        known[i] = describe(plan, &entries[i]);
    lf_duplicates found = find_duplicates(plan, entries, known, count);
    for (size_t i = 0; i < count; i++)
        entries[found.holders[i]].is.is_superseded |= entries[i].is.is_superseded;
    if (found.doubtful[0] != found.doubtful[1])
        warn_of_doubt(entries[found.doubtful[0]].path, entries[found.doubtful[1]].path);
    lf_counting counting = {found.holders, choose_originals(plan, entries, known, count, &found)};
    found.holders = NULL;
    lf_duplicates_free(&found);
    free(known);
    return counting;
}
