#include "read/oneview/directory/files.h"

#include "base/words.h"
#include "input/names.h"

#include <errno.h>

typedef enum {
    ROOT,
    SHARED,
    RESULTS,
    PAGES,
    RUN,
    COMMON,
    /* These have only extra files. */
    TOOLS,
    TOOL,
    LOGS,
    LOG
} folder_kind;

/* Sets of kinds of folder. */
enum {
    WITH_PAGES = 1 << ROOT | 1 << PAGES,
    WITH_TABLES = 1 << ROOT | 1 << SHARED | 1 << RESULTS | 1 << RUN | 1 << COMMON
};

typedef struct {
    const char *name;
    lf_file_role role;
    unsigned folders;
    bool is_of_run; /* it belongs to a run: the first, if it is in no run's folder */
} known_file;

static const known_file known_files[] = {
    {"loops_index.html", LF_ROLE_PAGE, WITH_PAGES, false},
    {"loops.html", LF_ROLE_PAGE, WITH_PAGES, false},
    {"index.html", LF_ROLE_INDEX, WITH_PAGES, false},
    {"lprof_loops.csv", LF_ROLE_LPROF, WITH_TABLES, true},
    {"expert_loops.csv", LF_ROLE_EXPERT, WITH_TABLES, true},
    {"lprof_modules.csv", LF_ROLE_MODULES, WITH_TABLES, true},
    {"lprof_categorization.csv", LF_ROLE_CATEGORIES, WITH_TABLES, true},
    {"scala_app.csv", LF_ROLE_SCALING, WITH_TABLES, false},
    {"input_manifest.csv", LF_ROLE_MANIFEST, WITH_TABLES, false},
    {"expert_run.csv", LF_ROLE_TABLE, WITH_TABLES, false},
    {"global_metrics.csv", LF_ROLE_TABLE, WITH_TABLES, false},
    {"local_vars.csv", LF_ROLE_TABLE, WITH_TABLES, false},
    {"status.csv", LF_ROLE_TABLE, WITH_TABLES, false},
    {"global_metrics.lua", LF_ROLE_ASSIGNMENTS, WITH_TABLES, false},
    {"local_vars.txt", LF_ROLE_ASSIGNMENTS, WITH_TABLES, false},
    {"max_nb_threads.lua", LF_ROLE_ASSIGNMENTS, WITH_TABLES, false},
    {"config.json", LF_ROLE_ASSIGNMENTS, WITH_TABLES, false},
    {"config.lua", LF_ROLE_ASSIGNMENTS, WITH_TABLES, false},
    {"lprof_functions.csv", LF_ROLE_FUNCTIONS, WITH_TABLES, true},
    {"lprof_functions_cats_headers.csv", LF_ROLE_CATEGORY_NAMES, WITH_TABLES, true},
    {"lprof_ranks_labels.csv", LF_ROLE_RANKS, WITH_TABLES, true},
    {"summary_2.json", LF_ROLE_OPTIMIZER, WITH_TABLES, true},
    {"options.lua", LF_ROLE_SAMPLING, 1 << TOOL, true},
    {"lprof.log", LF_ROLE_OUTPUT, 1 << LOGS | 1 << LOG, true},
    {"env.html", LF_ROLE_ENVIRONMENT_PAGE, WITH_PAGES, false},
    {"outputs.html", LF_ROLE_OUTPUT_PAGE, WITH_PAGES, false},
    {"fcts_and_loops.html", LF_ROLE_FUNCTIONS_PAGE, WITH_PAGES, false},
    {"functions.html", LF_ROLE_FUNCTIONS_PAGE, WITH_PAGES, false},
    {"application.html", LF_ROLE_THREADS_PAGE, WITH_PAGES, false},
    {"summary.html", LF_ROLE_OPTIMIZER_PAGE, WITH_PAGES, false}};

static const known_file detail_folders[] = {
    {"sources", LF_ROLE_SOURCES, 1 << ROOT | 1 << COMMON, false},
    {"cqa", LF_ROLE_ADVICE, 1 << ROOT | 1 << COMMON, false},
    {"callchains", LF_ROLE_CHAINS, 1 << RUN, true},
    {"loops", LF_ROLE_LOOP_PAGES, WITH_PAGES, false},
    {"functions", LF_ROLE_FUNCTION_PAGES, WITH_PAGES, false}};

/* Its name goes on with a host and a process. */
static const known_file environment = {"env_", LF_ROLE_ENVIRONMENT, 1 << RUN, true};

static bool lists_outputs, lists_detail;

void lf_list_optional_files(bool outputs, bool detail)
{
    lists_outputs = outputs;
    lists_detail = detail;
}

static const known_file *find_known(const char *name)
{
    lf_span plain = lf_without_gz(name);
    for (size_t i = 0; i < LF_COUNT(known_files); i++)
        if (known_files[i].name[0] == name[0] && lf_span_is(plain, known_files[i].name))
            return lists_outputs || !lf_is_output(known_files[i].role) ? &known_files[i] : NULL;
    return NULL;
}

bool lf_is_main_file(const char *name)
{
    const known_file *known = find_known(name);
    return known && known->role <= LF_ROLE_EXPERT;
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

static void add_file(lf_experiment_listing *listing, const char *path, lf_file_role role,
                     int32_t owner)
{
    lf_experiment_listing_add(listing, path, role, owner, lf_is_extra(role));
}

static void note_file(lf_experiment_listing *listing, folder parent, const char *name,
                      const known_file *known)
{
    /* Only the first run's status is used. */
    if (!(known->folders >> parent.kind & 1) ||
        (parent.owner > 0 && lf_starts_with(name, "status.")))
        return;
    lf_file_role role =
        parent.owner > 0 && lf_starts_with(name, "config.") ? LF_ROLE_LAUNCH : known->role;
    add_file(listing, LF_JOIN(&listing->arena, parent.path, name), role,
             known->is_of_run ? LF_MAX(parent.owner, 0) : parent.owner);
}

/* Whether an entry of that name is a folder that files are read from. If so it fills `child`. */
static bool is_read_folder(folder_kind parent, const char *name, folder *child)
{
    *child = (folder){.owner = LF_WHOLE_EXPERIMENT};
    if (parent == RESULTS && name[0] != '.' && !lf_search_skips(name))
        child->kind = PAGES;
    else if (parent <= SHARED && run_of_folder(name) >= 0)
        *child = (folder){.kind = RUN, .owner = run_of_folder(name)};
    else if (parent == ROOT && lf_same(name, "shared"))
        child->kind = SHARED;
    else if (parent == ROOT && lf_same(name, "RESULTS"))
        child->kind = RESULTS;
    else if (parent == ROOT && (lf_same(name, "OTTER") || lf_same(name, "static_data")))
        child->kind = COMMON;
    else if (parent == ROOT && lf_same(name, "tools"))
        child->kind = TOOLS;
    else if (parent == TOOLS && lf_starts_with(name, "lprof") && run_of_folder(name) >= 0)
        *child = (folder){.kind = TOOL, .owner = run_of_folder(name)};
    else if (parent == ROOT && lists_outputs && lf_same(name, "logs"))
        child->kind = LOGS;
    else if (parent == LOGS && run_of_folder(name) >= 0)
        *child = (folder){.kind = LOG, .owner = run_of_folder(name)};
    else
        return false;
    return true;
}

/* Whether an entry that is not read was put there by someone other than ONE View. A folder of pages
 * has thousands of entries, so only the name is looked at. */
static bool is_foreign_entry(folder_kind parent, const char *name)
{
    static const char *const suffixes[] = {".html", ".csv", ".lua", ".json", ".js",
                                           ".css",  ".png", ".svg", ".xlsx"};
    static const char *const folders[] = {"detailed", "functions", "loops", "modals",
                                          "binaries", "libs",      "logs",  "dataset"};
    if ((parent != ROOT && parent != PAGES) || name[0] == '.' || lf_search_skips(name) ||
        lf_has_any_suffix(name, suffixes, LF_COUNT(suffixes)))
        return false;
    for (size_t i = 0; i < LF_COUNT(folders); i++)
        if (lf_same(name, folders[i]))
            return false;
    return true;
}

static void note_entry(void *context, const char *name)
{
    folder_walk *walk = context;
    lf_experiment_listing *listing = walk->listing;
    folder parent = walk->current, child;
    const known_file *known = find_known(name);
    for (size_t i = 0; lists_detail && i < LF_COUNT(detail_folders); i++)
        if (lf_same(name, detail_folders[i].name))
            note_file(listing, parent, name, &detail_folders[i]);
    if (parent.kind == RUN && lf_starts_with(name, environment.name))
        known = &environment;
    if (known) {
        note_file(listing, parent, name, known);
    } else if (is_read_folder(parent.kind, name, &child)) {
        child.path = LF_JOIN(&listing->arena, parent.path, name, "/");
        LF_PUSH(walk->queue, child);
    } else if (is_foreign_entry(parent.kind, name)) {
        /* A folder with `shared` or `RESULTS` in it was taken for a folder of pages, but is an
         * experiment of its own. So the whole folder is noted, to be searched. */
        bool is_root = lf_same(name, "shared") || lf_same(name, "RESULTS");
        LF_PUSH(listing->foreign_entries,
                LF_JOIN(&listing->arena, parent.path, is_root ? "" : name));
    }
}

bool lf_is_part_of_experiment(const char *path)
{
    lf_arena arena = {0};
    folder at = {.kind = ROOT};
    bool is = true;
    for (lf_span rest = lf_span_of(path); rest.size;) {
        const char *name = lf_arena_span(&arena, lf_take_until(&rest, '/'));
        folder_kind parent = at.kind;
        if (!is_read_folder(parent, name, &at)) {
            is = find_known(name) || !is_foreign_entry(parent, name);
            break;
        }
    }
    lf_arena_free(&arena);
    return is;
}

static int file_order(const void *left, const void *right)
{
    const lf_experiment_file *a = left, *b = right;
    int order = a->owner != b->owner ? LF_ORDER(a->owner, b->owner) : strcmp(a->name, b->name);
    return order ? order : strcmp(a->path, b->path);
}

/* Sorts the files. If one is there both plain and gzipped, only the first in order is kept. */
static void sort_files(lf_experiment_files *files)
{
    LF_SORT(*files, file_order);
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++)
        if (!kept || !lf_same(files->items[i].name, files->items[kept - 1].name))
            files->items[kept++] = files->items[i];
    files->count = kept;
}

bool lf_is_beside(const lf_experiment_file *a, const lf_experiment_file *b)
{
    size_t size = (size_t)(lf_base_name(a->name) - a->name);
    return strncmp(a->name, b->name, size) == 0 && !strchr(b->name + size, '/');
}

/* How many owners, from `first` on with no gap, have a file of this role. */
static int32_t count_owners(const lf_experiment_files *files, lf_file_role role, int32_t first)
{
    int32_t next = first;
    for (size_t i = 0; i < files->count; i++)
        next += files->items[i].role == role && files->items[i].owner == next;
    return next - first;
}

/* Drops an extra page if every run has the same figures in a data file, or if there is no page of
 * loops, which only a compare report can do without. Pages are many times the size of the CSVs that
 * they are made from. */
static void drop_needless_extras(lf_experiment_listing *listing)
{
    const lf_experiment_files *files = &listing->files;
    lf_experiment_files *extras = &listing->extras;
    int32_t last_run = files->count ? LF_MAX(files->items[files->count - 1].owner, 0) : 0;
    bool has_page = count_owners(files, LF_ROLE_PAGE, LF_WHOLE_EXPERIMENT);
    const bool has_all_detail = count_owners(extras, LF_ROLE_SOURCES, LF_WHOLE_EXPERIMENT) &&
                                count_owners(extras, LF_ROLE_ADVICE, LF_WHOLE_EXPERIMENT) &&
                                count_owners(extras, LF_ROLE_CHAINS, 0);
    const bool is_needless[LF_ROLE_TABLE] = {
        [LF_ROLE_FUNCTIONS_PAGE] = (!has_page && listing->run_folders) ||
                                   count_owners(extras, LF_ROLE_FUNCTIONS, 0) > last_run,
        [LF_ROLE_THREADS_PAGE] = !has_page || count_owners(files, LF_ROLE_CATEGORIES, 0) > last_run,
        [LF_ROLE_OPTIMIZER_PAGE] =
            !has_page || count_owners(extras, LF_ROLE_OPTIMIZER, 0) > last_run,
        [LF_ROLE_OUTPUT_PAGE] = count_owners(extras, LF_ROLE_OUTPUT, 0) > last_run,
        [LF_ROLE_ENVIRONMENT_PAGE] = count_owners(extras, LF_ROLE_ENVIRONMENT, 0) > last_run,
        [LF_ROLE_LOOP_PAGES] = has_all_detail,
        [LF_ROLE_FUNCTION_PAGES] = has_all_detail};
    size_t kept = 0;
    for (size_t i = 0; i < extras->count; i++) {
        const lf_experiment_file it = extras->items[i];
        /* Each process has an environment, and they differ only in what names the rank. */
        const bool repeats = it.role == LF_ROLE_ENVIRONMENT && kept &&
                             extras->items[kept - 1].role == it.role &&
                             extras->items[kept - 1].owner == it.owner;
        if (!is_needless[it.role] && !repeats)
            extras->items[kept++] = it;
    }
    extras->count = kept;
}

bool lf_list_folders(lf_experiment_listing *listing, const lf_file *root,
                     const char *const *entries, size_t count, const char *shown, lf_error *error)
{
    lf_experiment_listing_clear(listing);
    folder_walk walk = {.listing = listing};
    LF_PUSH(walk.queue, (folder){"", ROOT, LF_WHOLE_EXPERIMENT});
    walk.current = walk.queue.items[0];
    for (size_t i = 0; i < count; i++)
        note_entry(&walk, entries[i]);
    bool listed = true, is_whole = true;
    LF_PUSH(listing->folders, ".");
    for (size_t i = count > 0; listed && i < walk.queue.count; i++) {
        folder next = walk.current = walk.queue.items[i];
        listing->run_folders += next.kind == RUN;
        if (*next.path)
            LF_PUSH(listing->folders, next.path);
        if (lf_file_list(root, *next.path ? next.path : ".", note_entry, &walk))
            continue;
        is_whole = false;
        /* An entry may have a folder's name and be none. */
        listed = errno == ENOTDIR || errno == ENOENT || errno == ELOOP || next.kind >= TOOLS ||
                 LF_FAIL(error, "%s/%s: cannot list it: %s", shown, next.path, strerror(errno));
    }
    if (!is_whole || listing->foreign_entries.count)
        listing->folders.count = 0;
    free(walk.queue.items);
    sort_files(&listing->files);
    sort_files(&listing->extras);
    drop_needless_extras(listing);
    return listed;
}

/* Whether an index.html states the compiler flags. All do, except that of a stability report. */
static bool index_has_flags(const lf_experiment_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].role == LF_ROLE_INDEX &&
            !strstr(files->items[i].name, "_stability_one_html/"))
            return true;
    return false;
}

/* Adds compilation_options.csv, unless an index has the flags. It is looked up by name, as its
 * folder has a file for each loop and is slow to list. */
void lf_list_flags(lf_experiment_listing *listing, const lf_file *root)
{
    if (index_has_flags(&listing->files))
        return;
    static const char *const paths[] = {"static_data/sources/compilation_options.csv",
                                        "static_data/sources/compilation_options.csv.gz"};
    if (listing->folders.count)
        LF_PUSH(listing->folders, "static_data/sources/");
    lf_file_status status;
    for (size_t i = 0; i < LF_COUNT(paths); i++) {
        if (!lf_file_status_of(root, paths[i], &status))
            continue;
        add_file(listing, paths[i], LF_ROLE_FLAGS, LF_WHOLE_EXPERIMENT);
        sort_files(&listing->extras);
        return;
    }
}

bool lf_list_experiment(lf_experiment_listing *listing, const lf_file *root, const char *shown,
                        lf_error *error)
{
    if (!lf_list_folders(listing, root, NULL, 0, shown, error))
        return false;
    lf_list_flags(listing, root);
    return true;
}

bool lf_is_folder_of_detail(const lf_experiment_file *listed)
{
    return listed->role >= LF_ROLE_SOURCES && listed->role < LF_ROLE_TABLE;
}

bool lf_may_be_detail(const lf_experiment_file *folder_of_detail, const char *name)
{
    return folder_of_detail->role != LF_ROLE_ADVICE || strstr(name, "_text.");
}

bool lf_repeats_another_entry(const char *name, const char *const *entries, size_t count)
{
    for (size_t i = 0; lf_same(name, LF_EXPERT_PAGE) && i < count; i++)
        if (lf_same(entries[i], "loops_index.html"))
            return true;
    return false;
}

bool lf_is_part_of_any(const lf_interner *experiments, const char *path)
{
    for (const char *slash = path; experiments->keys.count && (slash = strchr(slash, '/')); slash++)
        if (lf_intern_find(experiments, (lf_span){path, (size_t)(slash - path)}) >= 0 &&
            lf_is_part_of_experiment(slash + 1))
            return true;
    return false;
}
