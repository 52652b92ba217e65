#include "input/tree.h"

#include "base/batch.h"
#include "base/file.h"
#include "input/experiment.h"
#include "input/names.h"

#include <errno.h>

static size_t room_for_members(void)
{
    return lf_batch_bytes(LF_MEBIBYTES(128));
}

/* How many bytes of members to keep while an archive is listed, which spares a small archive a
 * second pass. An owner with no `coming` inputs loads only a few, as when duplicates are compared,
 * so it gets less. */
static size_t room_while_listing(const lf_tree *tree)
{
    enum { FOR_MANY = 2, FOR_FEW = 16 };
    return tree->start_bytes ? room_for_members() / (tree->coming ? FOR_MANY : FOR_FEW) : 0;
}

size_t lf_archive_part(const char *path)
{
    lf_buffer part = {0};
    lf_buffer_add_text(&part, path);
    lf_file_status status = {.kind = LF_DIRECTORY};
    do {
        while (part.size && part.data[--part.size] != '/')
            continue;
    } while (part.size && !lf_file_status_of(&lf_file_system, lf_buffer_text(&part), &status) &&
             errno == ENOTDIR);
    size_t size = status.kind == LF_REGULAR_FILE ? part.size : 0;
    lf_buffer_free(&part);
    return size;
}

lf_archive_status lf_tree_enter(lf_tree *tree, const char *path, size_t size, lf_error *cause)
{
    if (tree->archive && tree->archive_path.size == size &&
        memcmp(tree->archive_path.data, path, size) == 0)
        return LF_ARCHIVE_OK;
    lf_tree_close(tree);
    lf_buffer_add(&tree->archive_path, path, size);
    return lf_archive_open(lf_buffer_text(&tree->archive_path), room_while_listing(tree),
                           &tree->archive, cause);
}

lf_location lf_tree_locate(const lf_tree *tree, const char *path)
{
    size_t size = tree->archive_path.size;
    if (tree->archive && strncmp(path, tree->archive_path.data, size) == 0 && path[size] == '/')
        return (lf_location){lf_archive_root(tree->archive), path + size};
    return (lf_location){&lf_file_system, path};
}

typedef struct {
    const lf_tree *tree;
    lf_experiment_listing listing;
    bool is_experiment;
    /* The files are for other ranks. Those cannot ask for the rest of a file after they have seen
     * its start, so whatever is named like a report is fetched whole. */
    bool is_for_others;
    LF_VECTOR(const char *) paths;    /* what loading one input reads */
    const lf_experiment_file *folder; /* the folder of detail that is being listed */
    const char *folder_path;
} fetching;

static void add_detail(void *context, const char *name)
{
    fetching *state = context;
    if (lf_may_be_detail(state->folder, name))
        LF_PUSH(state->paths, lf_path_join(&state->listing.arena, state->folder_path, name));
}

/* Which files of detail will be read is not known until the experiment is parsed. Each would then
 * cost a pass, so all that might be read are fetched. */
static void add_paths(fetching *state, lf_location input, const lf_experiment_files *files)
{
    for (const lf_experiment_file *it = files->items; it < files->items + files->count; it++) {
        const char *path = lf_path_join(&state->listing.arena, input.path, it->path);
        state->folder = it;
        state->folder_path = path;
        if (lf_is_folder_of_detail(it))
            (void)lf_file_list(input.directory, path, add_detail, state);
        else
            LF_PUSH(state->paths, path);
    }
}

static void list_paths(fetching *state, lf_location input)
{
    lf_file file;
    lf_error ignored;
    state->paths.count = 0;
    if (!lf_file_open(input.directory, input.path, &file))
        return;
    state->is_experiment = file.status.kind == LF_DIRECTORY;
    if (!state->is_experiment) {
        LF_PUSH(state->paths, input.path);
    } else if (lf_list_experiment(&state->listing, &file, "", &ignored)) {
        add_paths(state, input, &state->listing.files);
        add_paths(state, input, &state->listing.extras);
    }
    lf_file_close(&file);
}

/* How many bytes of a member to fetch. Logs and core files would fill the memory, and each refill
 * costs a pass. So only the start is fetched of a file outside an experiment that is larger than
 * `report_bytes`, and of any member that would fill the memory by itself. */
static size_t share_of(const fetching *state, const char *path)
{
    const lf_tree *tree = state->tree;
    lf_file_status status;
    if (!lf_file_status_of(lf_archive_root(tree->archive), path, &status))
        return 0;
    bool is_whole = status.size <= room_for_members() &&
                    (state->is_experiment || status.size <= tree->report_bytes ||
                     (state->is_for_others && lf_has_report_name(path)));
    return (size_t)(is_whole ? status.size : LF_MIN(status.size, tree->start_bytes));
}

static bool holds_all(const fetching *state)
{
    for (size_t i = 0; i < state->paths.count; i++)
        if (!lf_archive_holds(state->tree->archive, state->paths.items[i],
                              share_of(state, state->paths.items[i])))
            return false;
    return true;
}

/* How many bytes one pass fetches. */
static size_t room_for_pass(const lf_tree *tree)
{
    enum { WITH_SCRATCH_FILE = 128 };
    return room_for_members() * (tree->output ? WITH_SCRATCH_FILE : 1);
}

/* Asks for the files of one input. So that the last input is not cut short, the total may reach
 * twice room_for_pass, which is at least as much as a reader would load of one export. */
static void want_all(const fetching *state, int taker, size_t *taken)
{
    for (size_t i = 0; i < state->paths.count; i++) {
        size_t share = share_of(state, state->paths.items[i]);
        if (*taken + share > 2 * LF_MAX(room_for_pass(state->tree), state->tree->start_bytes))
            return;
        lf_archive_want(state->tree->archive, state->paths.items[i], share, taker);
        *taken += share;
    }
}

/* Asks for as many of the inputs as are in the open archive and fit in one pass. */
static void want_inputs(fetching *state, const char *const *paths, size_t count, int taker,
                        size_t taken)
{
    for (size_t i = 0; i < count && taken < room_for_pass(state->tree); i++) {
        if (!paths[i])
            continue;
        const lf_location input = lf_tree_locate(state->tree, paths[i]);
        if (input.directory == &lf_file_system)
            break;
        list_paths(state, input);
        want_all(state, taker, &taken);
    }
}

static void free_fetching(fetching *state)
{
    free(state->paths.items);
    lf_experiment_listing_free(&state->listing);
}

void lf_tree_hold(void *context, size_t member, int taker, lf_span bytes)
{
    const lf_tree *tree = context;
    (void)taker;
    lf_members_hold(lf_archive_members(tree->archive), member, bytes,
                    (lf_member_room){tree->output ? room_for_members() : SIZE_MAX, tree->output});
}

void lf_tree_fetch(lf_tree *tree, const char *path)
{
    lf_location input = lf_tree_locate(tree, path);
    if (input.directory == &lf_file_system)
        return;
    fetching state = {.tree = tree};
    list_paths(&state, input);
    if (!holds_all(&state)) {
        size_t taken = 0;
        want_all(&state, 0, &taken);
        want_inputs(&state, tree->coming, tree->coming_count, 0, taken);
        lf_members_drop(lf_archive_members(tree->archive));
        lf_members_extract(lf_archive_members(tree->archive), lf_tree_hold, tree);
    }
    free_fetching(&state);
}

void lf_tree_want(const lf_tree *tree, const char *const *paths, size_t count, int taker)
{
    fetching state = {.tree = tree, .is_for_others = true};
    want_inputs(&state, paths, count, taker, 0);
    free_fetching(&state);
}

bool lf_tree_enter_listed(lf_tree *tree, const char *path, size_t size, lf_span listing)
{
    lf_tree_close(tree);
    lf_buffer_add(&tree->archive_path, path, size);
    tree->archive = lf_archive_of_listing(lf_buffer_text(&tree->archive_path), listing);
    return tree->archive != NULL;
}

void lf_tree_fetch_report(lf_tree *tree, const char *path, uint64_t size)
{
    /* Twice the size, so that reports which grow a little each time do not cost a pass each. */
    if (size > tree->report_bytes && size <= room_for_members() &&
        lf_tree_locate(tree, path).directory != &lf_file_system)
        tree->report_bytes = 2 * (size_t)size;
    lf_tree_fetch(tree, path);
}

void lf_tree_close(lf_tree *tree)
{
    lf_archive_close(tree->archive);
    tree->archive = NULL;
    tree->report_bytes = 0;
    lf_buffer_free(&tree->archive_path);
}
