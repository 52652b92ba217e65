#include "read/oneview/experiment/experiment.h"

#include "read/oneview/breakdown/function_list.h"
#include "read/oneview/breakdown/named_parts.h"
#include "read/oneview/detail/detail.h"
#include "read/oneview/experiment/breakdowns.h"
#include "read/oneview/experiment/environment.h"
#include "read/oneview/experiment/output.h"

#include <math.h>

/* Gives a time to the loops that lack one. Before 2.17, expert_loops.csv has only their coverage,
 * so the time is computed as that share of Profiled Time. */
static bool fill_times(const lf_experiment *e, lf_run *run)
{
    const double longest_s = 1e30;
    lf_observations *table = &run->observations;
    for (size_t i = 0; i < table->rows; i++) {
        if (!isnan(table->time_s[i]))
            continue;
        double time_s = table->coverage_pct[i] / 100.0 * run->profiled_time_s;
        if (!(time_s < longest_s))
            return LF_FAIL(e->error,
                           "%s: loop %d of %s has no time: the experiment needs its "
                           "lprof_loops.csv or its loops_index.html",
                           e->content->shown, table->asm_id[i], run->name);
        table->time_s[i] = (float)time_s;
    }
    return true;
}

/* Gives a run its metadata, loops and breakdowns. If `is_paged`, it already has the page's
 * loops. */
static bool complete_run(lf_experiment *e, lf_run *run, bool is_paged, lf_run_folder *folder,
                         const lf_metadata *indexed)
{
    lf_arena *arena = &e->parser->arena;
    lf_metadata metadata = folder ? folder->metadata : (lf_metadata){0};
    /* The index names the executable that was run, where other files may name a copy. So it
     * wins. */
    if (indexed->items[LF_ITEM_EXECUTABLE])
        metadata.items[LF_ITEM_EXECUTABLE] = indexed->items[LF_ITEM_EXECUTABLE];
    lf_metadata_fill(&metadata, indexed);
    lf_metadata common = e->whole.metadata;
    for (int item = 0; item < LF_ITEMS_OF_ONE_RUN && run != e->runs; item++)
        common.items[item] = NULL;
    lf_metadata_fill(&metadata, &common);
    lf_describe_run(run, &metadata, arena);

    lf_places *places = e->parser->locator.places;
    lf_sources sources;
    if (!lf_read_tables(e, folder, &sources))
        return false;
    sources.tables[LF_FROM_PAGE] = is_paged ? &run->observations : NULL;
    sources.executable = run->app;
    const char *main_module = e->main_module = lf_main_module(sources);
    e->folder_of_run[run - e->runs] = folder;
    /* The runs of one experiment are meant to be compared, so all get the first one's app, even if
     * their executables have other names. */
    if (*e->runs->app)
        run->app = e->runs->app;
    if (is_paged && !lf_has_tables(folder))
        lf_renumber(&run->observations, sources.places, places);
    else
        run->observations = lf_join(e->parser, sources, places);
    if (folder)
        lf_read_run_breakdowns(e, folder, main_module, run);
    run->output = lf_output_of_run(e, folder, folder ? folder->number : (int32_t)(run - e->runs));
    return fill_times(e, run);
}

static bool read_paged_runs(lf_experiment *e, lf_export *export)
{
    *export = e->paged;
    e->runs = export->runs;
    e->folder_of_run = lf_arena_alloc(&e->parser->arena, export->run_count, sizeof(void *));
    export->weak |= export->kind == LF_SCALABILITY && e->scaling.weak;
    lf_metadata *indexed = lf_read_index_page(e, export->run_count);
    lf_read_descriptions(e, indexed);
    for (size_t r = 0; r < export->run_count; r++) {
        lf_run *run = &export->runs[r];
        lf_run_folder *folder = export->kind == LF_COMPARE ? NULL : lf_folder_of(e, run->name, r);
        if (folder)
            folder->is_taken = true;
        if (!complete_run(e, run, true, folder, &indexed[r]))
            return false;
    }
    lf_read_paged_breakdowns(e, export);
    return true;
}

/* How many runs the experiment says that it has. */
static double count_listed_runs(const lf_experiment *e, bool are_repeats)
{
    double configured = lf_metadata_number(&e->folders->metadata, LF_ITEM_RUN_COUNT);
    if (e->listed_count)
        return (double)e->listed_count;
    return configured >= 1 && !are_repeats ? configured : INFINITY;
}

static bool read_folder_runs(lf_experiment *e, bool are_repeats, lf_export *export)
{
    lf_arena *arena = &e->parser->arena;
    double listed = count_listed_runs(e, are_repeats);
    *export = (lf_export){.runs = lf_arena_alloc(arena, e->folder_count, sizeof(lf_run)),
                          .reference_run = -1};
    e->runs = export->runs;
    e->folder_of_run = lf_arena_alloc(arena, e->folder_count, sizeof(void *));
    lf_metadata *indexed = lf_read_index_page(e, 1);
    indexed->items[LF_ITEM_TOTAL_TIME] = indexed->items[LF_ITEM_PROFILED_TIME] = NULL;
    for (int m = 0; m < LF_METRIC_COUNT; m++) /* the index has those of only one repeat */
        indexed->items[LF_ITEM_METRICS + m] = NULL;
    for (size_t i = 0; i < e->folder_count && (!export->run_count || e->folders[i].number < listed);
         i++) {
        lf_run_folder *folder = &e->folders[i];
        const char *name = folder->metadata.items[LF_ITEM_RUN_NAME];
        if (!lf_has_tables(folder)) {
            lf_experiment_warn(e, "a run of an experiment has no table of loops, and is left out");
            continue;
        }
        if (folder->number == e->scaling.reference_run)
            export->reference_run = (int32_t) export->run_count;
        lf_run *run = &export->runs[export->run_count++];
        *run = lf_unknown_run(
            name && !are_repeats ? name : lf_arena_format(arena, "run_%d", folder->number));
        run->app = e->page ? e->paged.runs->app : export->runs->app;
        if (!complete_run(e, run, false, folder, indexed))
            return false;
    }
    export->may_lack_runs = !e->page && (are_repeats || (double)export->run_count < listed);
    export->kind = are_repeats ? LF_STABILITY : export->run_count > 1 ? LF_SCALABILITY : LF_SINGLE;
    export->reference_run = export->kind == LF_SCALABILITY ? LF_MAX(export->reference_run, 0) : -1;
    export->weak = export->kind == LF_SCALABILITY && e->scaling.weak;
    return true;
}

/* An experiment of several runs need not be about scaling. If all have the same number of threads
 * and none has an efficiency, the export becomes a compare report. */
static void tell_variants_from_scaling(lf_export *export)
{
    const lf_run *runs = export->runs;
    if (export->kind != LF_SCALABILITY || runs->observed_threads < 0)
        return;
    for (size_t r = 0; r < export->run_count; r++)
        if (runs[r].observed_threads != runs->observed_threads ||
            runs[r].observations.reported_efficiency)
            return;
    export->kind = LF_COMPARE;
    export->reference_run = -1;
    export->weak = false;
}

static bool are_repeats(const lf_experiment *e)
{
    if (e->page)
        return e->paged.kind == LF_STABILITY;
    const char *type = lf_stated(e, LF_ITEM_REPORT_TYPE), *pages = lf_stated(e, LF_ITEM_PAGES);
    return type ? lf_same(type, "stability") : pages && strstr(pages, "_stability_one_html");
}

/* Where the program dies at its start, ONE View may still write the headings of its tables. */
static bool has_any_figure(const lf_export *export)
{
    for (const lf_run *it = export->runs; it < export->runs + export->run_count; it++)
        if (it->observations.rows || it->functions.count || it->total_time_s > 0 ||
            it->profiled_time_s > 0)
            return true;
    return false;
}

/* The threads' own lifetimes are only in a CSV. Without it, two metrics give their mean lifetime.
 */
static void fill_elapsed_time(lf_run *run)
{
    const double ratio_pct = run->metrics[LF_METRIC_activity_ratio];
    const double mean_s = 100 * run->metrics[LF_METRIC_average_active_time] / ratio_pct;
    if (isnan(run->elapsed_time_s) && ratio_pct > 0 && mean_s > 0)
        run->elapsed_time_s =
            fmin(fmax(rint(100 * mean_s) / 100, run->profiled_time_s), run->total_time_s);
}

static int32_t count_data_files(const lf_experiment_files *files)
{
    int32_t count = 0;
    for (size_t i = 0; i < files->count; i++)
        count +=
            !lf_ends_with(files->items[i].name, ".html") && !lf_is_unhashed(files->items[i].role);
    return count;
}

lf_read_status lf_read_experiment(lf_parser *parser, const lf_content *content, lf_export *export,
                                  lf_error *error)
{
    lf_experiment e = {.parser = parser, .content = content, .error = error};
    const char *shown = content->shown;
    if (!content->listing.files.count) {
        lf_error_set(error, LF_EXIT_FAILED, "%s: not a report: it is no experiment directory",
                     shown);
        return LF_READ_NO_REPORT;
    }
    lf_read_folders(&e);
    bool any_tables = false, done;
    for (size_t i = 0; i < e.folder_count; i++)
        any_tables |= lf_has_tables(&e.folders[i]);
    const char *profiled = lf_stated(&e, LF_ITEM_PROFILED);
    if (!any_tables && profiled && lf_is_word(lf_span_of(profiled), "false"))
        done = LF_FAIL(error,
                       "%s: the experiment failed: status.csv says that LProf did not "
                       "finish, and there is no table of loops",
                       shown);
    else if (!lf_choose_page(&e))
        done = false;
    else if (e.page && !(are_repeats(&e) && any_tables))
        done = read_paged_runs(&e, export);
    else if (any_tables)
        done = read_folder_runs(&e, are_repeats(&e), export);
    else
        done = LF_FAIL(error,
                       "%s: the experiment failed or is not finished: it has no page and "
                       "no CSV of loops",
                       shown);
    if (done && !has_any_figure(export))
        done = LF_FAIL(
            error, "%s: the experiment failed: its tables are empty, and it states no time", shown);
    if (done) {
        export->is_directory = true;
        export->data_files =
            count_data_files(&content->listing.files) + count_data_files(&content->listing.extras);
        tell_variants_from_scaling(export);
    }
    for (size_t r = 0; done && r < export->run_count; r++) {
        lf_derive_named_parts(&export->runs[r], &parser->arena);
        lf_find_times_of_functions(&export->runs[r], parser->locator.places, &parser->arena);
        fill_elapsed_time(&export->runs[r]);
    }
    if (!done)
        return LF_READ_REJECTED;
    lf_read_settings(&e, export);
    lf_read_detail(&e, export);
    return LF_READ_OK;
}
