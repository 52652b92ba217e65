#include "read/oneview/experiment/folders.h"

#include "read/oneview/breakdown/functions.h"
#include "read/oneview/document.h"

void lf_experiment_warn(const lf_experiment *e, const char *warning)
{
    (void)lf_intern_text(&e->parser->warnings, warning);
}

/* Guesses a CSV's separator from the first line that has any of ';', tab and ',', in that order. */
static char separator_of(lf_span text)
{
    for (int lines = 0; lines < 8; lines++) {
        lf_span line = lf_take_until(&text, '\n');
        for (const char *format = ";\t,"; *format; format++)
            if (memchr(line.data, *format, line.size))
                return *format;
    }
    return ',';
}

lf_rows *lf_open_rows(const lf_experiment *e, const lf_experiment_file *file)
{
    return lf_open_rows_of(e, file,
                           file->problem ? lf_span_of("") : lf_bytes_of_file(e->content, file));
}

lf_rows *lf_open_rows_of(const lf_experiment *e, const lf_experiment_file *file, lf_span bytes)
{
    lf_rows *rows = &e->parser->rows;
    const char *shown = LF_JOIN(&e->parser->arena, e->content->shown, "/", file->path);
    lf_span text;
    lf_error cause;
    if (file->problem || !lf_decode(&e->parser->decoder, bytes, false, &text, &cause)) {
        lf_rows_open(rows, lf_span_of(""), ';', shown, e->error);
        rows->failed = true;
        if (file->problem)
            lf_error_set(e->error, LF_EXIT_FAILED, "%s", file->problem);
        else
            lf_error_set(e->error, LF_EXIT_FAILED, "%s: %s", shown, cause.message);
        return rows;
    }
    char format = LF_HTML;
    if (!lf_ends_with(file->name, ".html"))
        format = separator_of(text);
    lf_rows_open(rows, text, format, shown, e->error);
    const char *nul = memchr(text.data, '\0', text.size);
    if (nul) {
        rows->row_offset = (size_t)(nul - text.data);
        (void)lf_rows_fail(rows, "the file is damaged: it has a NUL byte");
    }
    return rows;
}

/* NULL if there is no file, or it cannot be read as text. */
static lf_rows *open_metadata(const lf_experiment *e, const lf_experiment_file *file)
{
    lf_rows *rows = file ? lf_open_rows(e, file) : NULL;
    return rows && !rows->failed ? rows : NULL;
}

/* The items of a configuration file that describe the launch. Its counts are only what was asked
 * for: it may say 1 process where the launcher started 4. */
static lf_metadata launch_of(const lf_metadata *configured)
{
    const char *const *items = configured->items;
    const char *threads = items[LF_ITEM_LAUNCHED_THREADS];
    return (lf_metadata){
        {[LF_ITEM_COMMAND] = items[LF_ITEM_COMMAND],
         [LF_ITEM_MPI_COMMAND] = items[LF_ITEM_MPI_COMMAND],
         [LF_ITEM_DATASET] = items[LF_ITEM_DATASET],
         [LF_ITEM_REQUESTED_PROCESSES] = items[LF_ITEM_PROCESSES],
         [LF_ITEM_REQUESTED_THREADS] = threads ? threads : items[LF_ITEM_REQUESTED_THREADS]}};
}

static void read_metadata(const lf_experiment *e, const lf_experiment_file *file,
                          lf_metadata *metadata)
{
    lf_rows *rows = open_metadata(e, file);
    if (!rows)
        return;
    lf_notes notes = lf_start_notes(e->parser, 1);
    if (file->role == LF_ROLE_TABLE)
        lf_note_table(notes, rows);
    else if (file->role == LF_ROLE_FLAGS)
        lf_note_flag_issues(notes, rows);
    else
        lf_note_assignments(notes, rows->text);
    const char *const *items = notes.runs->items;
    lf_metadata found = *notes.runs;
    if (file->role == LF_ROLE_SAMPLING) {
        found = (lf_metadata){{[LF_ITEM_SAMPLING_RATE] = items[LF_ITEM_SAMPLING_RATE]}};
    } else if (file->role == LF_ROLE_LAUNCH) {
        found = launch_of(notes.runs);
    } else if (lf_starts_with(lf_base_name(file->name), "config.")) {
        found = launch_of(notes.runs);
        found.items[LF_ITEM_EXECUTABLE] = items[LF_ITEM_EXECUTABLE];
        found.items[LF_ITEM_EXPERIMENT_NAME] = items[LF_ITEM_EXPERIMENT_NAME];
        found.items[LF_ITEM_COMMENT] = items[LF_ITEM_COMMENT];
    }
    lf_metadata_fill(metadata, &found);
}

static void add_file(const lf_experiment *e, const lf_experiment_file *file, lf_run_folder *folder)
{
    if (file->role >= LF_ROLE_TABLE ||
        (file->role >= LF_ROLE_FLAGS && file->role <= LF_ROLE_LAUNCH))
        read_metadata(e, file, &folder->metadata);
    else if (!folder->files[file->role])
        folder->files[file->role] = file;
}

static void find_folders(lf_experiment *e)
{
    lf_arena *arena = &e->parser->arena;
    const lf_experiment_file *files = e->content->listing.files.items;
    e->folders = lf_arena_alloc(arena, e->content->listing.files.count, sizeof *e->folders);
    lf_run_folder *folder = &e->whole;
    folder->number = LF_WHOLE_EXPERIMENT;
    for (size_t i = 0; i < e->content->listing.files.count; i++) {
        if (files[i].owner != folder->number) {
            folder = &e->folders[e->folder_count++];
            folder->number = files[i].owner;
        }
        add_file(e, &files[i], folder);
    }
}

/* Adds each extra file to its folder. One whose run has no other file is ignored. */
static void add_extras(lf_experiment *e)
{
    const lf_experiment_files *extras = &e->content->listing.extras;
    for (size_t i = 0, next = 0; i < extras->count; i++) {
        const lf_experiment_file *file = &extras->items[i];
        while (next < e->folder_count && e->folders[next].number < file->owner)
            next++;
        if (file->owner == LF_WHOLE_EXPERIMENT)
            add_file(e, file, &e->whole);
        else if (next < e->folder_count && e->folders[next].number == file->owner)
            add_file(e, file, &e->folders[next]);
    }
}

/* Reads the lists of runs in the manifest and the scalability table. The last analysis wrote them,
 * so they leave out stale folders. */
static void read_lists(lf_experiment *e)
{
    size_t room = e->folder_count ? LF_MIN((size_t)e->folders[e->folder_count - 1].number + 1,
                                           (size_t)LF_MAX_RUNS)
                                  : 1;
    lf_notes notes = lf_start_notes(e->parser, room);
    e->scaling.reference_run = -1;
    lf_rows *rows = open_metadata(e, e->whole.files[LF_ROLE_MANIFEST]);
    e->listed_count = rows ? lf_note_manifest(notes, rows) : 0;
    rows = e->folder_count ? open_metadata(e, e->folders->files[LF_ROLE_SCALING]) : NULL;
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

void lf_read_folders(lf_experiment *e)
{
    find_folders(e);
    add_extras(e);
    read_lists(e);
}

const char *lf_stated(const lf_experiment *e, lf_item item)
{
    return (e->folder_count ? e->folders : &e->whole)->metadata.items[item];
}

static lf_read_status read_file(const lf_experiment *e, const lf_experiment_file *file,
                                lf_export *export)
{
    return lf_read_experiment_document(e->parser, e->content, file, export, e->error);
}

bool lf_has_tables(const lf_run_folder *folder)
{
    return folder && (folder->files[LF_ROLE_LPROF] || folder->files[LF_ROLE_EXPERT]);
}

bool lf_read_tables(const lf_experiment *e, lf_run_folder *folder, lf_sources *sources)
{
    static const lf_file_role roles[] = {
        [LF_FROM_LPROF] = LF_ROLE_LPROF, [LF_FROM_EXPERT] = LF_ROLE_EXPERT};
    *sources = (lf_sources){.places = &e->parser->scratch_places, .executable = ""};
    for (size_t s = 0; folder && s < LF_COUNT(roles); s++) {
        lf_export export;
        if (folder->files[roles[s]] && !folder->tables[s]) {
            if (read_file(e, folder->files[roles[s]], &export) != LF_READ_OK)
                return false;
            folder->tables[s] = &export.runs->observations;
        }
        sources->tables[s] = folder->tables[s];
    }
    return true;
}

lf_run_folder *lf_folder_of(const lf_experiment *e, const char *name, size_t position)
{
    lf_run_folder *numbered = NULL, *named = NULL;
    for (size_t i = 0; i < e->folder_count; i++) {
        lf_run_folder *folder = &e->folders[i];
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

static bool is_last_written(const lf_experiment *e, const lf_experiment_file *page)
{
    const char *path = lf_stated(e, LF_ITEM_PAGES);
    lf_span name = lf_span_of(page->name), last = lf_span_of(path ? path : "");
    const char *folder = lf_arena_span(&e->parser->arena, lf_take_until(&last, '/'));
    return lf_take_prefix(&name, "RESULTS/") && lf_span_is(lf_take_until(&name, '/'), folder);
}

/* Rates from 0 to 1 how well a page agrees with the CSVs. It is 0.5 where they cannot tell. */
static bool rate_page(const lf_experiment *e, const lf_export *paged, double *rating)
{
    lf_run_folder *folder = lf_folder_of(e, paged->runs->name, 0);
    lf_sources sources;
    if (!lf_read_tables(e, folder, &sources))
        return false;
    sources.tables[LF_FROM_PAGE] = &paged->runs->observations;
    bool can_tell = lf_has_tables(folder) && paged->runs->observations.rows &&
                    paged->kind != LF_COMPARE && paged->kind != LF_STABILITY;
    *rating = can_tell ? lf_agreement(sources) : 0.5;
    return true;
}

/* A compare report of runs with no analysed loop has no page of loops. Its page of functions then
 * names the runs. */
static void choose_page_of_functions(lf_experiment *e)
{
    const lf_experiment_files *extras = &e->content->listing.extras;
    for (const lf_experiment_file *it = extras->items;
         !e->page && it < extras->items + extras->count; it++)
        if (it->role == LF_ROLE_FUNCTIONS_PAGE &&
            lf_list_compared_runs(lf_open_rows(e, it), &e->paged, &e->parser->arena))
            e->page = it;
}

bool lf_choose_page(lf_experiment *e)
{
    double best = 0;
    bool has_pages = false;
    for (size_t i = 0; i < e->content->listing.files.count; i++) {
        const lf_experiment_file *file = &e->content->listing.files.items[i];
        lf_export paged;
        double rating;
        lf_read_status status =
            file->role == LF_ROLE_PAGE ? read_file(e, file, &paged) : LF_READ_NO_REPORT;
        if (status == LF_READ_NO_REPORT)
            continue;
        if (status != LF_READ_OK || !rate_page(e, &paged, &rating))
            return false;
        has_pages = true;
        double score = rating + is_last_written(e, file) + (paged.kind == LF_COMPARE ? 0 : 0.25);
        if (rating >= 0.5 && score > best) {
            best = score;
            e->page = file;
            e->paged = paged;
        }
    }
    if (!has_pages && e->content->listing.extras.count)
        choose_page_of_functions(e);
    if (has_pages && !e->page)
        lf_experiment_warn(
            e, "an experiment's pages do not agree with its CSVs, so only the CSVs are read");
    return true;
}

const lf_experiment_file *lf_beside_page(const lf_experiment *e, lf_file_role role)
{
    const lf_experiment_listing *listing = &e->content->listing;
    const lf_experiment_files *files = role == LF_ROLE_INDEX ? &listing->files : &listing->extras;
    for (size_t i = 0; e->page && i < files->count; i++)
        if (files->items[i].role == role && lf_is_beside(e->page, &files->items[i]))
            return &files->items[i];
    return NULL;
}

lf_metadata *lf_read_index_page(const lf_experiment *e, size_t count)
{
    lf_notes notes = lf_start_notes(e->parser, count);
    lf_rows *rows = open_metadata(e, lf_beside_page(e, LF_ROLE_INDEX));
    if (rows)
        lf_note_index_page(notes, rows);
    return notes.runs;
}

void lf_read_descriptions(const lf_experiment *e, lf_metadata *indexed)
{
    size_t count = e->paged.run_count, known = 0;
    while (known < e->folder_count && e->folders[known].metadata.items[LF_ITEM_COMMAND])
        known++;
    lf_rows *rows =
        e->paged.kind == LF_SCALABILITY && known < count ? open_metadata(e, e->page) : NULL;
    if (!rows)
        return;
    lf_notes notes = lf_start_notes(e->parser, count);
    lf_note_descriptions(notes, rows, e->paged.runs);
    for (size_t r = 0; r < count; r++)
        lf_metadata_fill(&indexed[r], &notes.runs[r]);
}
