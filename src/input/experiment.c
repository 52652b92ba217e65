#include "input/experiment.h"

#include "base/words.h"

#include <errno.h>

static const struct {
    const char *name;
    lf_file_role role;
} known_files[] = {{"loops_index.html", LF_ROLE_PAGE},
                   {"loops.html", LF_ROLE_PAGE},
                   {"index.html", LF_ROLE_INDEX},
                   {"lprof_loops.csv", LF_ROLE_LPROF},
                   {"expert_loops.csv", LF_ROLE_EXPERT},
                   {"lprof_modules.csv", LF_ROLE_MODULES},
                   {"lprof_categorization.csv", LF_ROLE_CATEGORIES},
                   {"scala_app.csv", LF_ROLE_SCALING},
                   {"input_manifest.csv", LF_ROLE_MANIFEST},
                   {"expert_run.csv", LF_ROLE_TABLE},
                   {"global_metrics.csv", LF_ROLE_TABLE},
                   {"local_vars.csv", LF_ROLE_TABLE},
                   {"status.csv", LF_ROLE_TABLE},
                   {"global_metrics.lua", LF_ROLE_ASSIGNMENTS},
                   {"local_vars.txt", LF_ROLE_ASSIGNMENTS},
                   {"max_nb_threads.lua", LF_ROLE_ASSIGNMENTS},
                   {"config.json", LF_ROLE_ASSIGNMENTS},
                   {"config.lua", LF_ROLE_ASSIGNMENTS}};

static lf_span without_gz(const char *name)
{
    lf_span plain = lf_span_of(name);
    (void)lf_take_suffix(&plain, ".gz");
    return plain;
}

static bool find_role(const char *name, lf_file_role *role)
{
    lf_span plain = without_gz(name);
    for (size_t i = 0; i < LF_COUNT(known_files); i++) {
        *role = known_files[i].role;
        if (known_files[i].name[0] == name[0] && lf_span_is(plain, known_files[i].name))
            return true;
    }
    return false;
}

/* N for run_N, lprof_run_N and lprof_npsu_run_N; 0 for lprof and lprof_npsu; else -1. */
static int32_t run_of_folder(const char *name)
{
    lf_span rest = lf_span_of(name);
    if (lf_take_prefix(&rest, "lprof")) {
        (void)lf_take_prefix(&rest, "_npsu");
        if (!rest.size)
            return 0;
        if (!lf_take_through(&rest, "_run_"))
            return -1;
    } else if (!lf_take_prefix(&rest, "run_")) {
        return -1;
    }
    int32_t run = lf_take_count(&rest);
    return rest.size ? -1 : run;
}

typedef enum { ROOT, SHARED, RESULTS, PAGES, RUN, COMMON } folder_kind;

typedef struct {
    const char *path; /* "" or ending in '/' */
    folder_kind kind;
    int32_t owner;
} folder;

typedef struct {
    lf_experiment_listing *listing;
    LF_VECTOR(folder) queue;
    folder current;
} folder_walk;

static void note_entry(void *context, const char *name)
{
    folder_walk *walk = context;
    lf_experiment_listing *listing = walk->listing;
    folder parent = walk->current;
    lf_file_role role;
    if (find_role(name, &role)) {
        bool is_page = role == LF_ROLE_PAGE || role == LF_ROLE_INDEX;
        if (is_page ? parent.kind != ROOT && parent.kind != PAGES : parent.kind == PAGES)
            return;
        /* Only those of the first run are used. */
        if (parent.owner > 0 &&
            (lf_starts_with(name, "config.") || lf_starts_with(name, "status.")))
            return;
        bool is_figures = role >= LF_ROLE_LPROF && role <= LF_ROLE_CATEGORIES;
        const char *path = lf_arena_format(&listing->arena, "%s%s", parent.path, name);
        LF_PUSH(listing->files,
                (lf_experiment_file){.path = path,
                                     .name = lf_arena_span(&listing->arena, without_gz(path)),
                                     .role = role,
                                     .owner = is_figures ? LF_MAX(parent.owner, 0) : parent.owner});
        return;
    }
    folder child = {.owner = LF_WHOLE_EXPERIMENT};
    if (parent.kind == RESULTS && name[0] != '.' && !lf_search_skips(name))
        child.kind = PAGES;
    else if (parent.kind <= SHARED && run_of_folder(name) >= 0)
        child = (folder){.kind = RUN, .owner = run_of_folder(name)};
    else if (parent.kind == ROOT && lf_same(name, "shared"))
        child.kind = SHARED;
    else if (parent.kind == ROOT && lf_same(name, "RESULTS"))
        child.kind = RESULTS;
    else if (parent.kind == ROOT && (lf_same(name, "OTTER") || lf_same(name, "static_data")))
        child.kind = COMMON;
    else
        return;
    child.path = lf_arena_format(&listing->arena, "%s%s/", parent.path, name);
    LF_PUSH(walk->queue, child);
}

static int file_order(const void *left, const void *right)
{
    const lf_experiment_file *a = left, *b = right;
    int order = a->owner != b->owner ? LF_ORDER(a->owner, b->owner) : strcmp(a->name, b->name);
    return order ? order : strcmp(a->path, b->path);
}

/* Of a file and its gzipped copy, the first is kept. */
static void sort_files(lf_experiment_listing *listing)
{
    LF_SORT(listing->files, file_order);
    lf_experiment_file *files = listing->files.items;
    size_t kept = 0;
    for (size_t i = 0; i < listing->files.count; i++)
        if (!kept || !lf_same(files[i].name, files[kept - 1].name))
            files[kept++] = files[i];
    listing->files.count = kept;
}

/* With `only_pages`, the folders of the runs are counted but not listed. */
static bool list_files(lf_experiment_listing *listing, const lf_file *root, bool only_pages,
                       const char *shown, lf_error *error)
{
    listing->files.count = listing->run_folders = 0;
    lf_arena_reset(&listing->arena);
    folder_walk walk = {.listing = listing};
    LF_PUSH(walk.queue, (folder){"", ROOT, LF_WHOLE_EXPERIMENT});
    bool listed = true;
    for (size_t i = 0; listed && i < walk.queue.count; i++) {
        folder next = walk.current = walk.queue.items[i];
        listing->run_folders += next.kind == RUN;
        if (only_pages && (next.kind == RUN || next.kind == COMMON))
            continue;
        /* An entry may have a folder's name and be none. */
        listed = lf_file_list(root, *next.path ? next.path : ".", note_entry, &walk) ||
                 errno == ENOTDIR || errno == ENOENT || errno == ELOOP ||
                 LF_FAIL(error, "%s/%s: cannot list it: %s", shown, next.path, strerror(errno));
    }
    free(walk.queue.items);
    sort_files(listing);
    return listed;
}

bool lf_list_experiment(lf_experiment_listing *listing, const lf_file *root, const char *shown,
                        lf_error *error)
{
    return list_files(listing, root, false, shown, error);
}

void lf_experiment_listing_free(lf_experiment_listing *listing)
{
    free(listing->files.items);
    lf_arena_free(&listing->arena);
}

/* Any web site may have a loops.html. */
static bool is_report_page(const lf_file *root, const char *name)
{
    enum { HEAD_BYTES = 4096 };
    if (!lf_same(lf_base_name(name), "loops.html"))
        return true;
    lf_buffer head = {0};
    bool is_report = lf_file_read_start(root, name, HEAD_BYTES, &head) &&
                     lf_contains(lf_buffer_span(&head), "<title>OV - ");
    lf_buffer_free(&head);
    return is_report;
}

/* A lone page or CSV is an export by itself, and must not hide the files beside it. */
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
            *(is_own ? &own_pages : &pages) += is_report_page(root, file->path);
        else if (is_own && file->role == LF_ROLE_INDEX)
            own_index = true;
        else if (is_own && (file->role == LF_ROLE_LPROF || file->role == LF_ROLE_EXPERT))
            own_tables++;
        else
            own_others += is_own && !is_config;
    }
    /* Several folders of pages with nothing to choose by are an export each. */
    return pages == 1 || (own_pages && own_index) ||
           (own_tables && own_tables + own_others + own_pages > 1);
}

static bool could_be_experiment(const char *const *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        lf_file_role role;
        if (lf_same(entries[i], "shared") || lf_same(entries[i], "RESULTS") ||
            lf_starts_with(entries[i], "lprof") ||
            (find_role(entries[i], &role) && role <= LF_ROLE_EXPERT))
            return true;
    }
    return false;
}

/* A guess for the runs' files spares a parallel file system a call for each of them. */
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
    return bytes;
}

bool lf_is_experiment(const lf_file *directory, const char *path, const char *const *entries,
                      size_t count, uint64_t *bytes)
{
    lf_file root;
    if (!could_be_experiment(entries, count) || !lf_file_open(directory, path, &root))
        return false;
    /* One of these settles it for most versions, without a listing of the runs' folders. */
    lf_file_status status;
    bool is_certain = lf_file_status_of(&root, "shared/run_0/status.csv", &status) ||
                      lf_file_status_of(&root, "shared/run_0/global_metrics.lua", &status);
    lf_experiment_listing listing = {0};
    lf_error ignored; /* loading will meet the failure again, and report it */
    (void)list_files(&listing, &root, is_certain, path, &ignored);
    bool is_experiment = is_certain || files_make_experiment(&listing, &root);
    *bytes = is_experiment ? estimate_bytes(&listing, &root) : 0;
    lf_experiment_listing_free(&listing);
    lf_file_close(&root);
    return is_experiment;
}

/* LProf's tables of single threads, lprof_loops_HOST_PID_TID.csv, repeat the run's figures. */
static bool is_table_of_thread(const char *name)
{
    lf_span rest = without_gz(name);
    if (!lf_take_prefix(&rest, "lprof_loops_") || !lf_take_suffix(&rest, ".csv"))
        return false;
    for (int numbers = 0; numbers < 2; numbers++) {
        size_t size = rest.size;
        while (rest.size && lf_is_digit(rest.data[rest.size - 1]))
            rest.size--;
        if (rest.size == size || !lf_take_suffix(&rest, "_"))
            return false;
    }
    return true;
}

bool lf_search_skips(const char *name)
{
    return lf_same(name, "__MACOSX") || lf_starts_with(name, "._") || is_table_of_thread(name);
}
