#include "aggregate/revisit.h"

#include "model/contents.h"
#include "model/execution.h"

#include <stdio.h>

typedef struct {
    const lf_visitor *visitor;
    const lf_task *task;
    const char *labels; /* the file's, as text */
    lf_visit *result;
} visiting;

bool lf_is_from_here(const lf_plan *plan, const lf_stored_export *stored)
{
    if (*stored->path == '/')
        return true;
    return *stored->freshness.directory ? lf_same(stored->freshness.directory, plan->directory)
                                        : lf_same(stored->store->job, plan->requests.text);
}

static bool has_same_labels(const visiting *state, const lf_stored_export *stored)
{
    return lf_same(stored->labels, state->labels);
}

/* Of the many runs that one file name may have held, only the last can be there still. */
static bool may_be_the_file(const visiting *state, const lf_stored_export *stored)
{
    return has_same_labels(state, stored) ||
           (*stored->freshness.seen_hash && lf_is_from_here(state->visitor->plan, stored));
}

typedef bool test(const visiting *state, const lf_stored_export *stored);

/* The stored export with runs that passes; one with the file's labels comes first. */
static const lf_stored_task *find(const visiting *state, test *passes)
{
    const lf_stored_task *found = NULL;
    for (size_t i = 0; i < state->task->stored_count; i++) {
        const lf_stored_task *it = &state->task->stored[i];
        if (it->export->holder >= 0 && (!found || has_same_labels(state, it->export)) &&
            passes(state, it->export))
            found = it;
    }
    return found;
}

static bool has_the_stamp(const visiting *state, const lf_stored_export *stored)
{
    return *state->result->stamp && lf_same(stored->freshness.stamp, state->result->stamp);
}

static bool has_the_content(const visiting *state, const lf_stored_export *stored)
{
    const char *hash = state->result->full_hash;
    return may_be_the_file(state, stored) && (lf_same(stored->freshness.full_hash, hash) ||
                                              lf_same(stored->freshness.seen_hash, hash));
}

/* Its loops and metadata are the same. Its functions and the like may not be. */
static bool has_the_hash(const visiting *state, const lf_stored_export *stored)
{
    return may_be_the_file(state, stored) && lf_same(stored->hash, state->result->hash);
}

static lf_export restored(const visiting *state, const lf_stored_export *stored)
{
    return lf_restore(state->visitor->restorer, stored);
}

static bool is_the_execution(const visiting *state, const lf_stored_export *stored)
{
    if (!may_be_the_file(state, stored))
        return false;
    lf_export before = restored(state, stored);
    lf_execution_match match =
        lf_match_executions(&before, &state->result->export, state->visitor->places);
    return match == LF_SAME_EXECUTION ||
           (match == LF_POSSIBLY_SAME_EXECUTION && has_same_labels(state, stored));
}

static bool is_overwritten(const visiting *state, const lf_stored_export *stored)
{
    return has_same_labels(state, stored) && lf_is_from_here(state->visitor->plan, stored);
}

/* Returns whether the stamp settles it. */
static bool recognise_stamp(const visiting *state)
{
    const lf_task *task = state->task;
    const lf_removals *removals = &state->visitor->plan->removals;
    lf_visit *result = state->result;
    if (state->visitor->recheck || (!task->stored_count && !removals->list.count))
        return false;
    if (task->has_stamp)
        lf_stamp_format(task->stamp, result->stamp);
    else
        lf_stamp_text(task->file, result->stamp);
    const lf_stored_export *known = NULL;
    result->stored = find(state, has_the_stamp);
    if (result->stored) {
        result->origin = LF_REUSED;
        known = result->stored->export;
    }
    for (size_t i = 0; !known && i < task->stored_count; i++) {
        if (has_the_stamp(state, task->stored[i].export)) {
            known = task->stored[i].export;
            result->is_rejected = true;
            lf_error_set(&result->error, LF_EXIT_FAILED, "%s", known->message);
        }
    }
    if (known) {
        (void)snprintf(result->hash, sizeof result->hash, "%s", known->hash);
        (void)snprintf(result->full_hash, sizeof result->full_hash, "%s",
                       known->freshness.seen_hash);
    } else if (*result->stamp && lf_bars_stamp(removals, task->path, result->stamp)) {
        result->origin = LF_BARRED;
    }
    return known || result->origin == LF_BARRED;
}

/* An experiment that has changed but gained nothing may have lost files, and with them digits or
 * names, so only its user can say that it was edited. A single report in that state was. */
static lf_origin weigh(const visiting *state, const lf_stored_export *stored)
{
    lf_export before = restored(state, stored);
    lf_surplus surplus = lf_weigh_contents(&before, &state->result->export, state->visitor->places);
    state->result->holds_less = surplus.only_first > 0;
    if (surplus.only_first)
        return LF_KEPT;
    if (surplus.only_second || (stored->freshness.reader < LF_READER_VERSION &&
                                lf_same(stored->hash, state->result->hash)))
        return LF_REREAD;
    return state->task->is_experiment && !state->visitor->takes_edits ? LF_KEPT : LF_REPLACED;
}

/* Whether the files that gave its runs are all there as they were. The first reader knew only those
 * that the hash covers. */
static bool is_intact(const visiting *state, const lf_stored_export *stored)
{
    return stored->freshness.reader == 1
               ? lf_same(stored->hash, state->result->hash)
               : lf_same(stored->freshness.full_hash, state->result->full_hash);
}

/* The file has been parsed. `result->stored`, if set, has its content but is from an older reader,
 * was kept in spite of that content, or has only its hash. */
static void place(const visiting *state)
{
    lf_visit *result = state->result;
    if (result->stored && is_intact(state, result->stored->export)) {
        result->origin = LF_REREAD;
        return;
    }
    if (!result->stored)
        result->stored = find(state, is_the_execution);
    if (result->stored) {
        result->origin = weigh(state, result->stored->export);
        return;
    }
    result->stored = find(state, is_overwritten);
    result->origin = result->stored ? LF_REPLACED : LF_PARSED;
}

static bool any(const visiting *state, const lf_stored_export *stored)
{
    (void)state;
    (void)stored;
    return true;
}

static void reject(const visiting *state, lf_read_status status)
{
    lf_visit *result = state->result;
    bool has_runs = find(state, any) != NULL;
    result->stored = NULL;
    /* Whether another kind of file is an error depends on how the job names it. */
    if (status == LF_READ_NO_REPORT)
        *result->stamp = '\0';
    if (has_runs)
        lf_error_set(&result->error, LF_EXIT_FAILED, "%s (its earlier runs are kept)",
                     result->error.message);
    if (status == LF_READ_NO_REPORT && !state->task->named && !has_runs)
        result->origin = LF_IGNORED;
    else if (lf_bars_rejection(&state->visitor->plan->removals, state->task->path, result->hash,
                               result->error.message))
        result->origin = LF_BARRED;
    else
        result->is_rejected = true;
}

static void read_file(const visiting *state)
{
    const lf_visitor *visitor = state->visitor;
    const lf_task *task = state->task;
    lf_visit *result = state->result;
    lf_read_status status =
        lf_load_stamped(visitor->reader, task->file, task->path, task->files, &visitor->clock,
                        result->hash, result->stamp, &result->error);
    if (status == LF_READ_OK) {
        lf_hash128_format(lf_reader_full_hash(visitor->reader), result->full_hash);
        result->stored = find(state, has_the_content);
        if (result->stored && result->stored->export->freshness.reader >= LF_READER_VERSION &&
            (!visitor->takes_edits || is_intact(state, result->stored->export))) {
            result->origin = LF_REUSED;
            return;
        }
        if (!result->stored)
            result->stored = find(state, has_the_hash);
        const lf_removals *removals = &visitor->plan->removals;
        if (!result->stored && (lf_bars_content(removals, result->hash) ||
                                lf_bars_content(removals, result->full_hash))) {
            result->origin = LF_BARRED;
            return;
        }
        status = lf_reader_parse(visitor->reader, &result->export, &result->error);
    }
    if (status == LF_READ_OK)
        place(state);
    else
        reject(state, status);
}

void lf_visit_file(const lf_visitor *visitor, const lf_task *task, lf_visit *visit)
{
    lf_arena arena = {0};
    const char *labels = task->stored_count ? lf_labelling_format(&task->labelling, &arena) : "";
    const visiting state = {visitor, task, labels, visit};
    *visit = (lf_visit){.origin = LF_PARSED};
    if (*task->problem) {
        lf_error_set(&visit->error, LF_EXIT_FAILED, "%s: %s", task->path, task->problem);
        reject(&state, LF_READ_REJECTED);
    } else if (!recognise_stamp(&state)) {
        read_file(&state);
    }
    lf_arena_free(&arena);
}
