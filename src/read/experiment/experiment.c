#include "read/experiment/experiment.h"

#include "read/experiment/join.h"
#include "read/experiment/metadata.h"

#include <math.h>

/* The files of one run_N, and what they say. */
typedef struct {
    int32_t number;
    const lf_member *members[LF_ROLE_TABLE];
    lf_metadata metadata;
    const lf_observations *tables[LF_FROM_PAGE]; /* once read */
    bool is_taken;
} run_folder;

typedef struct {
    lf_parser *parser;
    lf_locator *scratch;
    const lf_layout *layout;
    const char *shown;
    lf_error *error;
    run_folder whole; /* what belongs to no one run */
    run_folder *folders;
    size_t folder_count;
    const lf_member *page; /* NULL if there is none, or only stale ones */
    lf_export paged;       /* what that page holds */
    const lf_run *runs;
    size_t listed_count; /* the runs in the manifest or the scalability table, else 0 */
    lf_export scaling;   /* the reference and the mode in that table */
} experiment;

static void warn(const experiment *e, const char *warning)
{
    (void)lf_intern_text(&e->parser->warnings, warning);
}

/* Opens the parser's rows on a file of metadata. NULL if there is none, or it cannot be decoded. */
static lf_rows *open_metadata(const experiment *e, const lf_member *member)
{
    lf_span text;
    if (!member ||
        !lf_decode(&e->parser->decoder, lf_member_bytes(e->layout, member), false, &text, e->error))
        return NULL;
    text = lf_take_until(&text, '\0');
    lf_span rest = text, header = lf_take_until(&rest, '\n');
    const char *format = member->role == LF_ROLE_INDEX ? "<" : ";\t,";
    while (format[1] && !memchr(header.data, *format, header.size))
        format++;
    lf_rows_open(&e->parser->rows, text, *format, member->name, e->error);
    return &e->parser->rows;
}

static void read_metadata(const experiment *e, const lf_member *member, lf_metadata *metadata)
{
    lf_rows *rows = open_metadata(e, member);
    if (!rows)
        return;
    lf_metadata found = {0};
    lf_notes notes = {&found, 1, &e->parser->arena};
    if (member->role == LF_ROLE_TABLE)
        lf_note_table(notes, rows);
    else
        lf_note_assignments(notes, rows->text);
    /* A configuration may say 1 process where the launcher started 4, and name any run. */
    if (lf_starts_with(lf_base_name(member->name), "config."))
        found = (lf_metadata){{[LF_ITEM_EXECUTABLE] = found.items[LF_ITEM_EXECUTABLE],
                               [LF_ITEM_EXPERIMENT_NAME] = found.items[LF_ITEM_EXPERIMENT_NAME]}};
    lf_metadata_fill(metadata, &found);
}

static void find_folders(experiment *e)
{
    lf_arena *arena = &e->parser->arena;
    const lf_member *members = e->layout->members.items;
    e->folders = lf_arena_alloc(arena, e->layout->members.count, sizeof *e->folders);
    run_folder *folder = &e->whole;
    folder->number = LF_WHOLE_EXPERIMENT;
    for (size_t i = 0; i < e->layout->members.count; i++) {
        if (members[i].owner != folder->number) {
            folder = &e->folders[e->folder_count++];
            folder->number = members[i].owner;
        }
        if (members[i].role >= LF_ROLE_TABLE)
            read_metadata(e, &members[i], &folder->metadata);
        else if (!folder->members[members[i].role])
            folder->members[members[i].role] = &members[i];
    }
}

/* The list of runs that the last analysis wrote, which leaves out stale folders. */
static void read_lists(experiment *e)
{
    size_t room = e->folder_count ? LF_MIN((size_t)e->folders[e->folder_count - 1].number + 1,
                                           (size_t)LF_MAX_RUNS)
                                  : 1;
    lf_notes notes = {lf_arena_alloc(&e->parser->arena, room, sizeof(lf_metadata)), room,
                      &e->parser->arena};
    e->scaling.reference_run = -1;
    lf_rows *rows = open_metadata(e, e->whole.members[LF_ROLE_MANIFEST]);
    e->listed_count = rows ? lf_note_manifest(notes, rows) : 0;
    rows = e->folder_count ? open_metadata(e, e->folders->members[LF_ROLE_SCALING]) : NULL;
    size_t scaled = rows ? lf_note_scaling(notes, rows, &e->scaling) : 0;
    if (!e->listed_count)
        e->listed_count = scaled;
    for (size_t i = 0; i < e->folder_count; i++)
        if ((size_t)e->folders[i].number < room)
            lf_metadata_fill(&e->folders[i].metadata, &notes.runs[e->folders[i].number]);
    lf_metadata_fill(&e->whole.metadata, notes.runs);
    if (e->folder_count) /* the files of the whole describe the first run */
        lf_metadata_fill(&e->folders->metadata, &e->whole.metadata);
}

/* What is said of the experiment as a whole, or NULL. */
static const char *stated(const experiment *e, lf_item item)
{
    return (e->folder_count ? e->folders : &e->whole)->metadata.items[item];
}

static bool read_member(const experiment *e, const lf_member *member, lf_export *export)
{
    const char *shown = lf_arena_format(&e->parser->arena, "%s/%s", e->shown, member->name);
    e->parser->accepts_no_time = member->role == LF_ROLE_EXPERT;
    lf_read_status status = lf_read_document(
        e->parser, e->scratch, lf_member_bytes(e->layout, member), shown, export, e->error);
    e->parser->accepts_no_time = false;
    return status == LF_READ_OK;
}

static bool has_tables(const run_folder *folder)
{
    return folder && (folder->members[LF_ROLE_LPROF] || folder->members[LF_ROLE_EXPERT]);
}

static bool read_tables(const experiment *e, run_folder *folder, lf_sources *sources)
{
    static const lf_role roles[] = {
        [LF_FROM_LPROF] = LF_ROLE_LPROF, [LF_FROM_EXPERT] = LF_ROLE_EXPERT};
    *sources = (lf_sources){.places = e->scratch->places, .executable = ""};
    for (size_t s = 0; folder && s < LF_COUNT(roles); s++) {
        lf_export export;
        if (folder->members[roles[s]] && !folder->tables[s]) {
            if (!read_member(e, folder->members[roles[s]], &export))
                return false;
            folder->tables[s] = &export.runs->observations;
        }
        sources->tables[s] = folder->tables[s];
    }
    return true;
}

/* The folder of a page's run: the one of that name, else the one of that number. */
static run_folder *folder_of(const experiment *e, const char *name, size_t position)
{
    run_folder *numbered = NULL, *named = NULL;
    for (size_t i = 0; i < e->folder_count; i++) {
        run_folder *folder = &e->folders[i];
        const char *own = folder->metadata.items[LF_ITEM_RUN_NAME];
        bool is_named = own && lf_same(own, name), is_numbered = (size_t)folder->number == position;
        if (folder->is_taken)
            continue;
        if (is_numbered)
            numbered = folder;
        if (is_named && (!named || is_numbered))
            named = folder;
    }
    return named ? named : numbered;
}

static bool is_last_written(const experiment *e, const lf_member *page)
{
    lf_span name = lf_span_of(page->name),
            last = lf_span_of(stated(e, LF_ITEM_PAGES) ? stated(e, LF_ITEM_PAGES) : "");
    lf_span folder = lf_take_until(&last, '/');
    return lf_take_prefix(&name, "RESULTS/") &&
           lf_span_is(lf_take_until(&name, '/'), lf_arena_span(&e->parser->arena, folder));
}

/* A folder that was used twice keeps its old pages. The right one agrees with the CSVs. */
static bool choose_page(experiment *e)
{
    const double least_agreement = 0.5, tie_break = 1e-6;
    double best = least_agreement;
    bool has_pages = false;
    for (size_t i = 0; i < e->layout->members.count; i++) {
        const lf_member *member = &e->layout->members.items[i];
        lf_export paged;
        lf_sources sources;
        if (member->role != LF_ROLE_PAGE)
            continue;
        if (!read_member(e, member, &paged))
            return false;
        has_pages = true;
        run_folder *folder = folder_of(e, paged.runs->name, 0);
        if (!read_tables(e, folder, &sources))
            return false;
        sources.tables[LF_FROM_PAGE] = &paged.runs->observations;
        bool is_comparable =
            has_tables(folder) && paged.kind != LF_COMPARE && paged.kind != LF_STABILITY;
        double score = is_comparable ? lf_agreement(sources) : least_agreement + tie_break;
        if (is_comparable && !paged.runs->observations.rows)
            score = least_agreement + tie_break;
        if (paged.kind == LF_STABILITY && is_last_written(e, member))
            score = 1;
        score += is_last_written(e, member) ? tie_break : 0;
        if (score > best) {
            best = score;
            e->page = member;
            e->paged = paged;
        }
    }
    if (has_pages && !e->page)
        warn(e, "an experiment's pages do not agree with its CSVs, so only the CSVs are read");
    return true;
}

/* What the index.html beside the page says of each of `count` runs. */
static lf_metadata *read_index(const experiment *e, size_t count)
{
    lf_arena *arena = &e->parser->arena;
    lf_notes notes = {lf_arena_alloc(arena, count, sizeof(lf_metadata)), count, arena};
    size_t folder = e->page ? (size_t)(lf_base_name(e->page->name) - e->page->name) : 0;
    for (size_t i = 0; e->page && i < e->layout->members.count; i++) {
        const lf_member *member = &e->layout->members.items[i];
        if (member->role != LF_ROLE_INDEX || strncmp(member->name, e->page->name, folder) != 0 ||
            strchr(member->name + folder, '/'))
            continue;
        lf_rows *rows = open_metadata(e, member);
        if (rows)
            lf_note_index_page(notes, rows);
    }
    return notes.runs;
}

/* Before 2.17, expert_loops.csv has only the coverage, of which ONE View's time is a multiple. */
static bool fill_times(const experiment *e, lf_run *run)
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
                           e->shown, table->asm_id[i], run->name);
        table->time_s[i] = (float)time_s;
    }
    return true;
}

/* `run` comes with what the page has, if `is_paged`. */
static bool complete_run(const experiment *e, lf_run *run, bool is_paged, run_folder *folder,
                         const lf_metadata *indexed, lf_places *places)
{
    lf_arena *arena = &e->parser->arena;
    lf_metadata metadata = folder ? folder->metadata : (lf_metadata){0};
    /* The index names the executable that was run; the other files, at times, a copy of it. */
    if (indexed->items[LF_ITEM_EXECUTABLE])
        metadata.items[LF_ITEM_EXECUTABLE] = indexed->items[LF_ITEM_EXECUTABLE];
    lf_metadata_fill(&metadata, indexed);
    lf_metadata common = e->whole.metadata;
    for (int item = 0; item < LF_NUMERIC_ITEMS && run != e->runs; item++)
        common.items[item] = NULL;
    lf_metadata_fill(&metadata, &common);
    lf_describe_run(run, &metadata, arena);

    lf_sources sources;
    if (!read_tables(e, folder, &sources))
        return false;
    sources.tables[LF_FROM_PAGE] = is_paged ? &run->observations : NULL;
    sources.executable = run->app;
    /* Runs were put side by side to be compared, even if their executables have other names. */
    if (*e->runs->app)
        run->app = e->runs->app;
    if (is_paged && !has_tables(folder))
        lf_renumber(&run->observations, sources.places, places);
    else
        run->observations = lf_join(e->parser, sources, places);
    lf_rows *rows = open_metadata(e, folder ? folder->members[LF_ROLE_CATEGORIES] : NULL);
    if (rows)
        run->categories = lf_read_categories(rows, run->profiled_time_s, arena);
    rows = open_metadata(e, folder ? folder->members[LF_ROLE_MODULES] : NULL);
    if (rows)
        run->modules = lf_read_modules(rows, arena);
    return fill_times(e, run);
}

static bool read_paged_runs(experiment *e, lf_places *places, lf_export *export)
{
    *export = e->paged;
    e->runs = export->runs;
    export->weak |= export->kind == LF_SCALABILITY && e->scaling.weak;
    const lf_metadata *indexed = read_index(e, export->run_count);
    for (size_t r = 0; r < export->run_count; r++) {
        lf_run *run = &export->runs[r];
        run_folder *folder = export->kind == LF_COMPARE ? NULL : folder_of(e, run->name, r);
        if (folder)
            folder->is_taken = true;
        if (!complete_run(e, run, true, folder, &indexed[r], places))
            return false;
    }
    return true;
}

static bool read_folder_runs(experiment *e, bool are_repeats, lf_places *places, lf_export *export)
{
    lf_arena *arena = &e->parser->arena;
    double configured = lf_metadata_number(&e->folders->metadata, LF_ITEM_RUN_COUNT);
    double listed = e->listed_count                   ? (double)e->listed_count
                    : configured >= 1 && !are_repeats ? configured
                                                      : INFINITY;
    *export = (lf_export){.runs = lf_arena_alloc(arena, e->folder_count, sizeof(lf_run)),
                          .reference_run = -1};
    e->runs = export->runs;
    lf_metadata *indexed = read_index(e, 1);
    indexed->items[LF_ITEM_TOTAL_TIME] = indexed->items[LF_ITEM_PROFILED_TIME] = NULL;
    for (size_t i = 0; i < e->folder_count && (!export->run_count || e->folders[i].number < listed);
         i++) {
        run_folder *folder = &e->folders[i];
        const char *name = folder->metadata.items[LF_ITEM_RUN_NAME];
        if (!has_tables(folder)) {
            warn(e, "a run of an experiment has no table of loops, and is left out");
            continue;
        }
        if (folder->number == e->scaling.reference_run)
            export->reference_run = (int32_t) export->run_count;
        lf_run *run = &export->runs[export->run_count++];
        *run = lf_unknown_run(
            name && !are_repeats ? name : lf_arena_format(arena, "run_%d", folder->number));
        run->app = e->page ? e->paged.runs->app : export->runs->app;
        if (!complete_run(e, run, false, folder, indexed, places))
            return false;
    }
    export->kind = are_repeats ? LF_STABILITY : export->run_count > 1 ? LF_SCALABILITY : LF_SINGLE;
    export->reference_run = export->kind == LF_SCALABILITY ? LF_MAX(export->reference_run, 0) : -1;
    export->weak = export->kind == LF_SCALABILITY && e->scaling.weak;
    return true;
}

/* ONE View also makes several runs that differ in something other than their size. */
static void tell_variants_from_scaling(lf_export *export)
{
    const lf_run *runs = export->runs;
    if (export->kind != LF_SCALABILITY || runs->observed_threads < 0)
        return;
    for (size_t r = 0; r < export->run_count; r++)
        if (runs[r].observed_threads != runs->observed_threads ||
            runs[r].observations.reported_efficiency)
            return;
    *export = (lf_export){LF_COMPARE, export->runs, export->run_count, -1, false};
}

static bool are_repeats(const experiment *e)
{
    if (e->page)
        return e->paged.kind == LF_STABILITY;
    const char *type = stated(e, LF_ITEM_REPORT_TYPE), *pages = stated(e, LF_ITEM_PAGES);
    return type ? lf_same(type, "stability") : pages && strstr(pages, "_stability_one_html");
}

lf_read_status lf_read_experiment(lf_parser *parser, lf_locator *scratch, lf_places *places,
                                  const lf_layout *layout, const char *shown, lf_export *export,
                                  lf_error *error)
{
    experiment e = {
        .parser = parser, .scratch = scratch, .layout = layout, .shown = shown, .error = error};
    if (!layout->members.count) {
        lf_error_set(error, LF_EXIT_FAILED, "%s: not a report: it is no experiment directory",
                     shown);
        return LF_READ_NO_REPORT;
    }
    find_folders(&e);
    read_lists(&e);
    bool any_tables = false, done;
    for (size_t i = 0; i < e.folder_count; i++)
        any_tables |= has_tables(&e.folders[i]);
    const char *profiled = stated(&e, LF_ITEM_PROFILED);
    if (!any_tables && profiled && lf_is_word(lf_span_of(profiled), "false"))
        done = LF_FAIL(error,
                       "%s: the experiment failed: status.csv says that LProf did not "
                       "finish, and there is no table of loops",
                       shown);
    else if (!choose_page(&e))
        done = false;
    else if (e.page && !(are_repeats(&e) && any_tables))
        done = read_paged_runs(&e, places, export);
    else if (any_tables)
        done = read_folder_runs(&e, are_repeats(&e), places, export);
    else
        done = LF_FAIL(error,
                       "%s: the experiment failed or is not finished: it has no page and "
                       "no CSV of loops",
                       shown);
    if (done)
        tell_variants_from_scaling(export);
    return done ? LF_READ_OK : LF_READ_REJECTED;
}
