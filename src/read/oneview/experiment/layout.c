#include "read/oneview/experiment/layout.h"

#include "base/words.h"
#include "read/file.h"
#include "read/text/split.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *name;
    lf_role role;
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

static bool find_role(const char *name, lf_role *role)
{
    lf_span plain = lf_span_of(name);
    (void)lf_take_suffix(&plain, ".gz");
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

typedef LF_VECTOR(folder) folder_queue;

static void note_entry(lf_layout *layout, folder_queue *queue, folder parent, const char *name)
{
    lf_role role;
    if (find_role(name, &role)) {
        bool is_page = role == LF_ROLE_PAGE || role == LF_ROLE_INDEX;
        if (is_page ? parent.kind != ROOT && parent.kind != PAGES : parent.kind == PAGES)
            return;
        /* Only those of the first run are used. */
        if (parent.owner > 0 &&
            (lf_starts_with(name, "config.") || lf_starts_with(name, "status.")))
            return;
        bool is_figures = role >= LF_ROLE_LPROF && role <= LF_ROLE_CATEGORIES;
        LF_PUSH(layout->members,
                (lf_member){.name = lf_arena_format(&layout->arena, "%s%s", parent.path, name),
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
    child.path = lf_arena_format(&layout->arena, "%s%s/", parent.path, name);
    LF_PUSH(*queue, child);
}

/* False, with errno set, if the folder is there and cannot be listed. */
static bool list_folder(lf_layout *layout, int root, folder_queue *queue, folder parent)
{
    int descriptor =
        openat(root, *parent.path ? parent.path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return errno == ENOTDIR || errno == ENOENT || errno == ELOOP;
    DIR *directory = fdopendir(descriptor);
    if (!directory) {
        (void)close(descriptor);
        return false;
    }
    const struct dirent *entry;
    while (errno = 0, (entry = readdir(directory)))
        note_entry(layout, queue, parent, entry->d_name);
    int failure = errno;
    (void)closedir(directory);
    errno = failure;
    return !failure;
}

static int member_order(const void *left, const void *right)
{
    const lf_member *a = left, *b = right;
    return a->owner != b->owner ? LF_ORDER(a->owner, b->owner) : strcmp(a->name, b->name);
}

/* With `only_pages`, the folders of the runs are counted but not listed. */
static bool find_members(lf_layout *layout, int root, bool only_pages, const char *shown,
                         lf_error *error)
{
    layout->members.count = 0;
    lf_arena_reset(&layout->arena);
    folder_queue queue = {0};
    LF_PUSH(queue, (folder){"", ROOT, LF_WHOLE_EXPERIMENT});
    bool listed = true;
    layout->run_folders = 0;
    for (size_t i = 0; listed && i < queue.count; i++) {
        folder next = queue.items[i];
        layout->run_folders += next.kind == RUN;
        if (!only_pages || (next.kind != RUN && next.kind != COMMON))
            listed = list_folder(layout, root, &queue, next) ||
                     LF_FAIL(error, "%s/%s: cannot list it: %s", shown, next.path, strerror(errno));
    }
    free(queue.items);
    LF_SORT(layout->members, member_order);
    return listed;
}

static bool load_member(lf_layout *layout, int root, lf_member *member, const char *shown,
                        lf_error *error)
{
    lf_file file;
    shown = lf_arena_format(&layout->arena, "%s/%s", shown, member->name);
    if (lf_file_open(&file, root, member->name, shown, error) != LF_READ_OK)
        return false;
    lf_buffer_format(&layout->bytes, "%s %" PRIu64 "\n", member->name, file.size);
    member->offset = layout->bytes.size;
    bool done = lf_file_read_rest(&file, 0, &layout->bytes, error);
    lf_file_close(&file);
    member->size = layout->bytes.size - member->offset;
    if (done)
        (void)lf_buffer_extend(&layout->bytes, 1 + LF_PADDING);
    return done;
}

lf_read_status lf_layout_load(lf_layout *layout, int root, const char *shown, lf_hash128 *hash,
                              lf_error *error)
{
    if (!find_members(layout, root, false, shown, error))
        return LF_READ_REJECTED;
    layout->bytes.size = 0;
    int32_t runs = 0, last_run = LF_WHOLE_EXPERIMENT;
    for (size_t i = 0; i < layout->members.count; i++) {
        runs += layout->members.items[i].owner != last_run;
        last_run = layout->members.items[i].owner;
    }
    if (runs > LF_MAX_RUNS) {
        lf_error_set(error, LF_EXIT_FAILED, "%s: more runs than the limit of %d", shown,
                     LF_MAX_RUNS);
        return LF_READ_REJECTED;
    }
    for (size_t i = 0; i < layout->members.count; i++)
        if (!load_member(layout, root, &layout->members.items[i], shown, error))
            return LF_READ_REJECTED;
    *hash = lf_hash128_of(lf_buffer_span(&layout->bytes));
    return LF_READ_OK;
}

void lf_layout_free(lf_layout *layout)
{
    free(layout->members.items);
    lf_buffer_free(&layout->bytes);
    lf_arena_free(&layout->arena);
}

/* Any web site may have a loops.html. */
static bool is_report_page(int root, const char *name)
{
    enum { HEAD_BYTES = 4096 };
    if (!lf_same(lf_base_name(name), "loops.html"))
        return true;
    lf_file file;
    lf_error ignored;
    if (lf_file_open(&file, root, name, name, &ignored) != LF_READ_OK)
        return false;
    lf_buffer head = {0};
    bool is_report = lf_file_read(&file, HEAD_BYTES, &head, &ignored) &&
                     lf_contains(lf_buffer_span(&head), "<title>OV - ");
    lf_file_close(&file);
    lf_buffer_free(&head);
    return is_report;
}

/* A lone page or CSV is an export by itself, and must not hide the files beside it. */
static bool members_make_experiment(const lf_layout *layout, int root)
{
    size_t own_tables = 0, own_others = 0, own_pages = 0, pages = 0;
    bool own_index = false;
    for (size_t i = 0; i < layout->members.count; i++) {
        const lf_member *member = &layout->members.items[i];
        bool is_own = !strchr(member->name, '/');
        bool is_config = lf_starts_with(lf_base_name(member->name), "config.");
        if (lf_starts_with(member->name, "shared/")
                ? !is_config || member->owner >= 0
                : !is_own && lf_starts_with(member->name, "lprof"))
            return true;
        if (member->role == LF_ROLE_PAGE)
            *(is_own ? &own_pages : &pages) += is_report_page(root, member->name);
        else if (is_own && member->role == LF_ROLE_INDEX)
            own_index = true;
        else if (is_own && (member->role == LF_ROLE_LPROF || member->role == LF_ROLE_EXPERT))
            own_tables++;
        else
            own_others += is_own && !is_config;
    }
    /* Several folders of pages with nothing to choose by are an export each. */
    return pages == 1 || (own_pages && own_index) ||
           (own_tables && own_tables + own_others + own_pages > 1);
}

bool lf_is_experiment(const char *directory, const char *const *entries, size_t count)
{
    bool could_be = false;
    for (size_t i = 0; i < count && !could_be; i++) {
        lf_role role;
        could_be = lf_same(entries[i], "shared") || lf_same(entries[i], "RESULTS") ||
                   lf_starts_with(entries[i], "lprof") ||
                   (find_role(entries[i], &role) && role <= LF_ROLE_EXPERT);
    }
    int root = could_be ? open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (root < 0)
        return false;
    lf_layout layout = {0};
    lf_error ignored; /* loading will meet the failure again, and report it */
    /* One of these settles it for most versions, without a listing. */
    bool is_experiment = faccessat(root, "shared/run_0/status.csv", F_OK, 0) == 0 ||
                         faccessat(root, "shared/run_0/global_metrics.lua", F_OK, 0) == 0;
    if (!is_experiment) {
        (void)find_members(&layout, root, false, directory, &ignored);
        is_experiment = members_make_experiment(&layout, root);
    }
    lf_layout_free(&layout);
    (void)close(root);
    return is_experiment;
}

uint64_t lf_experiment_bytes(const char *directory)
{
    int root = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (root < 0)
        return 0;
    lf_layout layout = {0};
    lf_error ignored;
    (void)find_members(&layout, root, true, directory, &ignored);
    /* A guess for the CSVs spares a parallel file system a call for each of them. */
    const uint64_t bytes_per_run_folder = 16 * 1024;
    uint64_t bytes = layout.run_folders * bytes_per_run_folder;
    for (size_t i = 0; i < layout.members.count; i++) {
        struct stat status;
        if (layout.members.items[i].role <= LF_ROLE_EXPERT &&
            fstatat(root, layout.members.items[i].name, &status, 0) == 0)
            bytes += (uint64_t)status.st_size;
    }
    lf_layout_free(&layout);
    (void)close(root);
    return bytes;
}

/* LProf's tables of single threads, lprof_loops_HOST_PID_TID.csv, repeat the run's figures. */
static bool is_table_of_thread(const char *name)
{
    lf_span rest = lf_span_of(name);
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
