/* Which directories are ONE View experiments, whatever the version that wrote them. */
#include "read/oneview/directory/files.h"

#include "base/words.h"

size_t lf_bytes_to_recognise(const char *path)
{
    enum { HEAD_BYTES = 4096 };
    const char *name = lf_base_name(path);
    return lf_same(name, "loops.html") || lf_same(name, "index.html") ? HEAD_BYTES : 0;
}

/* Whether a file is a page of ONE View's. Any web site may have a loops.html or an index.html, so
 * the title of those is checked. */
static bool is_report_page(const lf_file *root, const lf_experiment_file *file)
{
    size_t size = lf_bytes_to_recognise(file->path);
    if (!size)
        return file->role == LF_ROLE_PAGE;
    lf_buffer head = {0};
    bool is_report = lf_file_read_start(root, file->path, size, &head) &&
                     lf_contains(lf_buffer_span(&head), "<title>OV - ");
    lf_buffer_free(&head);
    return is_report;
}

/* Whether ONE View was stopped before it wrote any loops. It writes the manifest and the index
 * first, so such an experiment has one of those and no table of loops. */
static bool is_unfinished(const lf_experiment_listing *listing, const lf_file *root)
{
    bool has_start = false;
    for (size_t i = 0; i < listing->files.count; i++) {
        const lf_experiment_file *file = &listing->files.items[i];
        lf_file_status status;
        if (file->role == LF_ROLE_PAGE || file->role == LF_ROLE_LPROF ||
            file->role == LF_ROLE_EXPERT)
            return false;
        has_start |= file->role == LF_ROLE_MANIFEST && lf_starts_with(file->name, "OTTER/");
        has_start |= file->role == LF_ROLE_INDEX && is_report_page(root, file) &&
                     !lf_file_status_of(root, LF_EXPERT_PAGE, &status);
    }
    return has_start;
}

/* Whether the listed files make an experiment. A lone page or CSV does not: it is an export by
 * itself, and the search must still find the files beside it. */
static bool files_make_experiment(const lf_experiment_listing *listing, const lf_file *root)
{
    size_t own_tables = 0, own_others = 0, own_pages = 0, pages = 0;
    bool own_index = false;
    for (size_t i = 0; i < listing->files.count; i++) {
        const lf_experiment_file *file = &listing->files.items[i];
        bool is_own = !strchr(file->name, '/');
        bool is_config = lf_starts_with(lf_base_name(file->name), "config.");
        if (lf_starts_with(file->name, "shared/") ? !is_config || file->owner >= 0
                                                  : !is_own && lf_starts_with(file->name, "lprof"))
            return true;
        if (file->role == LF_ROLE_PAGE)
            *(is_own ? &own_pages : &pages) += is_report_page(root, file);
        else if (is_own && file->role == LF_ROLE_INDEX)
            own_index = true;
        else if (is_own && (file->role == LF_ROLE_LPROF || file->role == LF_ROLE_EXPERT))
            own_tables++;
        else
            own_others += is_own && !is_config;
    }
    /* With several folders of pages and nothing to choose between them, each is its own export. */
    return pages == 1 || (own_pages && own_index) ||
           (own_tables && own_tables + own_others + own_pages > 1) || is_unfinished(listing, root);
}

static bool could_be_experiment(const char *const *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (lf_same(entries[i], "shared") || lf_same(entries[i], "RESULTS") ||
            lf_same(entries[i], "OTTER") || lf_starts_with(entries[i], "lprof") ||
            lf_is_main_file(entries[i]))
            return true;
    }
    return false;
}

/* Roughly how many bytes loading would read. The size of a run's folder is guessed, which spares a
 * parallel file system a call for each of its files. */
static uint64_t estimate_bytes(const lf_experiment_listing *listing, const lf_file *root)
{
    const uint64_t bytes_per_run_folder = 16 * 1024;
    uint64_t bytes = listing->run_folders * bytes_per_run_folder;
    for (size_t i = 0; i < listing->files.count; i++) {
        const lf_experiment_file *file = &listing->files.items[i];
        bool is_large = file->role <= LF_ROLE_INDEX ||
                        (file->role <= LF_ROLE_EXPERT && !strchr(file->name, '/'));
        lf_file_status status;
        if (is_large && lf_file_status_of(root, file->path, &status))
            bytes += status.size;
    }
    for (size_t i = 0; !listing->run_folders && i < listing->extras.count; i++) {
        lf_file_status status;
        if (lf_file_status_of(root, listing->extras.items[i].path, &status) &&
            status.kind == LF_REGULAR_FILE)
            bytes += status.size;
    }
    /* Detail is scanned several times as fast as a table is parsed, and counts for that much less.
     */
    static const uint64_t bytes_of_detail[LF_ROLE_TABLE] = {[LF_ROLE_ADVICE] = 96 * 1024,
                                                            [LF_ROLE_CHAINS] = 8 * 1024,
                                                            [LF_ROLE_LOOP_PAGES] = 512 * 1024,
                                                            [LF_ROLE_FUNCTION_PAGES] = 512 * 1024};
    for (size_t i = 0; i < listing->extras.count; i++)
        bytes += bytes_of_detail[listing->extras.items[i].role];
    return bytes;
}

bool lf_is_experiment(const lf_file *directory, const char *path, const char *const *entries,
                      size_t count, lf_experiment_listing *listing, lf_arena *arena,
                      lf_experiment_summary *summary)
{
    lf_file root;
    if (!could_be_experiment(entries, count) || !lf_file_open(directory, path, &root))
        return false;
    lf_error ignored; /* loading will meet the failure again, and report it */
    bool listed = lf_list_folders(listing, &root, entries, count, path, &ignored);
    /* Most versions write one of the two files below, which shows an experiment even if its folders
     * cannot be listed. */
    lf_file_status status;
    bool is_experiment = files_make_experiment(listing, &root) ||
                         lf_file_status_of(&root, "shared/run_0/status.csv", &status) ||
                         lf_file_status_of(&root, "shared/run_0/global_metrics.lua", &status);
    if (is_experiment) {
        *summary = (lf_experiment_summary){
            estimate_bytes(listing, &root),
            lf_arena_alloc(arena, listing->foreign_entries.count, sizeof(const char *)),
            listing->foreign_entries.count, listed};
        for (size_t i = 0; i < listing->foreign_entries.count; i++)
            summary->foreign_entries[i] = lf_arena_text(arena, listing->foreign_entries.items[i]);
        lf_list_flags(listing, &root);
    }
    lf_file_close(&root);
    return is_experiment;
}
