#include "aggregate/intake.h"

#include <math.h>

static void number_sites(lf_intake *intake, int32_t app, lf_observations *observations)
{
    lf_pipeline *pipeline = intake->pipeline;
    size_t places = pipeline->places.list.count;
    intake->last_site =
        lf_grow(intake->last_site, &intake->place_capacity, places, sizeof *intake->last_site);
    for (; intake->place_count < places; intake->place_count++)
        intake->last_site[intake->place_count].app = -1;
    for (size_t row = 0; row < observations->rows; row++) {
        int32_t place = observations->site[row];
        struct lf_last_site *last = &intake->last_site[place];
        if (last->app != app)
            *last =
                (struct lf_last_site){app, lf_intern(&pipeline->local_sites, LF_TUPLE(app, place))};
        observations->site[row] = last->site;
    }
}

static void add_count(lf_pairs *labels, lf_arena *arena, const char *key, int32_t count)
{
    if (count > 0)
        lf_pairs_set(labels, arena, key, lf_arena_format(arena, "%d", count));
}

static lf_pairs found_labels(lf_arena *arena, const char *path, const lf_export *export,
                             size_t index)
{
    const lf_run *run = &export->runs[index];
    lf_pairs labels = {0};
    lf_pairs_set(&labels, arena, "app",
                 *run->app ? run->app : lf_arena_span(arena, lf_export_name(path)));
    add_count(&labels, arena, "processes", run->processes);
    add_count(&labels, arena, "threads", run->threads);
    if (export->kind == LF_STABILITY)
        lf_pairs_set(&labels, arena, "repeat", lf_arena_format(arena, "%zu", index));
    return labels;
}

static int32_t count_workers(const lf_run *run, lf_pairs labels)
{
    int32_t given = lf_to_count(lf_pairs_get(labels, "workers"));
    int32_t processes = lf_to_count(lf_pairs_get(labels, "processes"));
    int32_t threads = lf_to_count(lf_pairs_get(labels, "threads"));
    if (given > 0 || run->observed_threads > 0)
        return given > 0 ? given : run->observed_threads;
    if (threads > 0)
        return (int32_t)LF_MIN((int64_t)LF_MAX(processes, 1) * threads, INT32_MAX);
    int32_t most = processes;
    for (size_t row = 0; run->observations.nb_threads && row < run->observations.rows; row++)
        most = LF_MAX(most, run->observations.nb_threads[row]);
    return most > 0 ? most : -1;
}

static double listed_coverage(const lf_observations *observations)
{
    double sum = 0;
    for (size_t row = 0; row < observations->rows; row++)
        sum += observations->coverage_pct[row];
    /* Floats carry noise in their seventh digit. */
    return round(sum * 1e4) / 1e4;
}

static lf_run_entry describe_run(lf_arena *arena, const char *path, const lf_labelling *labelling,
                                 const lf_export *export, size_t index)
{
    const lf_run *run = &export->runs[index];
    lf_run_entry entry = {.is = {.total_time_s = run->total_time_s,
                                 .profiled_time_s = run->profiled_time_s,
                                 .listed_coverage_pct = listed_coverage(&run->observations),
                                 .observation_count = (int32_t)run->observations.rows,
                                 .processes = run->processes,
                                 .threads = run->threads,
                                 .observed_threads = run->observed_threads},
                          .name = run->name,
                          .stated_app = run->app,
                          .labels = found_labels(arena, path, export, index),
                          .given_labels = lf_labels_of_run(labelling, arena, run->name),
                          .facts = run->facts,
                          .categories = run->categories,
                          .modules = run->modules};
    lf_pairs_merge(&entry.labels, arena, entry.given_labels);
    entry.is.workers = count_workers(run, entry.labels);
    entry.is.has_own_repeat =
        lf_pairs_get(entry.given_labels, "repeat") && !lf_pairs_get(labelling->all, "repeat");
    if (isnan(run->profiled_time_s))
        entry.is.profiled_time_s =
            lf_recover_profiled_time(&run->observations, &entry.is.profiled_error_s);
    return entry;
}

static void warn_of_unknown_runs(lf_intake *intake, const char *path, const lf_labelling *labelling,
                                 const lf_export *export)
{
    if (!labelling->run_count)
        return;
    lf_interner names = {0};
    const char **list = lf_arena_alloc(&intake->scratch, export->run_count, sizeof *list);
    for (size_t i = 0; i < export->run_count; i++)
        list[i] = lf_intern_text(&names, export->runs[i].name);
    for (size_t i = 0; i < labelling->run_count; i++) {
        const char *name = labelling->runs[i].run;
        if (lf_intern_find(&names, lf_span_of(name)) < 0)
            lf_intern_text(&intake->warnings,
                           lf_arena_format(&intake->scratch,
                                           "%s has no run '%s' to label; did you mean '%s'?", path,
                                           name, lf_nearest(name, list, export->run_count)));
    }
    lf_interner_free(&names);
}

void lf_take_in(lf_intake *intake, lf_export_entry entry, const lf_labelling *labelling,
                lf_export *export)
{
    const lf_columns site = LF_BIT(observations, site);
    lf_pipeline *pipeline = intake->pipeline;
    lf_arena_reset(&intake->scratch);
    entry.is.kind = export->kind;
    entry.is.run_count = (int32_t) export->run_count;
    entry.is.reference_run = export->reference_run;
    entry.is.weak = export->weak;
    entry.labels = lf_labelling_format(labelling, &intake->scratch);
    entry.message = "";
    lf_export_entry_pack(&pipeline->roll, &entry);
    warn_of_unknown_runs(intake, entry.path, labelling, export);

    for (size_t i = 0; i < export->run_count; i++) {
        lf_run_entry run = describe_run(&intake->scratch, entry.path, labelling, export, i);
        lf_observations *observations = &export->runs[i].observations;
        lf_run_entry_pack(&pipeline->roll, &run);
        number_sites(intake,
                     lf_intern(&pipeline->local_apps, lf_span_of(lf_pairs_get(run.labels, "app"))),
                     observations);
        lf_spool_add(pipeline->site_numbers, &observations->table, site);
        lf_spool_add(pipeline->measures, &observations->table, ~site);
        LF_PUSH(pipeline->local_runs, (lf_local_run){-1, i > 0 && export->kind != LF_COMPARE});
    }
}

void lf_intake_free(lf_intake *intake)
{
    free(intake->last_site);
    lf_interner_free(&intake->warnings);
    lf_arena_free(&intake->scratch);
}
