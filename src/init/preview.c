#include "init/preview.h"

#include "model/workers.h"
#include "study/cohorts.h"
#include "study/configs.h"
#include "update/compared_runs.h"

static int32_t workers_of(const lf_surveyed_run *run, lf_pairs given)
{
    lf_run stated = lf_unknown_run(run->name);
    stated.stated_processes = run->processes;
    stated.stated_threads = run->threads;
    stated.observed_workers = run->observed_workers;
    bool is_labelled = lf_pairs_get(given, "processes") || lf_pairs_get(given, "threads") ||
                       lf_pairs_get(given, "workers");
    return is_labelled ? lf_count_workers(&stated, given) : run->layout.workers;
}

static void add_export(lf_exports *exports, const lf_surveyed *export)
{
    size_t row = lf_table_add_row(&exports->table);
    exports->path[row] = export->path;
    exports->kind[row] = (int8_t) export->kind;
    exports->reference_run[row] = export->reference_run;
    exports->weak[row] = (int8_t) export->is_weak;
    exports->superseded[row] = 0;
}

static lf_labelled_run add_run(lf_catalog *catalog, const lf_surveyed *export, size_t index,
                               const lf_labelling *labelling)
{
    const lf_surveyed_run *run = &export->runs[index];
    const lf_stated_run stated = lf_stated_run_of(export, index);
    const lf_labelled_run it = lf_label_run(labelling, &stated, export->path, &catalog->arena);
    lf_runs *runs = &catalog->runs;
    size_t row = lf_table_add_row(&runs->table);
    runs->name[row] = run->name;
    runs->export[row] = (int32_t)catalog->exports.rows - 1;
    runs->app[row] = lf_pairs_get(it.all, "app");
    runs->workers[row] = workers_of(run, it.given);
    runs->total_time_s[row] = run->total_time_s;
    runs->profiled_time_s[row] = run->profiled_time_s;
    runs->stated_processes[row] = run->processes;
    runs->stated_threads[row] = run->threads;
    runs->has_regions[row] = (int8_t)run->has_regions;
    runs->copy_of[row] = -1;
    return it;
}

void lf_preview(const lf_survey *survey, const lf_labelled *labelled, lf_catalog *catalog)
{
    *catalog = lf_catalog_empty();
    LF_VECTOR(lf_labelled_run) entries = {0};
    LF_VECTOR(lf_pairs) labels = {0}, facts = {0};
    for (size_t i = 0; i < survey->exports.count; i++) {
        const lf_surveyed *export = &survey->exports.items[i];
        lf_labelling labelling = labelled ? labelled[i].labelling : (lf_labelling){0};
        if (!labelled)
            lf_pairs_set(&labelling.all, &catalog->arena, "app",
                         lf_arena_format(&catalog->arena, "%d", export->program));
        add_export(&catalog->exports, export);
        for (size_t r = 0; r < export->run_count; r++) {
            const lf_labelled_run entry = add_run(catalog, export, r, &labelling);
            LF_PUSH(entries, entry);
            LF_PUSH(labels, entry.all);
            LF_PUSH(facts, export->runs[r].facts);
        }
    }
    catalog->labels = lf_keyed_of(labels.items, labels.count, &catalog->arena);
    catalog->facts = lf_keyed_of(facts.items, facts.count, &catalog->arena);
    lf_mark_compared_runs(catalog);
    lf_assign_configs(catalog, entries.items, 0);
    (void)lf_catalog_index_runs(catalog); /* they were made to fit */
    lf_start_study(catalog, 0, &catalog->arena);
    free(entries.items);
    free(labels.items);
    free(facts.items);
}

static int32_t number_of(lf_interner *texts, const char *text)
{
    return *text ? lf_intern(texts, lf_span_of(text)) : -1;
}

void lf_find_cohorts_of_exports(lf_survey *survey)
{
    lf_catalog catalog;
    lf_preview(survey, NULL, &catalog);
    const lf_runs *runs = &catalog.runs;
    lf_interner texts = {0};
    size_t kept = 0;
    for (size_t i = 0, run = 0, count = survey->exports.count; i < count; i++) {
        lf_surveyed it = survey->exports.items[i];
        const lf_cohort *cohort = lf_cohort_in(lf_cohorts_of(&catalog), runs->config[run]);
        const char *dataset = cohort->values[LF_DATASET];
        it.work = number_of(&texts, LF_JOIN(&catalog.arena, cohort->values[LF_COMMAND],
                                            *dataset ? "\n" : "", dataset));
        it.machine = number_of(&texts, cohort->values[LF_CPU]);
        int32_t original = runs->copy_of[run];
        for (size_t end = run + it.run_count; run < end; run++)
            original = runs->copy_of[run] < 0 ? -1 : original;
        if (original < 0)
            survey->exports.items[kept++] = it;
        else
            lf_note_copy(survey, it.path, catalog.exports.path[runs->export[original]]);
    }
    survey->exports.count = kept;
    lf_interner_free(&texts);
    lf_catalog_free(&catalog);
}
