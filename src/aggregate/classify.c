#include "aggregate/classify.h"

#include "base/file.h"
#include "update/detail.h"
#include "update/moves.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    const lf_classifier *classifier;
    const lf_task *task;
    const char *labels; /* the file's, as text */
    lf_classified *file;
} classifying;

/* A job file may have written into the store of another project, which then looks as if it had
 * moved from that job's folder. A move would leave no such folder, and a copy would leave a store
 * in it. So if the folder exists without the store, the store was never there. */
static bool never_held_the_store(const lf_plan *plan, const lf_stored_export *it)
{
    const char *directory = it->freshness.directory;
    lf_arena arena = {0};
    const char *below = lf_path_relative(&arena, plan->directory, plan->store_directory);
    const char *store = LF_JOIN(&arena, directory, "/", below, "/", lf_base_name(it->store->path));
    bool never = access(directory, F_OK) == 0 && access(store, F_OK) != 0;
    lf_arena_free(&arena);
    return never;
}

lf_origin lf_origin_at_path(const lf_plan *plan, const lf_stored_task *stored)
{
    const char *directory = stored->export->freshness.directory;
    bool is_same_job = lf_same(stored->export->store->job, plan->requests.text);
    if (stored->has_moved)
        return LF_MOVED_PLACE;
    /* Format 1 does not say where the job file was. */
    if (*stored->export->path == '/' ||
        (*directory ? lf_same(directory, plan->directory) : is_same_job))
        return LF_SAME_PLACE;
    if (!*directory || !lf_has_moved_with_store(directory, plan->directory, plan->store_directory))
        return LF_OTHER_JOB;
    return is_same_job && !never_held_the_store(plan, stored->export) ? LF_SAME_PLACE
                                                                      : LF_MOVED_PLACE;
}

static bool has_same_labels(const classifying *state, const lf_stored_task *stored)
{
    return lf_same(stored->export->labels, state->labels);
}

/* Whether the file may be this stored export. One path may have held many runs in turn. Unless the
 * labels are equal, only the last that was seen there can still be there. */
static bool may_be_the_file(const classifying *state, const lf_stored_task *stored)
{
    return has_same_labels(state, stored) ||
           (*stored->export->freshness.seen_hash &&
            lf_origin_at_path(state->classifier->plan, stored) != LF_OTHER_JOB);
}

static lf_action action_for(const classifying *state, const lf_stored_task *stored,
                            lf_likeness likeness)
{
    if (likeness.relation == LF_UNFINISHED && state->classifier->is_forced)
        likeness.relation = LF_DIFFERENT;
    return lf_choose_action(lf_origin_at_path(state->classifier->plan, stored),
                            has_same_labels(state, stored) ? LF_SAME_LABELS : LF_OTHER_LABELS,
                            likeness);
}

/* A path may have several stored exports, and the file is compared with the one that scores highest
 * here: the one of its own execution, else one with its labels, else one that counts, else one that
 * was read from this job's directory, else the last that was seen at the path. The score is 0 if
 * the file would just be added. */
static int match_score(const classifying *state, const lf_stored_task *stored, lf_action action)
{
    const bool reasons[] = {
        action == LF_REUSE || action == LF_KEEP || action == LF_REFRESH,
        has_same_labels(state, stored), !stored->is_superseded,
        lf_same(stored->export->freshness.directory, state->classifier->plan->directory),
        *stored->export->freshness.seen_hash != '\0'};
    int claim = 1;
    for (size_t i = 0; i < LF_COUNT(reasons); i++)
        claim = 2 * claim + reasons[i];
    return action == LF_ADD ? 0 : claim;
}

/* What a stamp, a hash or the parsed content shows of the file's relation to a stored export. */
typedef lf_likeness relating(const classifying *state, const lf_stored_task *stored);

static const lf_likeness identical = {LF_IDENTICAL, LF_POSSIBLY_SAME_EXECUTION};
static const lf_likeness unrelated = {LF_DIFFERENT, LF_OTHER_EXECUTION};

/* Sets the file's action and the stored export that it concerns, and returns whether there is one.
 * With `only_reuse`, an export is chosen only if the action is LF_REUSE. */
static bool decide(const classifying *state, relating *relate, bool only_reuse)
{
    int best = 0;
    for (size_t i = 0; i < state->task->stored_count; i++) {
        const lf_stored_task *it = &state->task->stored[i];
        if (it->export->holder < 0)
            continue;
        lf_action action = action_for(state, it, relate(state, it));
        int claim = match_score(state, it, action);
        if (claim > best && (action == LF_REUSE || !only_reuse)) {
            best = claim;
            state->file->action = action;
            state->file->stored = it;
        }
    }
    return best > 0;
}

static bool has_the_stamp(const classifying *state, const lf_stored_export *stored)
{
    return *state->file->stamp && lf_same(stored->freshness.stamp, state->file->stamp);
}

/* Whether the job has metrics that have not been sought in the stored export's output. */
static bool has_new_patterns(const classifying *state, const lf_stored_export *stored)
{
    const lf_job_metrics *metrics = &state->classifier->plan->requests.metrics;
    return metrics->count && stored->holder >= 0 &&
           !lf_same(stored->freshness.patterns, metrics->hashes);
}

static lf_likeness by_stamp(const classifying *state, const lf_stored_task *stored)
{
    return has_the_stamp(state, stored->export) && !has_new_patterns(state, stored->export)
               ? identical
               : unrelated;
}

/* Whether the files that gave the stored export's runs are all unchanged. Version 1 of the reader
 * read only the files that `hash` covers, so that hash is compared for its exports. */
static bool is_intact(const classifying *state, const lf_stored_export *stored)
{
    return stored->freshness.reader == 1
               ? lf_same(stored->hash, state->file->hash)
               : lf_same(stored->freshness.full_hash, state->file->full_hash);
}

static bool was_seen(const classifying *state, const lf_stored_export *stored)
{
    return lf_same(stored->freshness.seen_hash, state->file->full_hash);
}

/* An earlier job may have seen this same content and kept the stored export. The file then counts
 * as identical to that export, unless --recheck asks for a new decision. */
static lf_likeness by_hash(const classifying *state, const lf_stored_task *stored)
{
    const lf_stored_export *export = stored->export;
    bool is_settled = was_seen(state, export) &&
                      (!state->classifier->recheck || export->status == LF_EXPORT_DUPLICATE);
    /* Where the output is gone, the numbers that were once taken from it stay. */
    if (has_new_patterns(state, export) && lf_reader_has_output(state->classifier->reader))
        return unrelated;
    return may_be_the_file(state, stored) && export->freshness.reader >= LF_READER_VERSION &&
                   (is_intact(state, export) || is_settled)
               ? identical
               : unrelated;
}

static lf_likeness by_content(const classifying *state, const lf_stored_task *stored)
{
    const lf_classifier *classifier = state->classifier;
    const lf_stored_export *export = stored->export;
    if (!may_be_the_file(state, stored))
        return unrelated;
    /* The files are unchanged, yet were parsed again: an older reader got less out of them, or the
     * job has new metrics. */
    if (is_intact(state, export))
        return (lf_likeness){LF_SUPERSET, LF_SAME_EXECUTION};
    lf_export before = lf_restore(classifier->restorer, export);
    if (classifier->is_forced)
        before.data_files = 0;
    int32_t *held_runs = lf_alloc(state->file->export.run_count, sizeof *held_runs);
    lf_likeness likeness = lf_relate(&before, &state->file->export, classifier->places, held_runs);
    free(held_runs);
    if (was_seen(state, export) || lf_same(export->hash, state->file->hash))
        likeness.evidence = LF_MAX(likeness.evidence, LF_SAME_EXECUTION);
    return likeness;
}

/* Tries to choose the action from the file's stamp alone, and returns whether it could. */
static bool recognise_stamp(const classifying *state)
{
    const lf_task *task = state->task;
    const lf_removals *removals = &state->classifier->plan->removals;
    lf_classified *file = state->file;
    if (state->classifier->recheck || (!task->stored_count && !removals->list.count))
        return false;
    if (task->has_stamp)
        lf_stamp_format(task->stamp, file->stamp);
    else
        lf_stamp_text(task->file, file->stamp);
    const lf_stored_export *known = decide(state, by_stamp, true) ? file->stored->export : NULL;
    for (size_t i = 0; !known && i < task->stored_count; i++) {
        if (has_the_stamp(state, task->stored[i].export) &&
            !has_new_patterns(state, task->stored[i].export)) {
            known = task->stored[i].export;
            file->action = LF_REJECT;
            lf_error_set(&file->error, LF_EXIT_FAILED, "%s", known->message);
        }
    }
    if (known) {
        (void)snprintf(file->hash, sizeof file->hash, "%s", known->hash);
        (void)snprintf(file->full_hash, sizeof file->full_hash, "%s", known->freshness.seen_hash);
    } else if (*file->stamp && lf_bars_stamp(removals, task->path, file->stamp)) {
        file->action = LF_SKIP;
    }
    return known || file->action == LF_SKIP;
}

static void reject(const classifying *state, lf_read_status status)
{
    const lf_task *task = state->task;
    lf_classified *file = state->file;
    bool has_runs = false;
    for (size_t i = 0; i < task->stored_count; i++)
        has_runs |= task->stored[i].export->holder >= 0;
    file->stored = NULL;
    /* A file that is no report is an error only if the job names it outright. The next job may
     * differ in that, so no stamp is kept, and it decides again. */
    if (status == LF_READ_NO_REPORT)
        *file->stamp = '\0';
    if (has_runs)
        lf_error_set(&file->error, LF_EXIT_FAILED, "%s. Meanwhile, its earlier runs are kept",
                     file->error.message);
    if (status == LF_READ_NO_REPORT && !task->named && !has_runs)
        file->action = LF_IGNORE;
    else if (lf_bars_rejection(&state->classifier->plan->removals, task->path, file->hash,
                               file->error.message))
        file->action = LF_SKIP;
    else
        file->action = LF_REJECT;
}

/* Whether the file stays out because `remove` took out its content. It does not if an export with
 * the same content is still stored under this path. */
static bool is_barred(const classifying *state)
{
    const lf_task *task = state->task;
    const lf_removals *removals = &state->classifier->plan->removals;
    for (size_t i = 0; i < task->stored_count; i++)
        if (task->stored[i].export->holder >= 0 && may_be_the_file(state, &task->stored[i]) &&
            lf_same(task->stored[i].export->hash, state->file->hash))
            return false;
    return lf_bars_content(removals, task->path, state->file->hash, &task->labelling) ||
           lf_bars_content(removals, task->path, state->file->full_hash, &task->labelling);
}

static lf_read_status parse_file(const classifying *state)
{
    lf_classified *file = state->file;
    const lf_read_status status =
        lf_reader_parse(state->classifier->reader, &file->export, &file->error);
    for (size_t r = 0; status == LF_READ_OK && r < file->export.run_count; r++)
        lf_extract_metrics(state->classifier->extractor, &file->export.runs[r], !r);
    return status;
}

/* The hashes of a stored export are unchanged, but its stamp is not. It may have gained detail, as
 * when it was still being copied, or the last job turned the detail off. */
static void look_for_detail(const classifying *state)
{
    const lf_classifier *classifier = state->classifier;
    lf_classified *file = state->file;
    if (!lf_reader_has_detail(classifier->reader) || !is_intact(state, file->stored->export) ||
        parse_file(state) != LF_READ_OK)
        return;
    const lf_export before = lf_restore(classifier->restorer, file->stored->export);
    if (lf_adds_detail(&before, &file->export))
        file->action = LF_REFRESH;
}

static void read_file(const classifying *state)
{
    const lf_classifier *classifier = state->classifier;
    const lf_task *task = state->task;
    lf_classified *file = state->file;
    lf_read_status status =
        lf_load_stamped(classifier->reader, task->file, task->path, task->files, &classifier->clock,
                        file->hash, file->stamp, &file->error);
    if (status == LF_READ_OK) {
        lf_hash128_format(lf_reader_full_hash(classifier->reader), file->full_hash);
        if (decide(state, by_hash, true)) {
            look_for_detail(state);
            return;
        }
        if (is_barred(state)) {
            file->action = LF_SKIP;
            return;
        }
        status = parse_file(state);
    }
    if (status == LF_READ_OK && decide(state, by_content, false) && file->action == LF_REJECT) {
        lf_error_set(&file->error, LF_EXIT_FAILED,
                     "%s: it looks unfinished, as it lacks runs or tables that the stored "
                     "experiment has; if it is whole, --recheck --force takes it",
                     task->path);
        status = LF_READ_REJECTED;
    }
    if (status != LF_READ_OK)
        reject(state, status);
}

void lf_classify_file(const lf_classifier *classifier, const lf_task *task, lf_classified *file)
{
    lf_arena arena = {0};
    const char *labels = task->stored_count ? lf_labelling_format(&task->labelling, &arena) : "";
    const classifying state = {classifier, task, labels, file};
    *file = (lf_classified){.action = LF_ADD};
    if (*task->problem) {
        lf_error_set(&file->error, LF_EXIT_FAILED, "%s: %s", task->path, task->problem);
        reject(&state, LF_READ_REJECTED);
    } else if (!recognise_stamp(&state)) {
        read_file(&state);
    }
    lf_arena_free(&arena);
}

bool lf_must_be_opened(const lf_classifier *classifier, const lf_task *task)
{
    lf_arena arena = {0};
    const char *labels = lf_labelling_format(&task->labelling, &arena);
    lf_classified file = {.action = LF_ADD};
    const bool is_settled = recognise_stamp(&(classifying){classifier, task, labels, &file});
    lf_arena_free(&arena);
    return !is_settled;
}
