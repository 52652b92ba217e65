#include "aggregate/pipeline.h"

#include "base/log.h"
#include "store/read/store.h"

bool lf_step_publish(lf_pipeline *pipeline, lf_error *error)
{
    return lf_staging_publish(&pipeline->output, error);
}

static const struct {
    const char *name;
    bool (*run)(lf_pipeline *, lf_error *);
    bool root_only;
} steps[] = {{"plan", lf_step_plan, false},      {"read", lf_step_read, false},
             {"catalog", lf_step_catalog, true}, {"match", lf_step_match, false},
             {"reduce", lf_step_reduce, false},  {"write", lf_step_write, false},
             {"derive", lf_step_derive, true},   {"publish", lf_step_publish, false}};

static void add_count(lf_buffer *line, size_t count, const char *one, const char *many)
{
    lf_buffer_format(line, "%s%zu %s", line->size ? ", " : "", count, count == 1 ? one : many);
}

static void print_summary(const lf_pipeline *pipeline, double seconds)
{
    const lf_catalog *catalog = &pipeline->catalog;
    const struct {
        size_t count;
        const char *one, *many;
    } rarer[] = {{pipeline->origins[LF_REPLACED], "of them in place of an older one",
                  "of them in place of older ones"},
                 {pipeline->origins[LF_REUSED], "reused", "reused"},
                 {pipeline->origins[LF_KEPT], "kept", "kept"},
                 {pipeline->origins[LF_MERGED], "merged", "merged"},
                 {pipeline->duplicates, "duplicate", "duplicates"},
                 {pipeline->rejected, "rejected", "rejected"},
                 {pipeline->origins[LF_IGNORED], "other file ignored", "other files ignored"}};
    lf_buffer line = {0};
    add_count(&line, pipeline->origins[LF_PARSED] + pipeline->origins[LF_REPLACED], "parsed",
              "parsed");
    for (size_t i = 0; i < LF_COUNT(rarer); i++)
        if (rarer[i].count)
            add_count(&line, rarer[i].count, rarer[i].one, rarer[i].many);
    lf_log_note("Exports: %s", lf_buffer_text(&line));

    size_t last = catalog->runs.rows - 1, loops = 0;
    for (size_t loop = 0; loop < catalog->loops.rows; loop++)
        loops += catalog->loops.kind[loop] == LF_LOOP;
    line.size = 0;
    add_count(&line, pipeline->apps.count, "app", "apps");
    add_count(&line, catalog->runs.rows, "run", "runs");
    add_count(
        &line,
        (size_t)(catalog->runs.first_observation[last] + catalog->runs.observation_count[last]),
        "observation", "observations");
    add_count(&line, loops, "loop", "loops");
    add_count(&line, pipeline->series.list.count, "series", "series");
    add_count(&line, pipeline->comparisons.list.count, "comparison", "comparisons");
    lf_log_note("Stored: %s", lf_buffer_text(&line));
    lf_log_note("Wrote %s in %.2f s on %d rank%s", pipeline->output.file.shown, seconds,
                lf_team_size(), lf_team_size() == 1 ? "" : "s");
    lf_buffer_free(&line);
}

static void release(lf_pipeline *pipeline)
{
    lf_staging_end(&pipeline->output);
    lf_writer_destroy(pipeline->writer);
    lf_spool *spools[] = {pipeline->site_numbers, pipeline->measures, pipeline->samples,
                          pipeline->stats};
    for (size_t i = 0; i < LF_COUNT(spools); i++)
        lf_spool_destroy(spools[i]);
    lf_groups_free(&pipeline->series);
    lf_groups_free(&pipeline->comparisons);
    lf_table_free(&pipeline->sites.table);
    lf_table_free(&pipeline->categories.table);
    lf_table_free(&pipeline->modules.table);
    lf_catalog_free(&pipeline->catalog);
    free(pipeline->site_of_local);
    free(pipeline->runs.items);
    free(pipeline->apps.items);
    free(pipeline->local_runs.items);
    free(pipeline->tasks.items);
    lf_buffer_free(&pipeline->roll);
    lf_interner_free(&pipeline->local_sites);
    lf_interner_free(&pipeline->local_apps);
    lf_places_free(&pipeline->places);
    lf_shelf_free(&pipeline->shelf);
    lf_job_free(&pipeline->job);
    lf_arena_free(&pipeline->arena);
}

lf_exit lf_aggregate(const lf_aggregate_options *options, lf_timings *timings)
{
    const double long_job_s = 5;
    lf_pipeline pipeline = {.options = options,
                            .job = lf_job_empty(),
                            .catalog = lf_catalog_empty(),
                            .categories = LF_EMPTY(categories),
                            .modules.table = LF_EMPTY(modules).table,
                            .sites = LF_EMPTY(sites)};
    bool speaks = lf_is_root() && !options->quiet, ok = true;
    lf_error error = {0};
    for (size_t i = 0; ok && i < LF_COUNT(steps); i++) {
        if (speaks && lf_timings_elapsed(timings) > long_job_s)
            lf_log_note("%s: started after %.0f s", steps[i].name, lf_timings_elapsed(timings));
        ok = steps[i].run(&pipeline, &error);
        lf_timings_mark(timings, steps[i].name, steps[i].root_only);
    }
    if (!ok && lf_is_root())
        lf_log_error("%s", error.message);
    if (ok && speaks)
        print_summary(&pipeline, lf_timings_elapsed(timings));
    if (ok && options->timings)
        lf_timings_print(timings);

    bool rejected = pipeline.rejected && !options->allow_rejected;
    release(&pipeline);
    /* Also holds the others back until root has spoken: a launcher kills all at the first failure.
     */
    rejected = lf_team_max(rejected);
    if (!ok)
        return error.status;
    return rejected ? LF_EXIT_REJECTED : LF_EXIT_OK;
}
