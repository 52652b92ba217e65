#include "aggregate/read.h"

#include "aggregate/classify.h"
#include "aggregate/shared_archive.h"
#include "base/log.h"
#include "parallel/partition.h"
#include "parallel/progress.h"
#include "parallel/team.h"
#include "update/detail.h"

/* Opening a file takes about as long as parsing this many bytes. */
enum { BYTES_PER_OPEN = 8192 };

typedef struct {
    lf_classifier classifier;
    lf_rank_runs *rank_runs;
    const lf_task *task;
    lf_label_changes changes;
    lf_arena arena; /* for one task */
} reading;

static lf_export_entry start_entry(const reading *state, lf_action action,
                                   const lf_stored_task *stored)
{
    const lf_task *task = state->task;
    return (lf_export_entry){.is = {.action = action,
                                    .task = (int32_t)(task - state->classifier.plan->tasks.items),
                                    .stored = stored ? (int32_t)(stored - task->stored) : -1},
                             .path = task->path,
                             .patterns = "",
                             .former_hashes =
                                 stored ? stored->export->freshness.former_hashes : ""};
}

static void add_export(const reading *state, lf_export_entry entry, const lf_labelling *labelling,
                       lf_export *export)
{
    if (state->classifier.plan->requests.omits_detail && lf_drop_detail(export))
        lf_rank_runs_warn(state->rank_runs,
                          "the job says \"detail\": false, so the source, advice and callers that "
                          "were stored are left out of the new store");
    lf_rank_runs_add(state->rank_runs, entry, labelling, export);
}

static void add_restored(const reading *state, lf_export_entry entry,
                         const lf_stored_export *stored, const lf_labelling *labelling)
{
    entry.hash = stored->hash;
    entry.full_hash = stored->freshness.full_hash;
    entry.is.reader = stored->freshness.reader;
    entry.patterns = stored->freshness.patterns;
    if (stored->holder < 0) {
        lf_rank_runs_add_empty(state->rank_runs, entry, labelling, stored->message);
        return;
    }
    lf_export export = lf_restore(state->classifier.restorer, stored);
    add_export(state, entry, labelling, &export);
}

/* Adds a stored export that no file of this job stands for. `path_has_other_run` says that another
 * run is at its path now, so its stamp and `seen_hash` are cleared. */
static void add_stored(const reading *state, const lf_stored_task *it, bool path_has_other_run,
                       bool is_superseded)
{
    const lf_export_freshness *freshness = &it->export->freshness;
    lf_action action = it->replaces ? LF_REPLACE : LF_ADD;
    if (it->export->store == state->classifier.plan->old || it->export->holder < 0)
        action = LF_KEEP;
    lf_export_entry entry = start_entry(state, action, it);
    entry.is.is_superseded = it->is_superseded || is_superseded;
    entry.is.is_through_link = freshness->is_through_link;
    entry.directory = freshness->directory;
    entry.seen_hash = path_has_other_run ? "" : freshness->seen_hash;
    entry.stamp = path_has_other_run ? "" : freshness->stamp;
    add_restored(state, entry, it->export, &it->labelling);
    if (it->has_rival && action == LF_ADD)
        lf_rank_runs_warn(state->rank_runs,
                          "two stores have different runs under the path and the labels of %s, and "
                          "both are kept, the second as %s; 'loopfold remove' takes one out",
                          it->export->path, entry.path);
}

static lf_labelling relabel(reading *state, const lf_stored_task *stored)
{
    state->changes.count = 0;
    lf_labelling labelling = lf_relabel(&state->classifier.plan->guard, &stored->labelling,
                                        &state->task->labelling, &state->arena, &state->changes);
    for (size_t i = 0; i < state->changes.count; i++)
        lf_rank_runs_warn(state->rank_runs, "%s",
                          lf_describe_label_change(&state->changes.items[i], &state->arena));
    return labelling;
}

static bool has_runs(const lf_classified *file)
{
    return file->action != LF_REJECT && file->action != LF_IGNORE && file->action != LF_SKIP;
}

static lf_export_entry entry_of_file(reading *state, const lf_classified *file)
{
    bool is_new = file->action == LF_REPLACE || file->action == LF_SUPERSEDE;
    /* With LF_SUPERSEDE the file is simply added. The superseded export is the stored one, which
     * gets an entry of its own. */
    lf_export_entry entry = start_entry(state, file->action == LF_SUPERSEDE ? LF_ADD : file->action,
                                        is_new ? NULL : file->stored);
    entry.is.is_on_disk = true;
    entry.is.is_through_link = state->task->is_through_link;
    entry.is.is_rerun = is_new && !file->stored->is_superseded;
    entry.is.reader = LF_READER_VERSION;
    if (state->classifier.plan->requests.metrics.count)
        entry.patterns = state->classifier.plan->requests.metrics.hashes;
    entry.hash = file->hash;
    entry.full_hash = entry.seen_hash = file->full_hash;
    entry.stamp = file->stamp;
    entry.directory = state->classifier.plan->directory;
    if (file->action == LF_REPLACE || file->action == LF_REFRESH) {
        const lf_export_freshness *before = &file->stored->export->freshness;
        entry.former_hashes = lf_arena_format(&state->arena, "%s%s%s", before->former_hashes,
                                              *before->former_hashes ? " " : "", before->full_hash);
    }
    return entry;
}

static void warn_of_missing_metrics(const reading *state, const lf_export *export)
{
    const lf_job_metrics *metrics = &state->classifier.plan->requests.metrics;
    for (const lf_job_metric *it = metrics->items; it < metrics->items + metrics->count; it++) {
        const lf_run *first = NULL;
        size_t lacking = 0;
        for (const lf_run *run = export->runs; run < export->runs + export->run_count; run++)
            if (!lf_pairs_get(run->facts, it->name) && !lacking++)
                first = run;
        if (first)
            lf_rank_runs_warn(state->rank_runs, "%s: no %s for %s%s: %s", state->task->path,
                              it->name, first->name, lacking > 1 ? " and others" : "",
                              first->output.size ? "the pattern finds no number in its output"
                                                 : "the report does not have its output");
    }
}

static void add_file(reading *state, lf_classified *file)
{
    const lf_task *task = state->task;
    lf_export_entry entry = entry_of_file(state, file);
    if (!has_runs(file)) {
        lf_rank_runs_add_empty(state->rank_runs, entry, &task->labelling, file->error.message);
        return;
    }
    const lf_stored_task *stored = file->stored;
    lf_labelling labelling = stored ? relabel(state, stored) : task->labelling;
    if (stored && file->action == LF_KEEP &&
        !lf_same(stored->export->freshness.seen_hash, file->full_hash))
        lf_rank_runs_warn(state->rank_runs,
                          "%s looks partly deleted or cut short, so its stored runs are kept",
                          task->path);
    if (!stored && lf_was_removed(&state->classifier.plan->removals, task->path, &labelling))
        lf_rank_runs_warn(state->rank_runs,
                          "%s was removed, but is added again, as its content has changed",
                          task->path);
    if (stored && !lf_was_parsed(&entry)) {
        add_restored(state, entry, stored->export, &labelling);
        return;
    }
    warn_of_missing_metrics(state, &file->export);
    if (stored && file->action == LF_REFRESH) {
        const lf_export before = lf_restore(state->classifier.restorer, stored->export);
        lf_keep_detail(&before, &file->export, &state->arena);
    }
    add_export(state, entry, &labelling, &file->export);
}

/* Where the file's entry goes among the stored exports of its path. They stay in the order of their
 * labels, and a rejection comes last. */
static size_t place_of_file(reading *state, const lf_classified *file)
{
    const lf_task *task = state->task;
    if (file->stored)
        return (size_t)(file->stored - task->stored);
    size_t place = task->stored_count;
    const char *labels = place ? lf_labelling_format(&task->labelling, &state->arena) : "";
    while (file->action != LF_REJECT && place > 0 &&
           (task->stored[place - 1].export->holder < 0 ||
            lf_natural_order(task->stored[place - 1].export->labels, labels) > 0))
        place--;
    return place;
}

static void read_task(reading *state)
{
    const lf_task *task = state->task;
    if (!task->file) {
        add_stored(state, task->stored, false, false);
        return;
    }
    lf_classified file;
    lf_classify_file(&state->classifier, task, &file);
    size_t place = place_of_file(state, &file);
    for (size_t i = 0; i <= task->stored_count; i++) {
        if (i == place)
            add_file(state, &file);
        const lf_stored_task *it = i < task->stored_count ? &task->stored[i] : NULL;
        if (!it || it->export->holder < 0 || (it == file.stored && file.action != LF_SUPERSEDE))
            continue;
        bool path_has_other_run = has_runs(&file) &&
                                  lf_origin_at_path(state->classifier.plan, it) != LF_OTHER_JOB &&
                                  !lf_same(it->export->freshness.seen_hash, file.full_hash);
        add_stored(state, it, path_has_other_run, it == file.stored);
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

void lf_stage_read(const lf_aggregate_options *options, const lf_plan *plan,
                   const lf_replacement *output, lf_rank_runs *rank_runs)
{
    const lf_task *tasks = plan->tasks.items;
    uint64_t *weights = lf_alloc(plan->tasks.count, sizeof *weights), total = 0;
    for (size_t i = 0; i < plan->tasks.count; i++)
        total += weights[i] = tasks[i].bytes + BYTES_PER_OPEN;
    size_t *starts = lf_split_by_weight(weights, plan->tasks.count, (size_t)lf_team_size());

    if (!options->dry_run)
        lf_rank_runs_start_spools(rank_runs, output);
    reading state = {
        .classifier = {plan, options->recheck, options->recheck && options->force,
                       lf_file_clock_start(output->temporary), lf_reader_create(&rank_runs->places),
                       lf_restorer_create(&rank_runs->places, output), &rank_runs->places,
                       lf_extractor_create(&plan->requests.metrics)},
        .rank_runs = rank_runs};
    if (!options->dry_run)
        lf_reader_tree(state.classifier.reader)->output = output;
    lf_share_archive(&state.classifier, starts);
    lf_progress *progress = lf_progress_start("reading", total, options->quiet);
    size_t first = starts[lf_team_rank()], end = starts[lf_team_rank() + 1];
    const char **files = lf_alloc(end - first, sizeof *files);
    for (size_t i = first; i < end; i++) {
        files[i - first] = tasks[i].file;
        const lf_stored_export *stored = tasks[i].file ? NULL : tasks[i].stored->export;
        if (stored && stored->store != plan->old && stored->holder >= 0)
            lf_restorer_expect(state.classifier.restorer, stored);
    }
    for (size_t i = first; i < end; i++) {
        state.task = &tasks[i];
        lf_reader_expect(state.classifier.reader, files + (i - first) + 1, end - i - 1);
        lf_arena_reset(&state.arena);
        read_task(&state);
        lf_progress_add(progress, weights[i]);
    }
    lf_progress_finish(progress);
    print_warnings(lf_reader_warnings(state.classifier.reader), &rank_runs->warnings);

    lf_arena_free(&state.arena);
    free(state.changes.items);
    lf_restorer_destroy(state.classifier.restorer);
    lf_extractor_destroy(state.classifier.extractor);
    lf_reader_destroy(state.classifier.reader);
    free(files);
    free(starts);
    free(weights);
}
