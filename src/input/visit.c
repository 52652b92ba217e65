#include "input/visit.h"

#include "base/file.h"
#include "input/experiment.h"
#include "input/names.h"

#include <errno.h>
#include <sys/stat.h>

typedef lf_search_item item;

static bool is_in_archive(const lf_walker *walk, const char *file)
{
    return lf_tree_locate(&walk->tree, file).directory != &lf_file_system;
}

static void emit(lf_walker *walk, const item *it)
{
    bool is_done = it->at.state == LF_VISITED;
    lf_buffer *steps = !is_done && is_in_archive(walk, it->file) ? &walk->inside : &walk->next;
    LF_PACK(steps, it->at);
    lf_pack_text(steps, it->file);
    lf_pack_text(steps, is_done ? "" : it->real);
    lf_pack_text(steps, it->problem);
    lf_pairs_pack(steps, it->captures);
    LF_PACK(steps, it->files.size);
    lf_buffer_add(steps, it->files.data, it->files.size);
}

lf_search_item lf_search_item_unpack(lf_span *message, lf_arena *arena)
{
    item it;
    LF_UNPACK(message, it.at);
    it.file = lf_unpack_text(message);
    it.real = lf_unpack_text(message);
    it.problem = lf_unpack_text(message);
    it.captures = lf_pairs_unpack(message, arena);
    LF_UNPACK(message, it.files.size);
    it.files.data = lf_unpack_bytes(message, it.files.size);
    return it;
}

static void found(lf_walker *walk, item it, lf_found_kind kind, uint64_t bytes, const char *problem)
{
    it.at.state = LF_VISITED;
    it.at.kind = kind;
    it.at.bytes = bytes;
    it.at.archive_size = is_in_archive(walk, it.file) ? walk->tree.archive_path.size : 0;
    it.problem = problem;
    emit(walk, &it);
}

static const lf_pattern *pattern_of(const lf_walker *walk, const item *it)
{
    return &walk->job->inputs.items[it->at.input].pattern;
}

static item step_to(lf_walker *walk, item it, const char *name)
{
    it.at.state = LF_TO_VISIT;
    it.at.depth++;
    it.at.named = it.at.resolved = false;
    it.at.is_searched = true;
    it.file = lf_path_join(&walk->scratch, it.file, name);
    it.real = lf_path_join(&walk->scratch, it.real, name);
    return it;
}

static void search_in(lf_walker *walk, item it, const char *name)
{
    it = step_to(walk, it, name);
    emit(walk, &it);
}

/* `name` fits the pattern's next component. */
static void advance(lf_walker *walk, item it, const char *name, bool named)
{
    it = step_to(walk, it, name);
    it.at.position++;
    it.at.named = named;
    it.at.is_searched = false;
    emit(walk, &it);
}

static void note_entry(void *context, const char *name)
{
    lf_walker *walk = context;
    if (!lf_search_skips(name))
        LF_PUSH(walk->entries, lf_arena_text(&walk->scratch, name));
}

static bool list_entries(lf_walker *walk, const char *file)
{
    lf_location at = lf_tree_locate(&walk->tree, file);
    walk->entries.count = 0;
    return lf_file_list(at.directory, at.path, note_entry, walk);
}

/* Whether the directory that was just listed is an experiment. */
static bool is_experiment(lf_walker *walk, const char *file, lf_experiment_summary *summary)
{
    lf_location at = lf_tree_locate(&walk->tree, file);
    return lf_is_experiment(at.directory, at.path, walk->entries.items, walk->entries.count,
                            &walk->listing, &walk->scratch, summary);
}

/* Packs the current listing. Returns an empty span if it equals the previous experiment's, as it
 * mostly does in a sweep. */
static lf_span pack_new_files(lf_walker *walk)
{
    lf_buffer before = walk->last_files;
    walk->last_files = (lf_buffer){0};
    lf_experiment_listing_pack(&walk->last_files, &walk->listing);
    lf_span files = lf_buffer_span(&walk->last_files);
    bool is_new = !lf_same_spans(files, lf_buffer_span(&before));
    lf_buffer_free(&before);
    return is_new ? files : (lf_span){0};
}

static bool take_stamp(const lf_walker *walk, item *it)
{
    it->at.has_stamp = walk->known && lf_stamp_experiment(it->file, &walk->listing, &it->at.stamp);
    return it->at.has_stamp;
}

static void found_listed(lf_walker *walk, item it)
{
    it.at.has_files = true;
    it.files = pack_new_files(walk);
    found(walk, it, LF_FOUND_EXPERIMENT, walk->bytes, "");
}

/* Avoids listing an experiment that is already stored, by guessing that it has the same files as
 * the previous one. A stamp covers every file and folder by name, so if the store has the stamp of
 * that guess, the guess is right and no folder has changed. Returns whether it was. */
static bool visit_unchanged(lf_walker *walk, item it)
{
    bool is = walk->listing.folders.count && walk->listing.files.count &&
              !is_in_archive(walk, it.file) && take_stamp(walk, &it) &&
              walk->known->has(walk->known->context, it.at.stamp);
    if (is)
        found_listed(walk, it);
    return is;
}

static void found_experiment(lf_walker *walk, item it, const lf_experiment_summary *summary)
{
    walk->bytes = summary->bytes;
    if (summary->is_listed && walk->listing.files.count && !is_in_archive(walk, it.file)) {
        item whole = it;
        (void)take_stamp(walk, &whole);
        found_listed(walk, whole);
    } else {
        found(walk, it, LF_FOUND_EXPERIMENT, summary->bytes, "");
    }
    it.at.is_nested = true;
    if (!it.at.is_searched) {
        it.at.is_unlabelled = true;
        it.captures = (lf_pairs){0};
    }
    for (size_t i = 0; i < summary->stranger_count; i++)
        search_in(walk, it, summary->foreign_entries[i]);
}

static void search_entries(lf_walker *walk, item it)
{
    for (size_t i = 0; i < walk->entries.count; i++)
        if (!lf_repeats_another_entry(walk->entries.items[i], walk->entries.items,
                                      walk->entries.count))
            search_in(walk, it, walk->entries.items[i]);
}

/* Matches an entry against a component of a pattern. An archive stands for a folder, so it is tried
 * first without its ending, which keeps .zip and the like out of the captures. */
static bool entry_matches(lf_walker *walk, const char *component, const char *name,
                          lf_pairs *captures)
{
    lf_pairs before = *captures;
    if (lf_has_archive_name(name) &&
        lf_component_matches(component,
                             lf_arena_span(&walk->scratch, lf_archive_stem(lf_span_of(name))),
                             &walk->scratch, captures))
        return true;
    *captures = before;
    return lf_component_matches(component, name, &walk->scratch, captures);
}

static void match_entries(lf_walker *walk, item it, const char *component)
{
    /* A pattern such as {opt}/{compiler} may meet an experiment one level early. The experiment is
     * then reported as unmatched, and its own entries, such as `shared`, are not captured. */
    lf_experiment_summary summary;
    bool is_too_deep = it.at.position + 1 == pattern_of(walk, &it)->count &&
                       lf_is_bare_capture(component) && is_experiment(walk, it.file, &summary);
    if (is_too_deep)
        found(walk, it, LF_FOUND_UNMATCHED, 0, "");
    for (size_t i = 0; i < walk->entries.count; i++) {
        const char *name = walk->entries.items[i];
        item entry = it;
        if (is_too_deep && lf_is_part_of_experiment(name))
            continue;
        if (entry_matches(walk, component, name, &entry.captures))
            advance(walk, entry, name, !lf_same(component, "*"));
        else if (*name != '.')
            found(walk, step_to(walk, it, name), LF_FOUND_UNMATCHED, 0, "");
    }
}

static void visit_directory(lf_walker *walk, item it)
{
    const lf_pattern *pattern = pattern_of(walk, &it);
    const char *component =
        it.at.position < pattern->count ? pattern->components[it.at.position] : NULL;
    lf_experiment_summary summary;
    if (it.at.depth >= LF_MAX_DIRECTORY_DEPTH) {
        found(walk, it, LF_FOUND_PROBLEM, 0,
              lf_arena_format(&walk->scratch, "nested deeper than the limit of %d directories",
                              LF_MAX_DIRECTORY_DEPTH));
    } else if (component && !lf_has_wildcard(component)) {
        advance(walk, it, component, true);
    } else if (!component && visit_unchanged(walk, it)) {
        return;
    } else if (!list_entries(walk, it.file)) {
        /* A stray folder in an experiment may be someone else's, so failing to list it is no
         * error. */
        if (!it.at.is_nested)
            found(
                walk, it, LF_FOUND_PROBLEM, 0,
                lf_arena_format(&walk->scratch, "cannot list the directory: %s", strerror(errno)));
    } else if (component && lf_same(component, "**")) {
        item here = it;
        here.at.state = LF_TO_VISIT;
        here.at.position++;
        here.at.is_searched = true;
        emit(walk, &here);
        search_entries(walk, it);
    } else if (component) {
        match_entries(walk, it, component);
    } else if (is_experiment(walk, it.file, &summary)) {
        found_experiment(walk, it, &summary);
    } else {
        search_entries(walk, it);
    }
}

/* If the first `size` bytes of the path name an archive, queues the path inside it, or reports that
 * the archive cannot be read. Returns false if they name no archive. */
static bool enter_archive(lf_walker *walk, item it, size_t size)
{
    lf_error cause;
    lf_archive_status status = lf_tree_enter(&walk->tree, it.file, size, &cause);
    if (status == LF_ARCHIVE_FAILED) {
        it.file = lf_arena_span(&walk->scratch, (lf_span){it.file, size});
        found(walk, it, LF_FOUND_PROBLEM, 0, cause.message);
    } else if (status == LF_ARCHIVE_OK) {
        if (!it.file[size])
            it.file = lf_path_join(&walk->scratch, it.file, ".");
        it.at.state = LF_TO_VISIT;
        emit(walk, &it);
    }
    return status != LF_ARCHIVE_NONE;
}

/* People name a report by its index.html, as that is what a browser shows. So if this file is the
 * index.html of an experiment, the experiment is the hit. Returns whether it is. */
static bool visit_folder_of_index(lf_walker *walk, item it)
{
    lf_experiment_summary summary;
    if (!lf_same(lf_base_name(it.file), "index.html"))
        return false;
    it.file = lf_path_join(&walk->scratch, lf_path_directory(&walk->scratch, it.file), ".");
    bool is = list_entries(walk, it.file) && is_experiment(walk, it.file, &summary);
    if (is)
        found(walk, it, LF_FOUND_EXPERIMENT, summary.bytes, "");
    return is;
}

static void visit_file(lf_walker *walk, item it, lf_file_kind kind, uint64_t size)
{
    /* Opening every file here as well as when it is read would double the load on the file server.
     * So only those that may be archives or stores are opened. */
    bool is_on_disk = kind == LF_REGULAR_FILE && !is_in_archive(walk, it.file);
    bool may_be_archive =
        is_on_disk && !walk->opens_no_archive && (!it.at.depth || !lf_has_report_name(it.file));
    bool may_be_store =
        is_on_disk && it.at.named &&
        (!it.at.depth || lf_ends_with(it.file, ".h5") || lf_ends_with(it.file, ".hdf5"));
    if ((it.at.is_nested && !lf_may_be_stray_report(it.file) && !lf_has_archive_name(it.file)) ||
        (may_be_archive && enter_archive(walk, it, strlen(it.file))) ||
        it.at.position < pattern_of(walk, &it)->count ||
        (it.at.named && visit_folder_of_index(walk, it)))
        return;
    found(walk, it, may_be_store && lf_is_hdf5(it.file) ? LF_FOUND_STORE : LF_FOUND_FILE, size, "");
}

static void visit_absent(lf_walker *walk, item it, bool is_link, int cause)
{
    bool is_absent = cause == ENOENT || cause == ENOTDIR || cause == ELOOP;
    bool is_at_end = it.at.position == pattern_of(walk, &it)->count;
    if (!is_absent || (is_at_end && it.at.named && (is_link || !it.at.depth)))
        found(walk, it, is_absent ? LF_FOUND_NOTHING : LF_FOUND_PROBLEM, 0, strerror(cause));
}

/* Queues a directory again with its real path, unless it is a link to one of its own ancestors. */
static void resolve(lf_walker *walk, item it)
{
    char *real = realpath(it.file, NULL);
    if (!real) {
        found(walk, it, LF_FOUND_PROBLEM, 0, strerror(errno));
        return;
    }
    if (!lf_starts_with(it.real, lf_path_join(&walk->scratch, real, ""))) {
        it.at.state = *it.real ? LF_TO_FOLLOW : LF_TO_VISIT;
        it.at.resolved = true;
        it.real = real;
        emit(walk, &it);
    }
    free(real);
}

static void visit_on_disk(lf_walker *walk, item it)
{
    struct stat status;
    bool exists = lstat(it.file, &status) == 0, is_link = exists && S_ISLNK(status.st_mode);
    if (is_link)
        exists = stat(it.file, &status) == 0;
    it.at.is_through_link |= is_link;
    if (!exists) {
        int cause = errno;
        size_t archive = cause == ENOTDIR ? lf_archive_part(it.file) : 0;
        if (!archive || !enter_archive(walk, it, archive))
            visit_absent(walk, it, is_link, cause);
    } else if (!S_ISDIR(status.st_mode)) {
        visit_file(walk, it, S_ISREG(status.st_mode) ? LF_REGULAR_FILE : LF_SPECIAL_FILE,
                   (uint64_t)status.st_size);
    } else if (is_link && it.at.is_nested) {
        return; /* it may lead to a data set, which may be huge */
    } else if (!*it.real || (is_link && !it.at.resolved)) {
        resolve(walk, it);
    } else {
        visit_directory(walk, it);
    }
}

void lf_visit_path(lf_walker *walk, lf_search_item it)
{
    lf_location at = lf_tree_locate(&walk->tree, it.file);
    lf_file_status status;
    lf_arena_reset(&walk->scratch);
    if (at.directory == &lf_file_system)
        visit_on_disk(walk, it);
    else if (!lf_file_status_of(at.directory, at.path, &status))
        visit_absent(walk, it, false, errno);
    else if (status.kind == LF_DIRECTORY)
        visit_directory(walk, it);
    else
        visit_file(walk, it, status.kind, status.size);
}

void lf_walker_free(lf_walker *walk)
{
    free(walk->entries.items);
    lf_experiment_listing_free(&walk->listing);
    lf_buffer_free(&walk->last_files);
    lf_buffer_free(&walk->next);
    lf_buffer_free(&walk->inside);
    lf_tree_close(&walk->tree);
    lf_arena_free(&walk->scratch);
}
