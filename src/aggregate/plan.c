/* Step 1: from the job to a sorted list of exports, the same on every rank. */
#include "aggregate/tasks.h"

#include "base/file.h"
#include "base/log.h"
#include "job/search.h"
#include "store/store.h"

#include <errno.h>
#include <unistd.h>

/* Restoring an observation takes about as long as parsing this many bytes. */
enum { BYTES_PER_STORED_OBSERVATION = 40 };

typedef struct {
    lf_pipeline *pipeline;
    const char *working_directory, *job_directory; /* normalized; the second may be NULL */
    lf_interner experiments;
    lf_candidates candidates;
} planning;

/* Without a job file, an update asks for the same series and comparisons as the store has. */
static bool inherit_requests(lf_pipeline *pipeline, const lf_shelved *old, lf_error *error)
{
    lf_job *job = &pipeline->job;
    size_t inputs = job->inputs.count;
    if (pipeline->options->job_file || lf_same(old->job, job->text))
        return true;
    bool ok = lf_job_parse(job, lf_span_of(old->job), old->path, error);
    job->inputs.count = inputs;
    return ok;
}

/* The store at the output, if it is needed, is the first on the shelf. */
static bool open_old_store(lf_pipeline *pipeline, lf_error *error)
{
    const lf_aggregate_options *options = pipeline->options;
    const char *path = pipeline->output.shown;
    if (!pipeline->output.exists || (!options->update && !lf_is_root()))
        return true;
    lf_store *store = options->force ? lf_store_open(path, error) : NULL;
    bool ok = options->force ? store != NULL : lf_shelf_add(&pipeline->shelf, path, error);
    lf_store_close(store);
    if (!ok)
        return LF_FAIL(error, "%s. It is left as it is: move it away, or choose another output",
                       error->message);
    if (!options->update)
        return true;
    pipeline->compress |= pipeline->shelf.stores.items[0].compressed;
    return inherit_requests(pipeline, &pipeline->shelf.stores.items[0], error);
}

static const char *absolute(const planning *state, const char *path)
{
    lf_arena *arena = &state->pipeline->arena;
    return lf_path_normalize(arena, lf_path_join(arena, state->working_directory, path));
}

/* What the store knows a file by. */
static const char *path_of(const planning *state, const char *file)
{
    lf_arena *arena = &state->pipeline->arena;
    const char *path = absolute(state, file);
    if (state->job_directory)
        path = lf_path_relative(arena, state->job_directory, path);
    if (lf_is_utf8(lf_span_of(path)))
        return path;
    char *escaped = lf_arena_alloc(arena, strlen(path) + 1, LF_ESCAPE_GROWTH);
    lf_escape(lf_span_of(path), escaped);
    return escaped;
}

/* A pattern can match both an experiment and the files in it. */
static bool is_inside_experiment(const planning *state, const char *path)
{
    for (const char *slash = path; state->experiments.keys.count && (slash = strchr(slash, '/'));
         slash++)
        if (lf_intern_find(&state->experiments, (lf_span){path, (size_t)(slash - path)}) >= 0)
            return true;
    return false;
}

static lf_labelling labels_of(const planning *state, const lf_found *found)
{
    lf_pipeline *pipeline = state->pipeline;
    lf_labelling labelling = {.all = found->captures};
    lf_labelling_merge(&labelling, &pipeline->arena,
                       &pipeline->job.inputs.items[found->input].labelling);
    lf_labelling_merge(&labelling, &pipeline->arena,
                       &(lf_labelling){.all = pipeline->options->labels});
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

static bool add_stored(planning *state, size_t store, lf_whereabouts where,
                       const lf_labelling *over, lf_error *error)
{
    lf_pipeline *pipeline = state->pipeline;
    const lf_shelved *shelved = &pipeline->shelf.stores.items[store];
    for (size_t i = 0; i < shelved->export_count; i++) {
        const lf_stored_export *stored = &shelved->exports[i];
        lf_candidate it = {.task = {.path = stored->path,
                                    .problem = "",
                                    .stored = stored,
                                    .bytes = stored->observations * BYTES_PER_STORED_OBSERVATION},
                           .where = where,
                           .labels = over ? NULL : stored->labels};
        /* The old store's labels stand as they are, and are read only where they are needed. */
        if (over && !lf_labelling_parse(stored->labels, shelved->path, &pipeline->arena,
                                        &it.task.labelling, error))
            return false;
        if (over)
            lf_labelling_merge(&it.task.labelling, &pipeline->arena, over);
        LF_PUSH(state->candidates, it);
    }
    return true;
}

static bool is_output(const lf_pipeline *pipeline, const char *file)
{
    struct stat input, output;
    return stat(file, &input) == 0 && stat(pipeline->output.path, &output) == 0 &&
           input.st_dev == output.st_dev && input.st_ino == output.st_ino;
}

static bool add_found(planning *state, const lf_found *found, lf_error *error)
{
    lf_pipeline *pipeline = state->pipeline;
    lf_labelling labelling = labels_of(state, found);
    const char *problem =
        *found->problem ? found->problem : label_problem(&pipeline->arena, labelling.all);
    if (found->kind == LF_FOUND_STORE && !*problem) {
        if (is_output(pipeline, found->file))
            return pipeline->options->update ||
                   LF_MISUSE(error,
                             "%s is both an input and the output; add to it with --update, or "
                             "choose another output",
                             found->file);
        return lf_shelf_add(&pipeline->shelf, found->file, error) &&
               add_stored(state, pipeline->shelf.stores.count - 1, LF_IN_INPUT_STORE, &labelling,
                          error);
    }
    lf_candidate it = {.task = {path_of(state, found->file), found->file, problem, NULL, labelling,
                                found->bytes, found->named},
                       .is_missing = found->kind == LF_FOUND_NOTHING};
    /* The output and its companions are no input, nor worth counting as ignored. */
    if (!found->named && *lf_base_name(found->file) == '.' &&
        lf_starts_with(lf_base_name(found->file) + 1, lf_base_name(pipeline->output.path)))
        return true;
    if (!is_inside_experiment(state, it.task.path))
        LF_PUSH(state->candidates, it);
    return true;
}

static void warn_of_idle_inputs(const lf_pipeline *pipeline, const lf_findings *findings)
{
    bool *matched = lf_zalloc(pipeline->job.inputs.count, sizeof *matched);
    for (size_t i = 0; i < findings->count; i++)
        matched[findings->items[i].input] = true;
    for (size_t i = 0; i < pipeline->job.inputs.count; i++)
        if (!matched[i])
            lf_log_warning("%s %s", pipeline->job.inputs.items[i].path,
                           pipeline->job.inputs.items[i].pattern.count ? "matches nothing"
                                                                       : "holds no files");
    free(matched);
}

static bool list_candidates(planning *state, const lf_findings *findings, lf_error *error)
{
    lf_pipeline *pipeline = state->pipeline;
    char *working = getcwd(NULL, 0);
    if (!working)
        return LF_FAIL(error, "cannot tell the working directory: %s", strerror(errno));
    state->working_directory = lf_arena_text(&pipeline->arena, working);
    free(working);
    if (pipeline->job_directory)
        state->job_directory = absolute(state, pipeline->job_directory);

    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind == LF_FOUND_EXPERIMENT)
            lf_intern_text(&state->experiments, path_of(state, findings->items[i].file));
    bool ok = !pipeline->options->update || !pipeline->output.exists ||
              add_stored(state, 0, LF_IN_OLD_STORE, NULL, error);
    for (size_t i = 0; ok && i < findings->count; i++)
        ok = add_found(state, &findings->items[i], error);
    return ok;
}

bool lf_step_plan(lf_pipeline *pipeline, lf_error *error)
{
    const char *output = lf_load_job(pipeline, error);
    pipeline->compress = pipeline->options->compress;
    if (!output || !lf_output_claim(&pipeline->output, output, &pipeline->arena, error) ||
        !lf_team_agree(open_old_store(pipeline, error), error))
        return false;

    lf_findings findings = {0};
    lf_search(&pipeline->job, pipeline->job_directory,
              &(lf_sharing){lf_team_rank(), lf_team_size(), lf_team_share}, &pipeline->arena,
              &findings);
    if (lf_is_root())
        warn_of_idle_inputs(pipeline, &findings);
    planning state = {.pipeline = pipeline};
    bool ok = lf_team_agree(list_candidates(&state, &findings, error), error);
    if (ok)
        lf_settle_tasks(pipeline, &state.candidates);
    free(state.candidates.items);
    free(findings.items);
    lf_interner_free(&state.experiments);
    return ok;
}
