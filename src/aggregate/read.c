#include "aggregate/read.h"

#include "base/log.h"
#include "parallel/partition.h"
#include "parallel/progress.h"
#include "parallel/team.h"
#include "read/read.h"

/* Opening a file takes about as long as parsing this many bytes. */
enum { BYTES_PER_OPEN = 8192 };

typedef struct {
    lf_share *share;
    lf_reader *reader;
    lf_restorer *restorer;
    lf_arena arena;
} reading;

static lf_export restored(reading *state, const lf_stored_export *stored)
{
    lf_export export;
    lf_error error;
    /* Going on without the runs of a damaged store would lose them for good. */
    if (!lf_restore(state->restorer, stored, &export, &error))
        lf_fatal("%s", error.message);
    return export;
}

static lf_labelling stored_labels(reading *state, const lf_stored_export *stored)
{
    lf_labelling labelling;
    lf_error error;
    if (!lf_labelling_parse(stored->labels, stored->path, &state->arena, &labelling, &error))
        lf_fatal("%s", error.message);
    return labelling;
}

static void restore(reading *state, const lf_task *task, lf_origin origin, lf_labelling labelling)
{
    lf_export_entry entry = {.is.origin = origin, .path = task->path, .hash = task->stored->hash};
    if (task->stored->holder < 0) {
        lf_share_add_empty(state->share, entry, &labelling, task->stored->message);
        return;
    }
    lf_export export = restored(state, task->stored);
    lf_share_add(state->share, entry, &labelling, &export);
}

/* `--label night=2` over a directory that still has night 1 is an easy mistake. */
static void warn_of_lost_labels(reading *state, const lf_task *task, const char *whose)
{
    lf_pairs before = stored_labels(state, task->stored).all;
    for (size_t i = 0; i < before.count; i++) {
        const char *now = lf_pairs_get(task->labelling.all, before.items[i].key);
        if (!now || !lf_same(now, before.items[i].value))
            lf_intern_text(&state->share->warnings,
                           lf_arena_format(&state->arena, "this update %s the label '%s' of %s",
                                           now ? "changes" : "drops", before.items[i].key, whose));
    }
}

/* Whether an export has less than before. Of the same experiment, by its date, it has then only
 * been partly deleted. */
static bool has_shrunk(const lf_export *before, const lf_export *now, bool *is_same_experiment)
{
    size_t rows[2] = {0};
    const char *dates[2];
    const lf_export *both[] = {before, now};
    for (size_t i = 0; i < 2; i++) {
        dates[i] = lf_pairs_get(both[i]->runs[0].facts, "date");
        for (size_t run = 0; run < both[i]->run_count; run++)
            rows[i] += both[i]->runs[run].observations.rows;
    }
    *is_same_experiment = dates[0] && (!dates[1] || lf_same(dates[0], dates[1]));
    return now->run_count < before->run_count ||
           (rows[1] < rows[0] && (*is_same_experiment || !rows[1]));
}

static void replace(reading *state, const lf_task *task, lf_export_entry entry, lf_export *export)
{
    lf_export before = restored(state, task->stored);
    bool is_same_experiment, shrunk = has_shrunk(&before, export, &is_same_experiment);
    if (shrunk)
        lf_intern_text(&state->share->warnings,
                       lf_arena_format(&state->arena, "%s has less than it had, and %s", task->path,
                                       is_same_experiment
                                           ? "looks partly deleted: its stored runs are kept"
                                           : "replaces its stored runs"));
    if (shrunk && is_same_experiment) {
        entry.is.origin = LF_KEPT;
        entry.hash = task->stored->hash;
        lf_share_add(state->share, entry, &task->labelling, &before);
        return;
    }
    warn_of_lost_labels(state, task, "exports whose runs it also replaces");
    entry.is.origin = LF_REPLACED;
    lf_share_add(state->share, entry, &task->labelling, export);
}

static void read_file(reading *state, const lf_task *task)
{
    char hash[LF_HASH128_TEXT] = "";
    lf_export_entry entry = {.is.origin = LF_PARSED, .path = task->path, .hash = hash};
    lf_error error;
    lf_hash128 content;
    lf_export export;
    lf_read_status status = LF_READ_REJECTED;
    if (*task->problem)
        lf_error_set(&error, LF_EXIT_FAILED, "%s: %s", task->path, task->problem);
    else
        status = lf_reader_load(state->reader, task->file, task->path, &content, &error);
    if (status == LF_READ_OK) {
        lf_hash128_format(content, hash);
        if (task->stored && lf_same(task->stored->hash, hash)) {
            warn_of_lost_labels(state, task, "exports that the store already has");
            restore(state, task, LF_REUSED, task->labelling);
            return;
        }
        status = lf_reader_parse(state->reader, &export, &error);
    }
    if (status == LF_READ_OK) {
        if (task->stored)
            replace(state, task, entry, &export);
        else
            lf_share_add(state->share, entry, &task->labelling, &export);
        return;
    }
    if (task->stored) {
        /* A report that has gone bad must not take its good runs with it. */
        restore(state, task, LF_KEPT, stored_labels(state, task->stored));
        lf_error_set(&error, LF_EXIT_FAILED, "%s (its earlier runs are kept)", error.message);
    } else if (status == LF_READ_NO_REPORT && !task->named) {
        entry.is.origin = LF_IGNORED;
    }
    lf_share_add_empty(state->share, entry, &task->labelling, error.message);
}

static void print_warnings(const lf_interner *reader, const lf_interner *own)
{
    enum { SHOWN = 20 };
    lf_buffer all = {0};
    const lf_interner *sources[] = {reader, own};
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
    size_t *starts = lf_partition(weights, plan->tasks.count, (size_t)lf_team_size());

    lf_share_start(share, output);
    reading state = {
        share, lf_reader_create(&share->places), lf_restorer_create(&share->places), {0}};
    lf_progress *progress = lf_progress_start("reading", total, options->quiet);
    for (size_t i = starts[lf_team_rank()]; i < starts[lf_team_rank() + 1]; i++) {
        if (tasks[i].file)
            read_file(&state, &tasks[i]);
        else if (tasks[i].stored->store == plan->old)
            restore(&state, &tasks[i], LF_KEPT, tasks[i].labelling);
        else
            restore(&state, &tasks[i], LF_MERGED, tasks[i].labelling);
        lf_progress_add(progress, weights[i]);
    }
    lf_progress_finish(progress);
    print_warnings(lf_reader_warnings(state.reader), &share->warnings);

    lf_arena_free(&state.arena);
    lf_restorer_destroy(state.restorer);
    lf_reader_destroy(state.reader);
    free(starts);
    free(weights);
}
