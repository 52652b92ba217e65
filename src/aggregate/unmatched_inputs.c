#include "aggregate/unmatched_inputs.h"

#include "base/intern.h"
#include "base/log.h"
#include "input/experiment.h"
#include "input/names.h"
#include "input/search.h"
#include "read/read.h"

/* A pattern may pass over a huge tree on purpose, so the search stops after this many paths.
 * docs/job.md states the limit. */
enum { MOST_PATHS = 2000 };

typedef struct {
    lf_interner taken, above; /* the tasks' paths, and the folders that they lie in */
    lf_path_namer *path_of;
    const void *context;
    lf_job search;             /* an input for each entry that is worth a look */
    LF_VECTOR(int32_t) inputs; /* by input of `search`: the job's input that passed it over */
} looking;

static void note_tasks(looking *state, const lf_tasks *tasks)
{
    for (size_t i = 0; i < tasks->count; i++) {
        const char *path = tasks->items[i].path;
        lf_intern_text(&state->taken, path);
        for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
            (void)lf_intern(&state->above, (lf_span){path, (size_t)(slash - path)});
    }
}

static bool is_taken(const looking *state, const char *path)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        if (lf_intern_find(&state->taken, (lf_span){path, (size_t)(slash - path)}) >= 0)
            return true;
    return lf_intern_find(&state->taken, lf_span_of(path)) >= 0;
}

/* Chooses the unmatched entries to search, each once. It skips those that are read anyway, and
 * folders that hold a task, since another input covers them. */
static void choose_entries(looking *state, const lf_hits *unmatched)
{
    for (size_t i = 0; i < unmatched->count; i++) {
        const lf_found *it = &unmatched->items[i];
        const char *path = state->path_of(state->context, it->file);
        size_t known = state->above.keys.count;
        if (is_taken(state, path) || (size_t)lf_intern(&state->above, lf_span_of(path)) != known)
            continue;
        LF_PUSH(state->search.inputs, (lf_input){.path = it->file, .pattern.root = it->file});
        LF_PUSH(state->inputs, it->input);
    }
}

typedef struct {
    size_t count;
    const char *example;
} tally;

static void count_reports(looking *state, const lf_hits *hits, tally *tallies)
{
    lf_places places = {0};
    lf_reader *reader = lf_reader_create(&places);
    const char **files = lf_zalloc(hits->count, sizeof *files);
    for (size_t i = 0; i < hits->count; i++)
        if (hits->items[i].kind == LF_FOUND_FILE && lf_has_report_name(hits->items[i].file))
            files[i] = hits->items[i].file;
    for (size_t i = 0; i < hits->count; i++) {
        const lf_found *it = &hits->items[i];
        lf_reader_expect(reader, files + i, hits->count - i);
        if (it->kind != LF_FOUND_EXPERIMENT &&
            !(files[i] && lf_reader_recognises(reader, files[i])))
            continue;
        const char *path = state->path_of(state->context, it->file);
        if (is_taken(state, path))
            continue;
        tally *own = &tallies[state->inputs.items[it->input]];
        if (!own->count++ || lf_natural_order(path, own->example) < 0)
            own->example = path;
    }
    free(files);
    lf_reader_destroy(reader);
    lf_places_free(&places);
}

void lf_warn_of_unmatched_inputs(const lf_job *job, const lf_hits *unmatched, const lf_tasks *tasks,
                                 lf_path_namer *path_of, const void *context)
{
    if (!unmatched->count)
        return;
    looking state = {.path_of = path_of, .context = context, .search = lf_job_empty()};
    note_tasks(&state, tasks);
    choose_entries(&state, unmatched);
    lf_hits hits = {0};
    bool is_whole = lf_search_briefly(&state.search, MOST_PATHS, &state.search.arena, &hits);
    tally *tallies = lf_zalloc(job->inputs.count, sizeof *tallies);
    count_reports(&state, &hits, tallies);
    for (size_t i = 0; i < job->inputs.count; i++)
        if (tallies[i].count)
            lf_log_warning("%s misses %s%zu report%s, %s %s", job->inputs.items[i].path,
                           is_whole ? "" : "at least ", tallies[i].count,
                           tallies[i].count == 1 ? "" : "s",
                           tallies[i].count == 1 ? "which is" : "such as", tallies[i].example);
    free(tallies);
    free(hits.items);
    free(state.inputs.items);
    lf_job_free(&state.search);
    lf_interner_free(&state.taken);
    lf_interner_free(&state.above);
}
