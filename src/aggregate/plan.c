#include "aggregate/plan.h"

#include "aggregate/old_store.h"
#include "aggregate/successors.h"
#include "aggregate/unmatched_inputs.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/log.h"
#include "input/experiment.h"
#include "input/search.h"
#include "parallel/team.h"
#include "read/stamps.h"
#include "store/read/store.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    const lf_aggregate_options *options;
    const lf_job *job;
    const lf_staging *output;
    lf_plan *plan;
    const char *working_directory, *job_directory; /* normalized; the second may be NULL */
    lf_interner experiments;
    lf_task_candidates candidates;
    lf_labelling relabelling; /* for the old store, if that is the only input */
    bool is_only_input;
} planning;

static const char *absolute(const planning *state, const char *path)
{
    lf_arena *arena = &state->plan->arena;
    return lf_path_normalize(arena, lf_path_join(arena, state->working_directory, path));
}

/* The path under which the store records a file: relative to the job file if there is one, else
 * absolute. */
static const char *path_of(const void *context, const char *file)
{
    const planning *state = context;
    lf_arena *arena = &state->plan->arena;
    const char *path = absolute(state, file);
    return lf_as_text(
        state->job_directory ? lf_path_relative(arena, state->job_directory, path) : path, arena);
}

static lf_labelling labels_of(const planning *state, const lf_found *found)
{
    lf_labelling labelling = {.all = found->captures};
    if (!found->is_unlabelled)
        lf_labelling_merge(&labelling, &state->plan->arena,
                           &state->job->inputs.items[found->input].labelling);
    lf_labelling_merge(&labelling, &state->plan->arena,
                       &(lf_labelling){.all = state->options->labels});
    return labelling;
}

static const char *label_problem(lf_arena *arena, lf_pairs labels)
{
    for (size_t i = 0; i < labels.count; i++) {
        const char *problem = lf_label_problem(labels.items[i].key, labels.items[i].value);
        if (problem)
            return lf_arena_format(arena, "the path gives the label %s=%s, but %s",
                                   labels.items[i].key, labels.items[i].value, problem);
    }
    return "";
}

static bool is_output(const planning *state, const char *file)
{
    struct stat input, output;
    return stat(file, &input) == 0 && stat(state->output->file.path, &output) == 0 &&
           input.st_dev == output.st_dev && input.st_ino == output.st_ino;
}

static bool is_store(const char *file)
{
    lf_error ignored;
    lf_store *store = lf_store_open(file, &ignored);
    bool is = store != NULL;
    lf_store_close(store);
    return is;
}

static bool add_found(planning *state, const lf_found *found, const char *path, lf_error *error)
{
    lf_labelling labelling = labels_of(state, found);
    const char *problem =
        *found->problem ? found->problem : label_problem(&state->plan->arena, labelling.all);
    if (found->kind == LF_FOUND_STORE && !*problem) {
        if (is_output(state, found->file)) {
            /* The labels relabel the output only if it is the sole input. If `*.h5` merely happens
             * to match it, they are meant for the other stores. */
            if (state->is_only_input)
                state->relabelling = labelling;
            return state->options->update ||
                   LF_MISUSE(error,
                             "%s is both an input and the output; add to it with --update, or "
                             "choose another output",
                             found->file);
        }
        const lf_store_overview *store = lf_read_overview(found->file, &state->plan->arena, error);
        if (!store)
            return false;
        LF_PUSH(state->plan->stores, store);
        return lf_add_stored_exports(state->plan, store, &labelling, &state->candidates, error);
    }
    lf_task_candidate it = {.task = {.path = path,
                                     .file = found->file,
                                     .problem = problem,
                                     .labelling = labelling,
                                     .files = found->files,
                                     .bytes = found->bytes,
                                     .archive_size = found->archive_size,
                                     .stamp = found->stamp,
                                     .has_stamp = found->has_stamp,
                                     .named = found->named,
                                     .is_nested = found->is_nested,
                                     .is_through_link = found->is_through_link},
                            .is_missing = found->kind == LF_FOUND_NOTHING};
    if (!found->named && lf_is_root() && lf_ends_with(found->file, ".h5") &&
        !is_output(state, found->file) && is_store(found->file))
        lf_log_warning("%s is a store, and is merged only if it is named", found->file);
    /* The output's lock and temporary file are not worth counting as ignored. */
    if (!found->named && lf_replacement_owns(&state->output->file, lf_base_name(found->file)))
        return true;
    if (found->is_nested || !lf_is_part_of_any(&state->experiments, it.task.path))
        LF_PUSH(state->candidates, it);
    return true;
}

/* A file that is part of an experiment is not a candidate of its own, so all experiments are noted
 * before any hit is added. */
static bool add_hits(planning *state, const lf_hits *hits, lf_error *error)
{
    const char **paths = lf_alloc(hits->count, sizeof *paths);
    for (size_t i = 0; i < hits->count; i++) {
        paths[i] = path_of(state, hits->items[i].file);
        if (hits->items[i].kind == LF_FOUND_EXPERIMENT)
            lf_intern_text(&state->experiments, paths[i]);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < hits->count; i++)
        ok = add_found(state, &hits->items[i], paths[i], error);
    free(paths);
    return ok;
}

static void warn_of_idle_inputs(const lf_job *job, const lf_hits *hits)
{
    bool *matched = lf_zalloc(job->inputs.count, sizeof *matched);
    for (size_t i = 0; i < hits->count; i++)
        matched[hits->items[i].input] = true;
    for (size_t i = 0; i < job->inputs.count; i++)
        if (!matched[i])
            lf_log_warning("%s %s", job->inputs.items[i].path,
                           job->inputs.items[i].pattern.count ? "matches nothing"
                                                              : "holds no files");
    free(matched);
}

static bool list_candidates(planning *state, const lf_hits *hits, lf_error *error)
{
    char *working = getcwd(NULL, 0);
    if (!working)
        return LF_FAIL(error, "cannot tell the working directory: %s", strerror(errno));
    state->working_directory = lf_arena_text(&state->plan->arena, working);
    free(working);
    if (state->job->directory)
        state->job_directory = absolute(state, state->job->directory);
    state->plan->directory =
        lf_as_text(state->job_directory ? state->job_directory : "", &state->plan->arena);
    state->plan->store_directory = lf_as_text(
        absolute(state, lf_path_directory(&state->plan->arena, state->output->file.shown)),
        &state->plan->arena);

    state->is_only_input = hits->count == 1;
    if (!state->job->inputs.count && state->options->files_from && lf_is_root())
        lf_log_warning("the list of files is empty");
    if (!state->job->inputs.count && !state->options->files_from)
        state->relabelling.all = state->options->labels;
    if (!add_hits(state, hits, error))
        return false;
    return !state->plan->is_update ||
           lf_add_old_exports(state->options, state->plan, &state->relabelling, &state->candidates,
                              error);
}

/* Just after a store is replaced, an NFS client may still open the old file under its name. So the
 * ranks check that they all read the same stored exports. */
static bool ranks_see_the_same_stores(const lf_plan *plan, lf_error *error)
{
    uint64_t sum = 0;
    for (size_t t = 0; lf_team_size() > 1 && t < plan->tasks.count; t++) {
        for (size_t i = 0; i < plan->tasks.items[t].stored_count; i++) {
            const lf_stored_export *it = plan->tasks.items[t].stored[i].export;
            sum = 31 * sum + lf_hash(lf_span_of(it->hash)) + lf_hash(lf_span_of(it->labels));
        }
    }
    return lf_team_agree(lf_team_max((int64_t)sum) == (int64_t)sum ||
                             LF_FAIL(error, "the nodes see different versions of a store that has "
                                            "just been replaced; run the job again in a minute"),
                         error);
}

static void warn_of_dropped_requests(const planning *state)
{
    lf_plan *plan = state->plan;
    if (state->options->job_file || plan->is_update)
        return;
    for (size_t i = 0; i < plan->stores.count; i++) {
        const lf_store_overview *store = plan->stores.items[i];
        lf_job_requests requests;
        lf_error ignored;
        if (lf_job_requests_parse(store->job, store->path, &plan->arena, &requests, &ignored) &&
            lf_job_asks_for_groups(&requests)) {
            lf_log_warning("the scaling and compare of the job that made %s are not carried over; "
                           "ask for them in a job file",
                           store->path);
            return;
        }
    }
}

static bool is_among(const void *stamps, lf_stamp stamp)
{
    char text[LF_HASH128_TEXT];
    lf_stamp_format(stamp, text);
    return lf_intern_find(stamps, lf_span_of(text)) >= 0;
}

static void search(const planning *state, lf_hits *hits)
{
    lf_plan *plan = state->plan;
    lf_interner stamps = {0};
    const lf_known_stamps known = {is_among, &stamps};
    for (size_t i = 0; plan->is_update && i < plan->old->export_count; i++)
        lf_intern_text(&stamps, plan->old->exports[i].freshness.stamp);
    lf_search_together(
        state->job, &(lf_search_team){lf_team_rank(), lf_team_size(), lf_team_gather_all},
        plan->is_update && !state->options->recheck ? &known : NULL, &plan->arena, hits);
    lf_interner_free(&stamps);
}

bool lf_stage_plan(const lf_aggregate_options *options, const lf_job *job, const lf_staging *output,
                   lf_plan *plan, lf_error *error)
{
    planning state = {.options = options, .job = job, .output = output, .plan = plan};
    plan->requests = job->requests;
    plan->compress = options->compress;
    if (!lf_team_agree(lf_list_old_store(options, output, plan, error), error))
        return false;

    lf_list_optional_files(plan->requests.metrics.count > 0, !plan->requests.omits_detail);
    lf_hits hits = {0}, unmatched = {0};
    search(&state, &hits);
    lf_set_aside_unmatched(&hits, &unmatched);
    if (lf_is_root())
        warn_of_idle_inputs(job, &hits);
    bool ok = lf_team_agree(list_candidates(&state, &hits, error), error);
    if (ok && lf_is_root())
        warn_of_dropped_requests(&state);
    if (ok && plan->is_update)
        lf_follow_moved_project(&state.candidates, plan->store_directory, &plan->arena);
    if (ok && plan->stores.count)
        plan->outdated = lf_drop_earlier_versions(&state.candidates, &plan->arena);
    if (ok)
        lf_settle_tasks(&state.candidates, &plan->arena, &plan->tasks);
    if (ok && lf_is_root())
        lf_warn_of_unmatched_inputs(job, &unmatched, &plan->tasks, path_of, &state);
    free(unmatched.items);
    free(state.candidates.items);
    free(hits.items);
    lf_interner_free(&state.experiments);
    return ok && ranks_see_the_same_stores(plan, error);
}

void lf_plan_free(lf_plan *plan)
{
    free(plan->stores.items);
    free(plan->tasks.items);
    free(plan->removing.items);
    lf_label_guard_free(&plan->guard);
    lf_removals_free(&plan->removals);
    lf_arena_free(&plan->arena);
}
