#include "aggregate/rank_runs.h"

#include "aggregate/spool_parts.h"
#include "analyze/statistics/reduce.h"
#include "base/batch.h"
#include "model/catalog.h"
#include "model/workers.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void lf_rank_runs_start_spools(lf_rank_runs *rank_runs, const lf_replacement *output)
{
    rank_runs->observations = lf_spool_create(&lf_observations_schema, LF_MEBIBYTES(352), output);
    rank_runs->threads = lf_spool_create(&lf_threads_schema, LF_MEBIBYTES(32), output);
    for (lf_of of = LF_OF_FUNCTION; of < LF_STORED_BREAKDOWNS; of++)
        rank_runs->listed[of].rows =
            lf_spool_create(&lf_observations_schema, LF_MEBIBYTES(32), output);
    for (lf_detail_kind kind = 0; kind < LF_DETAIL_KINDS; kind++)
        rank_runs->detail.rows[kind] =
            lf_spool_create(lf_detail_schemas[kind], LF_MEBIBYTES(16), output);
}

const lf_place *lf_place_of_site(const lf_rank_runs *rank_runs, int32_t site)
{
    int32_t app_and_place[2];
    memcpy(app_and_place, rank_runs->sites.keys.items[site].data, sizeof app_and_place);
    return &rank_runs->places.list.items[app_and_place[1]];
}

void lf_rank_runs_warn(lf_rank_runs *rank_runs, const char *format, ...)
{
    lf_error warning;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    lf_intern_text(&rank_runs->warnings, warning.message);
}

static void number_sites(lf_rank_runs *rank_runs, int32_t app, lf_observations *observations)
{
    while (rank_runs->last_sites.count < rank_runs->places.list.count)
        LF_PUSH(rank_runs->last_sites, (lf_last_site){-1, -1});
    for (size_t row = 0; row < observations->rows; row++) {
        /* A place is nearly always seen with the same app as last time, so its site is cached. */
        int32_t place = observations->site[row];
        lf_last_site *last = &rank_runs->last_sites.items[place];
        if (last->app != app)
            *last = (lf_last_site){app, lf_intern(&rank_runs->sites, LF_TUPLE(app, place))};
        observations->site[row] = last->site;
    }
}

static int32_t number_text(void *texts, const char *text)
{
    return lf_intern(texts, lf_span_of(text));
}

/* The site of the loop that a row of detail is about, or -1. */
static int32_t site_of(const lf_rank_runs *rank_runs, const lf_observations *loops,
                       const lf_detail_row *it)
{
    for (size_t row = 0; it->asm_id != LF_NO_LOOP && row < loops->rows; row++) {
        if (loops->asm_id[row] != it->asm_id)
            continue;
        if (lf_same(lf_place_of_site(rank_runs, loops->site[row])->module, it->module))
            return loops->site[row];
    }
    return -1;
}

/* Spools the detail of the latest run, whose sites have the rank's numbers by now. */
static void spool_detail(lf_rank_runs *rank_runs, const lf_run *run)
{
    lf_spooled_detail *detail = &rank_runs->detail;
    const size_t index = rank_runs->same_build.count - 1;
    for (lf_detail_kind kind = 0; kind < LF_DETAIL_KINDS; kind++) {
        if (!run->detail[kind].count)
            continue;
        const lf_table rows = lf_detail_as_table(kind, run->detail[kind], number_text,
                                                 &detail->texts, &rank_runs->scratch);
        lf_spool_put(detail->rows[kind], index, &rows, LF_ALL_COLUMNS);
        for (size_t i = 0; kind == LF_SOURCE && i < rows.rows; i++) {
            const int32_t site =
                site_of(rank_runs, &run->observations, &run->detail[kind].items[i]);
            const int32_t *texts = rows.column[LF_INDEX(source_texts, source)];
            if (site >= 0)
                LF_PUSH(detail->sources, (lf_site_source){(int32_t)index, site, texts[i]});
        }
    }
}

static void spool_run(lf_rank_runs *rank_runs, const char *app, lf_run *run)
{
    number_sites(rank_runs, lf_intern(&rank_runs->apps, lf_span_of(app)), &run->observations);
    lf_spool_add(rank_runs->observations, &run->observations.table, LF_ALL_COLUMNS);
    lf_spool_parts(rank_runs, app, run);
    spool_detail(rank_runs, run);
}

static double listed_coverage(const lf_observations *observations)
{
    double sum = 0;
    for (size_t row = 0; row < observations->rows; row++)
        sum += observations->coverage_pct[row];
    /* The coverages are floats, with noise in their seventh digit, so the sum is rounded. */
    return round(sum * 1e4) / 1e4;
}

static lf_run_entry describe_run(lf_arena *arena, const char *path, const lf_labelling *labelling,
                                 const lf_export *export, size_t index)
{
    const lf_run *run = &export->runs[index];
    lf_run_entry entry = {.is = {.listed_coverage_pct = listed_coverage(&run->observations),
                                 .thread_count = (int32_t)run->thread_times.count,
                                 .observation_count = (int32_t)run->observations.rows},
                          .name = run->name,
                          .stated_app = run->app,
                          .facts = run->facts};
#define COPY(name, ...) entry.is.name = run->name;
    LF_RUN_FIGURES(COPY)
#undef COPY
    const char *command = lf_pairs_get(run->facts, "command");
    const lf_stated_run stated = {
        run->name,    run->app, command ? command : "", run->stated_processes, run->stated_threads,
        export->kind, index};
    const lf_labelled_run labelled = lf_label_run(labelling, &stated, path, arena);
    entry.labels = labelled.all;
    entry.given_labels = labelled.given;
    entry.is.workers = lf_count_workers(run, entry.labels);
    entry.is.has_own_repeat = labelled.has_own_repeat;
    if (isnan(run->profiled_time_s))
        entry.is.profiled_time_s =
            lf_recover_profiled_time(&run->observations, &entry.is.profiled_error_s);
    entry.is.pop = lf_find_pop(run, entry.is.workers, entry.is.profiled_time_s);
    memcpy(entry.is.metrics, run->metrics, sizeof entry.is.metrics);
    return entry;
}

static void warn_of_unknown_runs(lf_rank_runs *rank_runs, const char *path,
                                 const lf_labelling *labelling, const lf_export *export)
{
    if (!labelling->run_count)
        return;
    lf_interner names = {0};
    const char **list = lf_arena_alloc(&rank_runs->scratch, export->run_count, sizeof *list);
    for (size_t i = 0; i < export->run_count; i++)
        list[i] = lf_intern_text(&names, export->runs[i].name);
    for (size_t i = 0; i < labelling->run_count; i++) {
        const char *name = labelling->runs[i].run;
        if (lf_intern_find(&names, lf_span_of(name)) >= 0)
            continue;
        const char *nearest = lf_nearest(name, list, export->run_count);
        if (nearest)
            lf_rank_runs_warn(rank_runs, "%s has no run '%s' to label; did you mean '%s'?", path,
                              name, nearest);
        else
            lf_rank_runs_warn(rank_runs,
                              "%s has no run '%s' to label; 'loopfold runs' lists their names",
                              path, name);
    }
    lf_interner_free(&names);
}

void lf_rank_runs_add(lf_rank_runs *rank_runs, lf_export_entry entry, const lf_labelling *labelling,
                      lf_export *export)
{
    lf_arena_reset(&rank_runs->scratch);
    entry.is.kind = export->kind;
    entry.is.run_count = (int32_t) export->run_count;
    entry.is.reference_run = export->reference_run;
    entry.is.data_files = export->data_files;
    entry.is.weak = export->weak;
    entry.is.only_innermost = export->only_innermost_loops;
    entry.labels = lf_labelling_format(labelling, &rank_runs->scratch);
    entry.message = "";
    warn_of_unknown_runs(rank_runs, entry.path, labelling, export);
    entry.signature = lf_sign_export(export, &rank_runs->scratch);

    lf_run_entry *runs = lf_arena_alloc(&rank_runs->scratch, export->run_count, sizeof *runs);
    for (size_t i = 0; i < export->run_count; i++) {
        runs[i] = describe_run(&rank_runs->scratch, entry.path, labelling, export, i);
        LF_PUSH(rank_runs->same_build, i > 0 && export->kind != LF_COMPARE);
        if (rank_runs->observations)
            spool_run(rank_runs, lf_pairs_get(runs[i].labels, "app"), &export->runs[i]);
    }
    entry.runs = runs;
    lf_export_entry_pack(&rank_runs->entries, &entry);
}

void lf_rank_runs_add_empty(lf_rank_runs *rank_runs, lf_export_entry entry,
                            const lf_labelling *labelling, const char *message)
{
    lf_arena_reset(&rank_runs->scratch);
    entry.is.reference_run = -1;
    entry.labels = lf_labelling_format(labelling, &rank_runs->scratch);
    entry.message = message;
    lf_export_entry_pack(&rank_runs->entries, &entry);
}

void lf_rank_runs_free(lf_rank_runs *rank_runs)
{
    lf_buffer_free(&rank_runs->entries);
    free(rank_runs->same_build.items);
    lf_places_free(&rank_runs->places);
    lf_interner_free(&rank_runs->sites);
    lf_spool_destroy(rank_runs->observations);
    for (lf_of of = 0; of < LF_STORED_BREAKDOWNS; of++) {
        lf_interner_free(&rank_runs->listed[of].sightings);
        lf_spool_destroy(rank_runs->listed[of].rows);
    }
    lf_interner_free(&rank_runs->hosts);
    lf_spool_destroy(rank_runs->threads);
    lf_interner_free(&rank_runs->detail.texts);
    for (lf_detail_kind kind = 0; kind < LF_DETAIL_KINDS; kind++)
        lf_spool_destroy(rank_runs->detail.rows[kind]);
    free(rank_runs->detail.sources.items);
    lf_buffer_free(&rank_runs->key);
    lf_interner_free(&rank_runs->warnings);
    lf_interner_free(&rank_runs->apps);
    free(rank_runs->last_sites.items);
    lf_arena_free(&rank_runs->scratch);
}
