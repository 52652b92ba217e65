#include "aggregate/read.h"

#include "aggregate/revisit.h"
#include "base/log.h"
#include "parallel/partition.h"
#include "parallel/progress.h"
#include "parallel/team.h"

/* Opening a file takes about as long as parsing this many bytes. */
enum { BYTES_PER_OPEN = 8192 };

typedef struct {
    lf_visitor visitor;
    lf_share *share;
    const lf_task *task;
    lf_label_changes changes;
    lf_arena arena; /* for one task */
} reading;

static lf_export_entry start_entry(const reading *state, lf_origin origin,
                                   const lf_stored_task *stored)
{
    const lf_task *task = state->task;
    return (lf_export_entry){.is = {.origin = origin,
                                    .task = (int32_t)(task - state->visitor.plan->tasks.items),
                                    .stored = stored ? (int32_t)(stored - task->stored) : -1},
                             .path = task->path};
}

static lf_export_entry entry_of_file(const reading *state, const lf_visit *visit)
{
    lf_export_entry entry = start_entry(state, visit->origin, visit->stored);
    entry.is.is_on_disk = true;
    entry.is.reader = LF_READER_VERSION;
    entry.hash = visit->hash;
    entry.full_hash = entry.seen_hash = visit->full_hash;
    entry.stamp = visit->stamp;
    entry.directory = state->visitor.plan->directory;
    return entry;
}

static void add_restored(const reading *state, lf_export_entry entry,
                         const lf_stored_export *stored, const lf_labelling *labelling)
{
    entry.hash = stored->hash;
    entry.full_hash = stored->freshness.full_hash;
    entry.is.reader = stored->freshness.reader;
    if (stored->holder < 0) {
        lf_share_add_empty(state->share, entry, labelling, stored->message);
        return;
    }
    lf_export export = lf_restore(state->visitor.restorer, stored);
    lf_share_add(state->share, entry, labelling, &export);
}

/* `has_made_way`: another run is at its path now. */
static void keep(const reading *state, const lf_stored_task *it, bool has_made_way)
{
    const lf_export_freshness *freshness = &it->export->freshness;
    lf_export_entry entry =
        start_entry(state, it->export->store == state->visitor.plan->old ? LF_KEPT : LF_MERGED, it);
    entry.directory = freshness->directory;
    entry.seen_hash = has_made_way ? "" : freshness->seen_hash;
    entry.stamp = has_made_way ? "" : freshness->stamp;
    add_restored(state, entry, it->export, &it->labelling);
}

static lf_labelling relabel(reading *state, const lf_stored_task *stored)
{
    state->changes.count = 0;
    lf_labelling labelling = lf_relabel(&state->visitor.plan->guard, &stored->labelling,
                                        &state->task->labelling, &state->arena, &state->changes);
    for (size_t i = 0; i < state->changes.count; i++)
        lf_share_warn(state->share, "%s",
                      lf_describe_label_change(&state->changes.items[i], &state->arena));
    return labelling;
}

static void add_file(reading *state, lf_visit *visit)
{
    const lf_task *task = state->task;
    lf_export_entry entry = entry_of_file(state, visit);
    if (visit->is_rejected || visit->origin == LF_IGNORED || visit->origin == LF_BARRED) {
        lf_share_add_empty(state->share, entry, &task->labelling, visit->error.message);
        return;
    }
    lf_labelling labelling = visit->stored ? relabel(state, visit->stored) : task->labelling;
    if (visit->origin == LF_KEPT)
        lf_share_warn(
            state->share,
            visit->holds_less
                ? "%s looks partly deleted or cut short, so its stored runs are kept"
                : "%s has changed but holds no more than before, so its stored runs are kept; "
                  "--recheck --force takes it as it is now",
            task->path);
    if (!visit->stored && lf_was_removed(&state->visitor.plan->removals, task->path, &labelling))
        lf_share_warn(state->share,
                      "%s was removed, but is added again, as its content has changed", task->path);
    if (visit->stored && (visit->origin == LF_REUSED || visit->origin == LF_KEPT))
        add_restored(state, entry, visit->stored->export, &labelling);
    else
        lf_share_add(state->share, entry, &labelling, &visit->export);
}

/* The exports of one path stay in the order of their labels, and its rejection comes last. */
static size_t place_of_file(reading *state, const lf_visit *visit)
{
    const lf_task *task = state->task;
    if (visit->stored)
        return (size_t)(visit->stored - task->stored);
    size_t place = task->stored_count;
    const char *labels = place ? lf_labelling_format(&task->labelling, &state->arena) : "";
    while (!visit->is_rejected && place > 0 &&
           (task->stored[place - 1].export->holder < 0 ||
            lf_natural_order(task->stored[place - 1].export->labels, labels) > 0))
        place--;
    return place;
}

static void read_task(reading *state)
{
    const lf_task *task = state->task;
    if (!task->file) {
        keep(state, task->stored, false);
        return;
    }
    lf_visit visit;
    lf_visit_file(&state->visitor, task, &visit);
    size_t place = place_of_file(state, &visit);
    bool has_runs = !visit.is_rejected && visit.origin != LF_IGNORED && visit.origin != LF_BARRED;
    for (size_t i = 0; i <= task->stored_count; i++) {
        if (i == place)
            add_file(state, &visit);
        const lf_stored_task *it = i < task->stored_count ? &task->stored[i] : NULL;
        if (it && it != visit.stored && it->export->holder >= 0)
            keep(state, it,
                 has_runs && lf_is_from_here(state->visitor.plan, it->export) &&
                     !lf_same(it->export->freshness.seen_hash, visit.full_hash));
    }
}

static void print_warnings(const lf_interner *reader, const lf_interner *own)
{
    enum { SHOWN = 20 };
    lf_buffer all = {0};
    const lf_interner *sources[] = {own, reader};
    for (size_t s = 0; s < LF_COUNT(sources); s++)
        for (size_t i = 0; i < sources[s]->keys.count; i++)
            lf_pack_text(&all, sources[s]->keys.items[i].data);
    lf_team_gather(&all);
    lf_interner distinct = {0};
    for (lf_span rest = lf_buffer_span(&all); lf_is_root() && rest.size;)
        lf_intern_text(&distinct, lf_unpack_text(&rest));
    for (size_t i = 0; i < LF_MIN(distinct.keys.count, (size_t)SHOWN); i++)
        lf_log_warning("%s", distinct.keys.items[i].data);
    if (distinct.keys.count > SHOWN)
        lf_log_warning("and %zu more", distinct.keys.count - SHOWN);
    lf_interner_free(&distinct);
    lf_buffer_free(&all);
}

void lf_step_read(const lf_aggregate_options *options, const lf_plan *plan,
                  const lf_replacement *output, lf_share *share)
{
    const lf_task *tasks = plan->tasks.items;
    uint64_t *weights = lf_alloc(plan->tasks.count, sizeof *weights), total = 0;
    for (size_t i = 0; i < plan->tasks.count; i++)
        total += weights[i] = tasks[i].bytes + BYTES_PER_OPEN;
    size_t *starts = lf_split_by_weight(weights, plan->tasks.count, (size_t)lf_team_size());

    if (!options->dry_run)
        lf_share_start_spools(share, output);
    reading state = {.visitor = {plan, options->recheck, options->recheck && options->force,
                                 lf_file_clock_start(output->temporary),
                                 lf_reader_create(&share->places),
                                 lf_restorer_create(&share->places, output), &share->places},
                     .share = share};
    lf_progress *progress = lf_progress_start("reading", total, options->quiet);
    size_t first = starts[lf_team_rank()], end = starts[lf_team_rank() + 1];
    const char **files = lf_alloc(end - first, sizeof *files);
    for (size_t i = first; i < end; i++) {
        files[i - first] = tasks[i].file;
        const lf_stored_export *stored = tasks[i].file ? NULL : tasks[i].stored->export;
        if (stored && stored->store != plan->old && stored->holder >= 0)
            lf_restorer_expect(state.visitor.restorer, stored);
    }
    for (size_t i = first; i < end; i++) {
        state.task = &tasks[i];
        lf_reader_expect(state.visitor.reader, files + (i - first) + 1, end - i - 1);
        lf_arena_reset(&state.arena);
        read_task(&state);
        lf_progress_add(progress, weights[i]);
    }
    lf_progress_finish(progress);
    print_warnings(lf_reader_warnings(state.visitor.reader), &share->warnings);

    lf_arena_free(&state.arena);
    free(state.changes.items);
    lf_restorer_destroy(state.visitor.restorer);
    lf_reader_destroy(state.visitor.reader);
    free(files);
    free(starts);
    free(weights);
}
