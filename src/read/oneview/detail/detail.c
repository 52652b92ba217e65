#include "read/oneview/detail/detail.h"

#include "read/oneview/detail/chains.h"
#include "read/oneview/detail/hot_spots.h"
#include "read/oneview/detail/source.h"

typedef struct {
    const lf_experiment *e;
    lf_export *export;
    lf_arena *arena;
    lf_hot_spots hot;
    lf_detail_list of_build[LF_DETAIL_KINDS]; /* that of LF_CHAINS is unused */
    lf_detail_list *chains;                   /* by run */
    const char *path;                         /* of the file that was loaded last */
    bool is_lua; /* the advice has been found in Lua, so that is tried first */
} reading;

static void warn(const reading *state, const char *content)
{
    lf_experiment_warn(state->e, lf_arena_format(state->arena, "%s; its %s left out",
                                                 state->e->error->message, content));
}

/* Loads a file, plain or gzipped, into the parser's `named_file`. */
static lf_read_status load(reading *state, const lf_experiment_file *folder, const char *name)
{
    const lf_experiment *e = state->e;
    state->path = LF_JOIN(state->arena, folder->path, "/", name);
    lf_read_status status =
        lf_load_named(e->content, state->path, &e->parser->named_file, e->error);
    if (status != LF_READ_NO_REPORT || lf_ends_with(name, ".gz"))
        return status;
    state->path = LF_JOIN(state->arena, state->path, ".gz");
    return lf_load_named(e->content, state->path, &e->parser->named_file, e->error);
}

/* Opens the first of some files that is there. NULL if none is, or after a warning. */
static lf_rows *open_first(reading *state, const lf_experiment_file *folder,
                           const char *const *names, const char *content)
{
    lf_read_status status = LF_READ_NO_REPORT;
    for (; *names && status == LF_READ_NO_REPORT; names++)
        status = load(state, folder, *names);
    if (status == LF_READ_NO_REPORT)
        return NULL;
    const lf_experiment_file file = {.path = state->path, .name = names[-1]};
    lf_rows *rows =
        status == LF_READ_OK
            ? lf_open_rows_of(state->e, &file, lf_buffer_span(&state->e->parser->named_file))
            : NULL;
    if (rows && !rows->failed)
        return rows;
    warn(state, content);
    return NULL;
}

/* Up to 2.13 the executable is called "binary" in the names of files. */
static const char *old_module(const reading *state, const lf_hot_spot *it)
{
    const char *module = it->key.module;
    return lf_same(module, state->e->main_module) || lf_same(module, state->export->runs->app)
               ? "binary"
               : module;
}

/* What the names of a hot spot's files have in common, in the present form and in that of 2.12. */
static const char *stem_of(const reading *state, const lf_hot_spot *it, bool is_old)
{
    const char *mark = it->key.asm_id == LF_NO_LOOP ? "fct_" : "";
    if (lf_ends_with(it->id, ".html")) {
        const lf_span page = {it->id, strlen(it->id) - strlen(".html")};
        return LF_JOIN(state->arena, mark, lf_arena_span(state->arena, page));
    }
    return is_old ? LF_JOIN(state->arena, old_module(state, it), "_", mark, it->id)
                  : LF_JOIN(state->arena, mark, it->key.module, "_", it->id);
}

static void add_source(reading *state, const lf_hot_spot *it, const char *text)
{
    lf_detail_row row = it->key;
    row.source = text;
    if (*text)
        LF_PUSH(state->of_build[LF_SOURCE], row);
}

/* A library that ONE View has not analysed has neither source nor advice. */
static bool is_own(const reading *state, const lf_hot_spot *it)
{
    return lf_intern_find(&state->hot.own_modules, lf_span_of(it->key.module)) >= 0;
}

static void read_source(reading *state, const lf_experiment_file *folder, const lf_hot_spot *it)
{
    const char *start = it->key.asm_id == LF_NO_LOOP ? "" : "src_";
    const char *const names[] = {LF_JOIN(state->arena, start, stem_of(state, it, false), ".txt"),
                                 LF_JOIN(state->arena, "src_", stem_of(state, it, true), ".txt"),
                                 NULL};
    const lf_rows *rows = open_first(state, folder, names, "source is");
    if (rows)
        add_source(state, it, lf_source_in_file(rows->text, state->arena));
}

static void read_advice(reading *state, const lf_experiment_file *folder, const lf_hot_spot *it)
{
    static const char *const endings[] = {"_text.json", "_text.lua"};
    const char *stem = stem_of(state, it, false);
    const char *const names[] = {LF_JOIN(state->arena, stem, endings[state->is_lua]),
                                 LF_JOIN(state->arena, stem, endings[!state->is_lua]),
                                 LF_JOIN(state->arena, stem_of(state, it, true), endings[true]),
                                 NULL};
    lf_rows *rows = open_first(state, folder, names, "advice is");
    if (!rows)
        return;
    state->is_lua = strstr(lf_base_name(state->path), endings[true]) != NULL;
    if (!lf_advice_in_file(rows, it->key, state->arena, &state->of_build[LF_ADVICE]))
        warn(state, "advice is");
}

/* The table repeats a file for each of its issues, and from 2.19 only its first row has the flags.
 */
static void read_flags(reading *state, const lf_experiment_file *folder)
{
    lf_rows *rows = open_first(state, folder,
                               (const char *const[]){"compilation_options.csv", NULL}, "flags are");
    bool has_header = false;
    while (rows && !has_header && lf_rows_next(rows))
        has_header = lf_find_cell(rows, "opts") != SIZE_MAX;
    if (!has_header)
        return;
    const size_t cells[] = {lf_find_cell(rows, "module"), lf_find_cell(rows, "src_file"),
                            lf_find_cell(rows, "opts")};
    lf_detail_list *list = &state->of_build[LF_FLAGS];
    while (lf_rows_next(rows)) {
        /* A blank row has no flags, and those of a last row that is cut off may be cut too. */
        if (rows->count <= cells[2] + (rows->ended ? 0 : 1))
            continue;
        lf_detail_row row = {.asm_id = LF_NO_LOOP};
        for (size_t i = 0; i < LF_COUNT(cells); i++)
            row.texts[i] = lf_arena_span(state->arena, lf_rows_cell(rows, cells[i]));
        const lf_detail_row *last = list->count ? &list->items[list->count - 1] : NULL;
        if (*row.file && *row.options &&
            !(last && lf_same(last->module, row.module) && lf_same(last->file, row.file)))
            LF_PUSH(*list, row);
    }
    if (rows->failed)
        warn(state, "further flags are");
}

/* The file that was loaded last, with any gzip undone. */
static bool loaded_bytes(const reading *state, lf_span *bytes, lf_error *cause)
{
    lf_parser *parser = state->e->parser;
    *bytes = lf_buffer_span(&parser->named_file);
    if (lf_is_gzip(*bytes)) {
        if (!lf_gunzip(*bytes, &parser->decoder.inflated, cause))
            return false;
        *bytes = lf_buffer_span(&parser->decoder.inflated);
    }
    return true;
}

/* Opens a file of chains, which must have a record for each of `rows` rows. */
static bool open_chains(reading *state, const lf_experiment_file *folder, const char *name,
                        size_t rows, lf_chain_file *file)
{
    const lf_read_status status = load(state, folder, name);
    if (status == LF_READ_NO_REPORT)
        return false;
    const char *path = state->path;
    lf_span bytes, dictionary = {0};
    lf_error cause;
    bool is_open = status == LF_READ_OK && loaded_bytes(state, &bytes, &cause);
    if (is_open && !lf_chains_have_names(bytes)) {
        bytes.data = lf_arena_span(state->arena, bytes);
        const lf_rows *names = open_first(
            state, folder, (const char *const[]){"dictionary.txt", NULL}, "call chains are");
        if (names)
            dictionary = names->text;
        else
            is_open = LF_FAIL(&cause, "it has no names of its own, and no readable dictionary.txt");
    }
    if (is_open && lf_open_chains(file, bytes, dictionary, &cause) &&
        (file->records.count == rows ||
         LF_FAIL(&cause, "it has %zu records for the %zu rows of its table", file->records.count,
                 rows)))
        return true;
    if (status == LF_READ_OK)
        lf_error_set(state->e->error, LF_EXIT_FAILED, "%s/%s: %s", state->e->content->shown, path,
                     cause.message);
    warn(state, "call chains are");
    return false;
}

static lf_chain_target target_of(const reading *state, size_t run)
{
    return (lf_chain_target){&state->hot.own_modules, &state->chains[run], state->arena};
}

/* A record has no key, but belongs to the same row of the run's CSV. `rows` are those of one run.
 */
static void read_chains(reading *state, const lf_hot_row *rows, size_t count, bool of_loops)
{
    const lf_run_folder *folder = state->e->folder_of_run[rows->run];
    if (!folder || !folder->files[LF_ROLE_CHAINS] ||
        !folder->files[of_loops ? LF_ROLE_LPROF : LF_ROLE_FUNCTIONS])
        return;
    const lf_hot_functions *functions = &state->export->runs[rows->run].hottest;
    const size_t table_rows =
        of_loops ? folder->tables[LF_FROM_LPROF]->rows : functions->table_rows;
    const lf_chain_target target = target_of(state, rows->run);
    lf_chain_file file = {0};
    bool is_open = false;
    for (const lf_hot_row *it = rows; it < rows + count; it++) {
        const lf_hot_spot *spot = &state->hot.spots.items[it->spot];
        if ((spot->key.asm_id != LF_NO_LOOP) != of_loops || it->row >= table_rows ||
            lf_ends_with(spot->id, ".html"))
            continue;
        is_open =
            is_open || open_chains(state, folder->files[LF_ROLE_CHAINS],
                                   of_loops ? "cc_loops.cc" : "cc_fcts.cc", table_rows, &file);
        if (!is_open)
            break;
        lf_chains_in_record(&file, it->row, spot->key, &target);
    }
    lf_chain_file_free(&file);
}

/* Moves `rows` to the first table in the element with this id. False if there is none. */
static bool seek_table(lf_rows *rows, const char *id)
{
    const char *element = strstr(rows->text.data, id);
    const char *table = element ? strstr(element, "<table") : NULL;
    const char *end = table ? strstr(element, "</div>") : NULL;
    if (!table || (end && end < table))
        return false;
    lf_rows_rewind(rows);
    rows->offset = (size_t)(table - rows->text.data);
    return true;
}

/* From 2026.0 a page has a table for each run. Before, it has only that of the first. */
static void read_chains_on_page(reading *state, lf_rows *rows, size_t spot)
{
    const bool is_by_run = strstr(rows->text.data, "id=\"div_callchains_") != NULL;
    for (size_t i = 0; i < state->hot.rows.count; i++) {
        const lf_hot_row *it = &state->hot.rows.items[i];
        const lf_run_folder *folder = state->e->folder_of_run[it->run];
        if (it->spot != spot || (folder && folder->files[LF_ROLE_CHAINS]) ||
            (it->run && !is_by_run))
            continue;
        const lf_chain_target target = target_of(state, it->run);
        if (seek_table(rows, is_by_run ? lf_arena_format(state->arena, "id=\"div_callchains_%zu\"",
                                                         it->run + 1)
                                       : "id=\"OV_panel_callchains\""))
            lf_chains_on_page(rows, state->hot.spots.items[spot].key, &target);
    }
}

/* Reads from a hot spot's page what the experiment has no folder for. */
static void read_page(reading *state, size_t spot)
{
    const lf_experiment *e = state->e;
    const lf_hot_spot *it = &state->hot.spots.items[spot];
    const lf_experiment_file *folder = lf_beside_page(
        e, it->key.asm_id == LF_NO_LOOP ? LF_ROLE_FUNCTION_PAGES : LF_ROLE_LOOP_PAGES);
    const char *const names[] = {
        lf_ends_with(it->id, ".html") ? it->id
                                      : LF_JOIN(state->arena, it->key.module, "_", it->id, ".html"),
        LF_JOIN(state->arena, old_module(state, it), "_", it->id, ".html"), NULL};
    lf_rows *rows = folder ? open_first(state, folder, names, "detail is") : NULL;
    if (!rows)
        return;
    if (!strstr(rows->text.data, "</html>")) {
        rows->row_offset = rows->text.size;
        (void)lf_rows_fail(rows, "the page is cut off: it has no </html>");
        warn(state, "detail is");
        return;
    }
    if (!e->whole.files[LF_ROLE_ADVICE] && it->wants_advice)
        lf_advice_on_page(rows->text, it->key, state->arena, &state->of_build[LF_ADVICE]);
    if (!e->whole.files[LF_ROLE_SOURCES] && seek_table(rows, "id=\"OV_panel_src\""))
        add_source(state, it, lf_source_on_page(rows, state->arena));
    read_chains_on_page(state, rows, spot);
}

static void read_files(reading *state)
{
    const lf_experiment_file *const *folders = state->e->whole.files;
    for (size_t spot = 0; spot < state->hot.spots.count; spot++) {
        const lf_hot_spot *it = &state->hot.spots.items[spot];
        if (folders[LF_ROLE_SOURCES] && is_own(state, it))
            read_source(state, folders[LF_ROLE_SOURCES], it);
        if (folders[LF_ROLE_ADVICE] && is_own(state, it) && it->wants_advice)
            read_advice(state, folders[LF_ROLE_ADVICE], it);
        read_page(state, spot);
    }
    if (folders[LF_ROLE_SOURCES])
        read_flags(state, folders[LF_ROLE_SOURCES]);
    const lf_hot_row *rows = state->hot.rows.items;
    for (size_t first = 0, end = 0; first < state->hot.rows.count; first = end) {
        while (end < state->hot.rows.count && rows[end].run == rows[first].run)
            end++;
        read_chains(state, rows + first, end - first, true);
        read_chains(state, rows + first, end - first, false);
    }
}

static lf_detail_rows move_to_arena(lf_detail_list list, lf_arena *arena)
{
    const lf_detail_rows rows = {lf_arena_alloc(arena, list.count, sizeof(lf_detail_row)),
                                 list.count};
    if (list.count)
        memcpy(rows.items, list.items, list.count * sizeof *list.items);
    free(list.items);
    return rows;
}

static bool has_folder_of_detail(const lf_experiment_files *extras)
{
    for (size_t i = 0; i < extras->count; i++)
        if (lf_is_folder_of_detail(&extras->items[i]))
            return true;
    return false;
}

void lf_read_detail(const lf_experiment *e, lf_export *export)
{
    /* A compare report sets several builds side by side, and the loop ids of one mean nothing in
     * another. */
    if (export->only_innermost_loops || !has_folder_of_detail(&e->content->listing.extras))
        return;
    lf_arena *arena = &e->parser->arena;
    reading state = {.e = e,
                     .export = export,
                     .arena = arena,
                     .hot = lf_find_hot_spots(export, e->parser->locator.places, arena),
                     .chains = lf_arena_alloc(arena, export->run_count, sizeof(lf_detail_list))};
    read_files(&state);
    for (lf_detail_kind kind = 0; kind < LF_DETAIL_KINDS; kind++)
        export->runs->detail[kind] = move_to_arena(state.of_build[kind], arena);
    for (size_t run = 0; run < export->run_count; run++)
        export->runs[run].detail[LF_CHAINS] = move_to_arena(state.chains[run], arena);
    lf_hot_spots_free(&state.hot);
}
