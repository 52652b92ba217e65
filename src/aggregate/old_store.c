#include "aggregate/old_store.h"

#include "base/log.h"
#include "parallel/team.h"
#include "store/read/store.h"

/* Restoring an observation takes about as long as parsing this many bytes. */
enum { BYTES_PER_STORED_OBSERVATION = 40 };

static bool take_out(const lf_removal *removal, lf_plan *plan, lf_error *error)
{
    const lf_store_overview *old = plan->old;
    plan->is_removed = lf_arena_alloc(&plan->arena, old->export_count, sizeof(bool));
    if (!removal->choose(removal->context, old->path, plan->is_removed, old->export_count, error))
        return false;
    for (size_t row = 0; row < old->export_count; row++) {
        const lf_stored_export *it = &old->exports[row];
        /* The duplicates of a removed export go too, or one of them would take its place. */
        plan->is_removed[row] |= it->holder >= 0 && plan->is_removed[it->holder];
        if (plan->is_removed[row]) {
            LF_PUSH(plan->removing, it);
            lf_removals_add(&plan->removals, it, true);
        }
    }
    if (!plan->removing.count)
        lf_log_warning("%s has nothing of the kind to remove", old->path);
    return true;
}

static bool is_a_store(const char *path, lf_error *error)
{
    lf_store *store = lf_store_open(path, error);
    bool is = store != NULL;
    lf_store_close(store);
    return is;
}

/* Checks and warns before --force without --update discards the old store. The file must open as a
 * store, but its tables may be damaged. */
static bool discard(const char *path, bool is_dry_run, lf_arena *arena, lf_error *error)
{
    if (!is_a_store(path, error))
        return false;
    lf_error ignored;
    const lf_store_overview *old = lf_read_overview(path, arena, &ignored);
    if (is_dry_run)
        lf_log_warning("without --update, %s would be replaced, and nothing in it kept", path);
    if (old && old->removed_count)
        lf_log_warning(
            "--force forgets what was removed from %s, such as %s, so whatever of that is "
            "among the inputs comes back",
            path, old->removed[0].path);
    return true;
}

bool lf_list_old_store(const lf_aggregate_options *options, const lf_staging *output, lf_plan *plan,
                       lf_error *error)
{
    const char *path = output->file.shown;
    bool has_inputs = options->input_count || options->job_file || options->files_from;
    if (!output->replaces)
        return has_inputs || is_a_store(path, error);
    bool is_discarded = options->force && !options->update;
    plan->old = is_discarded ? NULL : lf_read_overview(path, &plan->arena, error);
    if (is_discarded ? lf_is_root() && !discard(path, options->dry_run, &plan->arena, error)
                     : !plan->old)
        return !options->removal.choose &&
               LF_FAIL(error, "%s. It is left as it is: move it away, or choose another output",
                       error->message);
    for (size_t i = 0; plan->old && i < plan->old->removed_count; i++)
        lf_removals_add(&plan->removals, &plan->old->removed[i], true);
    if (!options->update || !plan->old)
        return true;
    plan->is_update = true;
    plan->compress |= plan->old->compressed;
    /* Without a job file, an update asks for the same series, comparisons and metrics as the store
     * has. */
    return (options->job_file ||
            lf_job_requests_parse(plan->old->job, path, &plan->arena, &plan->requests, error)) &&
           (!options->removal.choose || take_out(&options->removal, plan, error));
}

static bool stays(lf_plan *plan, const lf_stored_task *task)
{
    const lf_stored_export *stored = task->export;
    if (stored->store == plan->old)
        return !plan->is_removed || !plan->is_removed[stored - plan->old->exports];
    bool is_barred =
        stored->holder < 0
            ? lf_bars_rejection(&plan->removals, stored->path, stored->hash, stored->message)
            : lf_bars_content(&plan->removals, stored->path, stored->hash, &task->labelling);
    plan->barred += is_barred;
    return !is_barred;
}

bool lf_add_stored_exports(lf_plan *plan, const lf_store_overview *store, const lf_labelling *over,
                           lf_task_candidates *candidates, lf_error *error)
{
    lf_stored_task *tasks = lf_arena_alloc(&plan->arena, store->export_count, sizeof *tasks);
    for (size_t i = 0; i < store->export_count; i++) {
        const lf_stored_export *stored = tasks[i].export = &store->exports[i];
        tasks[i].is_superseded = stored->is_superseded;
        if (!lf_labelling_parse(stored->labels, store->path, &plan->arena, &tasks[i].labelling,
                                error))
            return false;
        lf_labelling_merge(&tasks[i].labelling, &plan->arena, over);
        if (!stays(plan, &tasks[i]))
            continue;
        LF_PUSH(*candidates,
                (lf_task_candidate){
                    .task = {.path = stored->path,
                             .problem = "",
                             .stored = &tasks[i],
                             .stored_count = 1,
                             .bytes = stored->observations * BYTES_PER_STORED_OBSERVATION},
                    .where = store == plan->old ? LF_IN_OLD_STORE : LF_IN_INPUT_STORE,
                    .labels = over->all.count || over->run_count ? NULL : stored->labels});
    }
    for (size_t i = 0; store != plan->old && i < store->removed_count; i++)
        lf_removals_add(&plan->removals, &store->removed[i], false);
    return true;
}

/* Tells the guard the labels of the stored exports, and those of the files whose paths are new. */
static void note_labels(lf_label_guard *guard, const lf_task_candidates *candidates,
                        size_t first_old)
{
    lf_interner paths = {0};
    for (size_t i = first_old; i < candidates->count; i++) {
        const lf_stored_task *stored = candidates->items[i].task.stored;
        lf_intern_text(&paths, stored->export->path);
        if (stored->export->holder >= 0)
            lf_label_guard_note(guard, &stored->labelling);
    }
    for (size_t i = 0; i < first_old; i++) {
        const lf_task *task = &candidates->items[i].task;
        if (task->file && lf_intern_find(&paths, lf_span_of(task->path)) < 0)
            lf_label_guard_note(guard, &task->labelling);
    }
    lf_interner_free(&paths);
}

static bool report_changes(const lf_label_changes *changes, lf_arena *arena, lf_error *error)
{
    enum { SHOWN = 20 };
    for (size_t i = 0; i < changes->count; i++) {
        const lf_label_change *it = &changes->items[i];
        if (it->is_refused)
            return LF_MISUSE(error,
                             "with no input, %s=%s would relabel every stored run, and erase what "
                             "tells them apart, such as %s=%s; if that is meant, add --force",
                             it->key, it->after, it->key, it->before);
    }
    lf_interner said = {0};
    for (size_t i = 0; lf_is_root() && i < changes->count; i++)
        lf_intern_text(&said, lf_describe_label_change(&changes->items[i], arena));
    for (size_t i = 0; i < LF_MIN(said.keys.count, (size_t)SHOWN); i++)
        lf_log_warning("%s", said.keys.items[i].data);
    if (said.keys.count > SHOWN)
        lf_log_warning("and %zu more", said.keys.count - SHOWN);
    lf_interner_free(&said);
    return true;
}

static bool relabel_in_place(lf_plan *plan, const lf_labelling *over, lf_task_candidate *first,
                             const lf_task_candidate *end, lf_error *error)
{
    lf_label_changes changes = {0};
    for (lf_task_candidate *it = first; it < end; it++) {
        lf_stored_task *stored = it->task.stored;
        const lf_labelling before = stored->labelling;
        lf_labelling_merge(&stored->labelling, &plan->arena, over);
        if (stored->export->holder >= 0)
            lf_relabel(&plan->guard, &before, &stored->labelling, &plan->arena, &changes);
        it->labels = NULL;
    }
    bool ok = report_changes(&changes, &plan->arena, error);
    free(changes.items);
    return ok;
}

bool lf_add_old_exports(const lf_aggregate_options *options, lf_plan *plan,
                        const lf_labelling *over, lf_task_candidates *candidates, lf_error *error)
{
    size_t first = candidates->count;
    bool is_in_place = over->all.count || over->run_count;
    if (!lf_add_stored_exports(plan, plan->old, &(lf_labelling){0}, candidates, error))
        return false;
    plan->guard.command_line = is_in_place ? over->all : options->labels;
    plan->guard.force = options->force;
    note_labels(&plan->guard, candidates, first);
    return !is_in_place || relabel_in_place(plan, over, candidates->items + first,
                                            candidates->items + candidates->count, error);
}
