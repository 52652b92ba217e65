#include "read/oneview/experiment/folders.h"

void lf_experiment_warn(const lf_experiment *e, const char *warning)
{
    (void)lf_intern_text(&e->parser->warnings, warning);
}

lf_rows *lf_open_metadata(const lf_experiment *e, const lf_member *member)
{
    lf_span text;
    if (!member ||
        !lf_decode(&e->parser->decoder, lf_member_bytes(e->layout, member), false, &text, e->error))
        return NULL;
    if (memchr(text.data, '\0', text.size))
        return NULL;
    lf_span rest = text, header = lf_take_until(&rest, '\n');
    const char *format = member->role == LF_ROLE_INDEX ? "<" : ";\t,";
    while (format[1] && !memchr(header.data, *format, header.size))
        format++;
    lf_rows_open(&e->parser->rows, text, *format, member->name, e->error);
    return &e->parser->rows;
}

static void read_metadata(const lf_experiment *e, const lf_member *member, lf_metadata *metadata)
{
    lf_rows *rows = lf_open_metadata(e, member);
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

static void find_folders(lf_experiment *e)
{
    lf_arena *arena = &e->parser->arena;
    const lf_member *members = e->layout->members.items;
    e->folders = lf_arena_alloc(arena, e->layout->members.count, sizeof *e->folders);
    lf_run_folder *folder = &e->whole;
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
static void read_lists(lf_experiment *e)
{
    size_t room = e->folder_count ? LF_MIN((size_t)e->folders[e->folder_count - 1].number + 1,
                                           (size_t)LF_MAX_RUNS)
                                  : 1;
    lf_notes notes = {lf_arena_alloc(&e->parser->arena, room, sizeof(lf_metadata)), room,
                      &e->parser->arena};
    e->scaling.reference_run = -1;
    lf_rows *rows = lf_open_metadata(e, e->whole.members[LF_ROLE_MANIFEST]);
    e->listed_count = rows ? lf_note_manifest(notes, rows) : 0;
    rows = e->folder_count ? lf_open_metadata(e, e->folders->members[LF_ROLE_SCALING]) : NULL;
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

static lf_read_status read_member(const lf_experiment *e, const lf_member *member,
                                  lf_export *export)
{
    const char *shown = lf_arena_format(&e->parser->arena, "%s/%s", e->shown, member->name);
    e->parser->accepts_no_time = member->role == LF_ROLE_EXPERT;
    lf_read_status status = lf_read_document(
        e->parser, e->scratch, lf_member_bytes(e->layout, member), shown, export, e->error);
    e->parser->accepts_no_time = false;
    return status;
}

bool lf_has_tables(const lf_run_folder *folder)
{
    return folder && (folder->members[LF_ROLE_LPROF] || folder->members[LF_ROLE_EXPERT]);
}

bool lf_read_tables(const lf_experiment *e, lf_run_folder *folder, lf_sources *sources)
{
    static const lf_role roles[] = {
        [LF_FROM_LPROF] = LF_ROLE_LPROF, [LF_FROM_EXPERT] = LF_ROLE_EXPERT};
    *sources = (lf_sources){.places = e->scratch->places, .executable = ""};
    for (size_t s = 0; folder && s < LF_COUNT(roles); s++) {
        lf_export export;
        if (folder->members[roles[s]] && !folder->tables[s]) {
            if (read_member(e, folder->members[roles[s]], &export) != LF_READ_OK)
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

static bool is_last_written(const lf_experiment *e, const lf_member *page)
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
    for (size_t i = 0; i < e->layout->members.count; i++) {
        const lf_member *member = &e->layout->members.items[i];
        lf_export paged;
        double rating;
        lf_read_status status =
            member->role == LF_ROLE_PAGE ? read_member(e, member, &paged) : LF_READ_NO_REPORT;
        if (status == LF_READ_NO_REPORT)
            continue;
        if (status != LF_READ_OK || !rate_page(e, &paged, &rating))
            return false;
        has_pages = true;
        double score = rating + is_last_written(e, member) + (paged.kind == LF_COMPARE ? 0 : 0.25);
        if (rating >= 0.5 && score > best) {
            best = score;
            e->page = member;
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
    for (size_t i = 0; e->page && i < e->layout->members.count; i++) {
        const lf_member *member = &e->layout->members.items[i];
        if (member->role != LF_ROLE_INDEX || strncmp(member->name, e->page->name, folder) != 0 ||
            strchr(member->name + folder, '/'))
            continue;
        lf_rows *rows = lf_open_metadata(e, member);
        if (rows)
            lf_note_index_page(notes, rows);
    }
    return notes.runs;
}
