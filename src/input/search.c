#include "input/search.h"

#include "base/file.h"
#include "base/intern.h"
#include "input/experiment.h"

#include <errno.h>
#include <sys/stat.h>

/* A path to look at, or what was found there. */
typedef struct {
    struct {
        enum { VISIT, VISIT_LINK, FOUND } state;
        lf_found_kind kind;
        int32_t input, depth;
        size_t position; /* the next component of the input's pattern; past the last, a search */
        uint64_t bytes;
        bool named;
        bool resolved; /* `real` has followed the last component too */
    } at;
    const char *file;
    const char *real; /* without links, to notice a directory that was visited; "" for the input */
    const char *problem;
    lf_pairs captures;
} step;

typedef LF_VECTOR(step) steps;

typedef struct {
    const lf_job *job;
    lf_buffer next; /* packed steps */
    lf_arena scratch;
    LF_VECTOR(const char *) entries;
} walker;

static void emit(walker *walk, const step *it)
{
    LF_PACK(&walk->next, it->at);
    lf_pack_text(&walk->next, it->file);
    lf_pack_text(&walk->next, it->at.state == FOUND ? "" : it->real);
    lf_pack_text(&walk->next, it->problem);
    lf_pairs_pack(&walk->next, it->captures);
}

static step unpack_step(lf_span *message, lf_arena *arena)
{
    step it;
    LF_UNPACK(message, it.at);
    it.file = lf_unpack_text(message);
    it.real = lf_unpack_text(message);
    it.problem = lf_unpack_text(message);
    it.captures = lf_pairs_unpack(message, arena);
    return it;
}

static void found(walker *walk, step it, lf_found_kind kind, uint64_t bytes, const char *problem)
{
    it.at.state = FOUND;
    it.at.kind = kind;
    it.at.bytes = bytes;
    it.problem = problem;
    emit(walk, &it);
}

static void descend(walker *walk, step it, const char *name, size_t position, bool named)
{
    it.at.state = VISIT;
    it.at.depth++;
    it.at.position = position;
    it.at.named = named;
    it.at.resolved = false;
    it.file = lf_path_join(&walk->scratch, it.file, name);
    it.real = lf_path_join(&walk->scratch, it.real, name);
    emit(walk, &it);
}

static void note_entry(void *context, const char *name)
{
    walker *walk = context;
    LF_PUSH(walk->entries, lf_arena_text(&walk->scratch, name));
}

static void visit_directory(walker *walk, step it)
{
    const lf_pattern *pattern = &walk->job->inputs.items[it.at.input].pattern;
    size_t position = it.at.position;
    const char *component = position < pattern->count ? pattern->components[position] : NULL;
    uint64_t bytes;
    walk->entries.count = 0;
    if (it.at.depth >= LF_MAX_DIRECTORY_DEPTH) {
        found(walk, it, LF_FOUND_PROBLEM, 0,
              lf_arena_format(&walk->scratch, "nested deeper than the limit of %d directories",
                              LF_MAX_DIRECTORY_DEPTH));
    } else if (component && !lf_has_wildcard(component)) {
        descend(walk, it, component, position + 1, true);
    } else if (!lf_file_list(&lf_file_system, it.file, note_entry, walk)) {
        found(walk, it, LF_FOUND_PROBLEM, 0,
              lf_arena_format(&walk->scratch, "cannot list the directory: %s", strerror(errno)));
    } else if (!component && lf_is_experiment(&lf_file_system, it.file, walk->entries.items,
                                              walk->entries.count, &bytes)) {
        found(walk, it, LF_FOUND_EXPERIMENT, bytes, "");
    } else {
        bool any_depth = component && lf_same(component, "**");
        if (any_depth) {
            step here = it;
            here.at.state = VISIT;
            here.at.position++;
            emit(walk, &here);
        }
        for (size_t i = 0; i < walk->entries.count; i++) {
            const char *name = walk->entries.items[i];
            step entry = it;
            if (lf_search_skips(name))
                continue;
            if (!component || any_depth)
                descend(walk, entry, name, position, false);
            else if (lf_component_matches(component, name, &walk->scratch, &entry.captures))
                descend(walk, entry, name, position + 1, !lf_same(component, "*"));
        }
    }
}

bool lf_is_hdf5(const char *file)
{
    static const char signature[] = "\211HDF\r\n\032\n";
    lf_buffer start = {0};
    bool is = lf_file_read_start(&lf_file_system, file, strlen(signature), &start) &&
              lf_span_is(lf_buffer_span(&start), signature);
    lf_buffer_free(&start);
    return is;
}

static void visit_file(walker *walk, step it, const struct stat *status)
{
    /* Opening every file that a pattern matches would double the load on the file server. */
    bool may_be_store =
        it.at.named && S_ISREG(status->st_mode) &&
        (!it.at.depth || lf_ends_with(it.file, ".h5") || lf_ends_with(it.file, ".hdf5"));
    found(walk, it, may_be_store && lf_is_hdf5(it.file) ? LF_FOUND_STORE : LF_FOUND_FILE,
          (uint64_t)status->st_size, "");
}

/* Sends a directory on under its real name, unless it is a link back to where we came from. */
static void resolve(walker *walk, step it)
{
    char *real = realpath(it.file, NULL);
    if (!real) {
        found(walk, it, LF_FOUND_PROBLEM, 0, strerror(errno));
        return;
    }
    if (!lf_starts_with(it.real, lf_path_join(&walk->scratch, real, ""))) {
        it.at.state = *it.real ? VISIT_LINK : VISIT;
        it.at.resolved = true;
        it.real = real;
        emit(walk, &it);
    }
    free(real);
}

static void visit(walker *walk, step it)
{
    bool at_end = it.at.position == walk->job->inputs.items[it.at.input].pattern.count;
    struct stat status;
    bool exists = lstat(it.file, &status) == 0, is_link = exists && S_ISLNK(status.st_mode);
    if (is_link)
        exists = stat(it.file, &status) == 0;
    if (!exists) {
        bool absent = errno == ENOENT || errno == ENOTDIR || errno == ELOOP;
        if (!absent || (at_end && it.at.named && (is_link || !it.at.depth)))
            found(walk, it, absent ? LF_FOUND_NOTHING : LF_FOUND_PROBLEM, 0, strerror(errno));
    } else if (!S_ISDIR(status.st_mode)) {
        if (at_end)
            visit_file(walk, it, &status);
    } else if (!*it.real || (is_link && !it.at.resolved)) {
        resolve(walk, it);
    } else {
        visit_directory(walk, it);
    }
}

static int by_file(const void *a, const void *b)
{
    return strcmp(((const step *)a)->file, ((const step *)b)->file);
}

/* Drops the steps that an earlier one has made needless, as links can lead to a place twice. */
static void drop_visited(steps *level, lf_interner *visited)
{
    lf_buffer key = {0};
    size_t kept = 0;
    for (size_t i = 0; i < level->count; i++) {
        const step *it = &level->items[i];
        size_t known = visited->keys.count;
        key.size = 0;
        LF_PACK(&key, it->at.input);
        LF_PACK(&key, it->at.position);
        lf_pack_text(&key, it->real);
        lf_pairs_pack(&key, it->captures);
        if ((size_t)lf_intern(visited, lf_buffer_span(&key)) == known)
            level->items[kept++] = *it;
    }
    level->count = kept;
    lf_buffer_free(&key);
}

static void sort_out(lf_span message, lf_arena *arena, steps *level, steps *links,
                     lf_findings *findings)
{
    level->count = 0;
    while (message.size) {
        step it = unpack_step(&message, arena);
        if (it.at.state == FOUND)
            LF_PUSH(*findings, (lf_found){it.file, it.problem, it.captures, it.at.bytes,
                                          it.at.input, it.at.kind, it.at.named});
        else if (it.at.state == VISIT_LINK)
            LF_PUSH(*links, it);
        else
            LF_PUSH(*level, it);
    }
    /* Links wait until the rest is done, so that a directory goes by its own name if it can. */
    if (!level->count) {
        steps spare = *level;
        *level = *links;
        *links = spare;
        LF_SORT(*level, by_file);
    }
}

void lf_search(const lf_job *job, const char *directory, const lf_sharing *sharing, lf_arena *arena,
               lf_findings *findings)
{
    walker walk = {.job = job};
    steps level = {0}, links = {0};
    lf_interner visited = {0};
    for (size_t i = 0; i < job->inputs.count; i++) {
        const lf_input *input = &job->inputs.items[i];
        const char *file =
            lf_path_join(arena, input->from_job_file ? directory : "", input->pattern.root);
        LF_PUSH(level, (step){.at = {.input = (int32_t)i, .named = true},
                              .file = *file ? file : ".",
                              .real = "",
                              .problem = ""});
    }
    while (level.count || links.count) {
        size_t parts = (size_t)sharing->parts, part = (size_t)sharing->part;
        walk.next.size = 0;
        for (size_t i = level.count * part / parts; i < level.count * (part + 1) / parts; i++) {
            lf_arena_reset(&walk.scratch);
            visit(&walk, level.items[i]);
        }
        sharing->share(&walk.next);
        lf_span message = {lf_arena_span(arena, lf_buffer_span(&walk.next)), walk.next.size};
        sort_out(message, arena, &level, &links, findings);
        drop_visited(&level, &visited);
    }
    lf_interner_free(&visited);
    free(level.items);
    free(links.items);
    free(walk.entries.items);
    lf_buffer_free(&walk.next);
    lf_arena_free(&walk.scratch);
}
