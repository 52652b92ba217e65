#include "read/oneview/experiment/folders.h"

#include "read/oneview/document.h"

void lf_experiment_warn(const lf_experiment *e, const char *warning)
{
    (void)lf_intern_text(&e->parser->warnings, warning);
}

lf_rows *lf_open_metadata(const lf_experiment *e, const lf_experiment_file *file)
{
    lf_span text;
    if (!file ||
        !lf_decode(&e->parser->decoder, lf_bytes_of_file(e->content, file), false, &text, e->error))
        return NULL;
    if (memchr(text.data, '\0', text.size))
        return NULL;
    lf_span rest = text, header = lf_take_until(&rest, '\n');
    const char *format = file->role == LF_ROLE_INDEX ? "<" : ";\t,";
    while (format[1] && !memchr(header.data, *format, header.size))
        format++;
    lf_rows_open(&e->parser->rows, text, *format, file->name, e->error);
    return &e->parser->rows;
}

static void read_metadata(const lf_experiment *e, const lf_experiment_file *file,
                          lf_metadata *metadata)
{
    lf_rows *rows = lf_open_metadata(e, file);
    if (!rows)
        return;
    lf_metadata found = {0};
    lf_notes notes = {&found, 1, &e->parser->arena};
    if (file->role == LF_ROLE_TABLE)
        lf_note_table(notes, rows);
    else
        lf_note_assignments(notes, rows->text);
    /* A configuration may say 1 process where the launcher started 4, and name any run. */
    if (lf_starts_with(lf_base_name(file->name), "config."))
        found = (lf_metadata){{[LF_ITEM_EXECUTABLE] = found.items[LF_ITEM_EXECUTABLE],
                               [LF_ITEM_EXPERIMENT_NAME] = found.items[LF_ITEM_EXPERIMENT_NAME]}};
    lf_metadata_fill(metadata, &found);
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
        if (files[i].role >= LF_ROLE_TABLE)
            read_metadata(e, &files[i], &folder->metadata);
        else if (!folder->files[files[i].role])
            folder->files[files[i].role] = &files[i];
    }
}

/* The list of runs that the last analysis wrote, which leaves out stale folders. */
static void read_lists(lf_experiment *e)
{
    size_t room = e->folder_count ? LF_MIN((size_t)e->folders[e->folder_count - 1].number + 1,
                                           (size_t)LF_MAX_RUNS)
                                  : 1;
    lf_notes notes = {lf_arena_alloc(&e->parser->arena, room, sizeof(lf_metadata)), room,
                      &e->parser->arena};
    e->scaling.reference_run = -1;
    lf_rows *rows = lf_open_metadata(e, e->whole.files[LF_ROLE_MANIFEST]);
    e->listed_count = rows ? lf_note_manifest(notes, rows) : 0;
    rows = e->folder_count ? lf_open_metadata(e, e->folders->files[LF_ROLE_SCALING]) : NULL;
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

/* From 0 to 1. It is in the middle where the CSVs cannot tell. */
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
    if (has_pages && !e->page)
        lf_experiment_warn(
            e, "an experiment's pages do not agree with its CSVs, so only the CSVs are read");
    return true;
}

lf_metadata *lf_read_index_page(const lf_experiment *e, size_t count)
{
    lf_arena *arena = &e->parser->arena;
    lf_notes notes = {lf_arena_alloc(arena, count, sizeof(lf_metadata)), count, arena};
    size_t folder = e->page ? (size_t)(lf_base_name(e->page->name) - e->page->name) : 0;
    for (size_t i = 0; e->page && i < e->content->listing.files.count; i++) {
        const lf_experiment_file *file = &e->content->listing.files.items[i];
        if (file->role != LF_ROLE_INDEX || strncmp(file->name, e->page->name, folder) != 0 ||
            strchr(file->name + folder, '/'))
            continue;
        lf_rows *rows = lf_open_metadata(e, file);
        if (rows)
            lf_note_index_page(notes, rows);
    }
    return notes.runs;
}
