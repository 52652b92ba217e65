/* Step 1: from the job to a sorted list of exports, the same on every rank. */
#include "aggregate/tasks.h"

#include "base/file.h"
#include "base/log.h"
#include "input/search.h"
#include "store/read/store.h"

#include <errno.h>
#include <unistd.h>

/* Restoring an observation takes about as long as parsing this many bytes. */
enum { BYTES_PER_STORED_OBSERVATION = 40 };

typedef struct {
    lf_pipeline *pipeline;
    const char *working_directory, *job_directory; /* normalized; the second may be NULL */
    lf_interner experiments;
    lf_candidates candidates;
    lf_labelling relabelling; /* for the old store, if that is the only input */
    bool is_only_input;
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
    const char *path = pipeline->output.file.shown;
    if (!pipeline->output.replaces || (!options->update && !lf_is_root()))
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
                           .labels = over->all.count || over->run_count ? NULL : stored->labels};
        if (!lf_labelling_parse(stored->labels, shelved->path, &pipeline->arena, &it.task.labelling,
                                error))
            return false;
        lf_labelling_merge(&it.task.labelling, &pipeline->arena, over);
        LF_PUSH(state->candidates, it);
    }
    return true;
}

static bool is_output(const lf_pipeline *pipeline, const char *file)
{
    struct stat input, output;
    return stat(file, &input) == 0 && stat(pipeline->output.file.path, &output) == 0 &&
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

static bool add_found(planning *state, const lf_found *found, lf_error *error)
{
    lf_pipeline *pipeline = state->pipeline;
    lf_labelling labelling = labels_of(state, found);
    const char *problem =
        *found->problem ? found->problem : label_problem(&pipeline->arena, labelling.all);
    if (found->kind == LF_FOUND_STORE && !*problem) {
        if (is_output(pipeline, found->file)) {
            /* Where `*.h5` happens to match the output, the labels are meant for the others. */
            if (state->is_only_input)
                state->relabelling = labelling;
            return pipeline->options->update ||
                   LF_MISUSE(error,
                             "%s is both an input and the output; add to it with --update, or "
                             "choose another output",
                             found->file);
        }
        return lf_shelf_add(&pipeline->shelf, found->file, error) &&
               add_stored(state, pipeline->shelf.stores.count - 1, LF_IN_INPUT_STORE, &labelling,
                          error);
    }
    lf_candidate it = {.task = {path_of(state, found->file), found->file, problem, NULL, labelling,
                                found->bytes, found->named},
                       .is_missing = found->kind == LF_FOUND_NOTHING};
    if (!found->named && lf_is_root() && lf_ends_with(found->file, ".h5") &&
        !is_output(pipeline, found->file) && is_store(found->file))
        lf_log_warning("%s is a store, and is merged only if it is named", found->file);
    /* The output's lock and temporary file are not worth counting as ignored. */
    if (!found->named && lf_replacement_owns(&pipeline->output.file, lf_base_name(found->file)))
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
    state->is_only_input = findings->count == 1;
    if (!pipeline->job.inputs.count)
        state->relabelling.all = pipeline->options->labels;
    for (size_t i = 0; i < findings->count; i++)
        if (!add_found(state, &findings->items[i], error))
            return false;
    return !pipeline->options->update || !pipeline->output.replaces ||
           add_stored(state, 0, LF_IN_OLD_STORE, &state->relabelling, error);
}

static void warn_of_dropped_requests(const lf_pipeline *pipeline)
{
    const lf_shelf *shelf = &pipeline->shelf;
    bool has_old = pipeline->output.replaces && !pipeline->options->force;
    if (pipeline->options->job_file || (has_old && pipeline->options->update))
        return;
    for (size_t i = has_old; i < shelf->stores.count; i++) {
        const char *job = shelf->stores.items[i].job;
        if (strstr(job, "],\"scaling\":") || strstr(job, "],\"compare\":")) {
            lf_log_warning("the scaling and compare of the job that made %s are not carried over; "
                           "ask for them in a job file",
                           shelf->stores.items[i].path);
            return;
        }
    }
}

bool lf_step_plan(lf_pipeline *pipeline, lf_error *error)
{
    const char *output = lf_load_job(pipeline, error);
    pipeline->compress = pipeline->options->compress;
    if (!output || !lf_staging_begin(&pipeline->output, output, pipeline->options->hints, error) ||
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
    if (ok && lf_is_root())
        warn_of_dropped_requests(pipeline);
    if (ok)
        lf_settle_tasks(pipeline, &state.candidates);
    free(state.candidates.items);
    free(findings.items);
    lf_interner_free(&state.experiments);
    return ok;
}
