#include "aggregate/shared_archive.h"

#include "base/batch.h"
#include "parallel/team.h"

typedef struct {
    const lf_classifier *classifier;
    const size_t *starts;
    lf_tree *tree;
    lf_buffer *messages; /* by rank */
} sharing;

/* The path of the archive that a rank's first task is in. It is empty if there is none. Every rank
 * must come to the same answer, so this asks the plan and not the file system. */
static lf_span first_archive(const sharing *state, int rank)
{
    const lf_task *task = &state->classifier->plan->tasks.items[state->starts[rank]];
    return state->starts[rank] < state->starts[rank + 1] && task->file
               ? (lf_span){task->file, task->archive_size}
               : (lf_span){0};
}

static void flush(const sharing *state, int rank)
{
    lf_team_send(rank, lf_buffer_span(&state->messages[rank]));
    state->messages[rank].size = 0;
}

static void pass_on(void *context, size_t member, int taker, lf_span bytes)
{
    const sharing *state = context;
    if (taker == lf_team_rank()) {
        lf_tree_hold(state->tree, member, taker, bytes);
        return;
    }
    lf_buffer *message = &state->messages[taker];
    LF_PACK(message, member);
    LF_PACK(message, bytes.size);
    lf_buffer_add(message, bytes.data, bytes.size);
    if (message->size >= lf_batch_bytes(LF_MEBIBYTES(1) / 4))
        flush(state, taker);
}

static void want_tasks(const sharing *state, int rank)
{
    const lf_task *tasks = state->classifier->plan->tasks.items + state->starts[rank];
    const size_t count = state->starts[rank + 1] - state->starts[rank];
    const char **files = lf_alloc(count, sizeof *files);
    for (size_t i = 0; i < count; i++)
        files[i] = tasks[i].file;
    lf_tree_want(state->tree, files, count, rank);
    free(files);
}

/* Each taker is sent the listing, then members, and then an empty message. If it is to read by
 * itself, it is sent only the last. An archive that is stored and has not changed is not opened at
 * all. */
static void extract_for_all(sharing *state, lf_span archive, int end)
{
    const int me = lf_team_rank();
    lf_error ignored;
    const bool is_shared =
        lf_must_be_opened(state->classifier,
                          &state->classifier->plan->tasks.items[state->starts[me]]) &&
        lf_tree_enter(state->tree, archive.data, archive.size, &ignored) == LF_ARCHIVE_OK &&
        lf_archive_is_one_stream(state->tree->archive);
    state->messages = lf_team_messages();
    if (is_shared) {
        lf_buffer listing = {0};
        lf_archive_pack_listing(state->tree->archive, &listing);
        for (int rank = me + 1; rank < end; rank++)
            lf_team_send(rank, lf_buffer_span(&listing));
        lf_buffer_free(&listing);
        for (int rank = me; rank < end; rank++)
            want_tasks(state, rank);
        lf_members_drop(lf_archive_members(state->tree->archive));
        lf_members_extract(lf_archive_members(state->tree->archive), pass_on, state);
    }
    for (int rank = me + 1; rank < end; rank++) {
        if (state->messages[rank].size)
            flush(state, rank);
        flush(state, rank);
        lf_buffer_free(&state->messages[rank]);
    }
    free(state->messages);
}

static void take_members(lf_tree *tree, lf_span archive, int from)
{
    lf_buffer message = {0};
    lf_team_receive(from, &message);
    const bool is_open = message.size && lf_tree_enter_listed(tree, archive.data, archive.size,
                                                              lf_buffer_span(&message));
    while (message.size) {
        message.size = 0;
        lf_team_receive(from, &message);
        for (lf_span rest = lf_buffer_span(&message); is_open && rest.size;) {
            size_t member, size;
            LF_UNPACK(&rest, member);
            LF_UNPACK(&rest, size);
            lf_tree_hold(tree, member, 0, (lf_span){lf_unpack_bytes(&rest, size), size});
        }
    }
    lf_buffer_free(&message);
}

void lf_share_archive(const lf_classifier *classifier, const size_t *starts)
{
    sharing state = {classifier, starts, lf_reader_tree(classifier->reader), NULL};
    const lf_span archive = first_archive(&state, lf_team_rank());
    int first = lf_team_rank(), end = first + 1;
    while (archive.size && first > 0 && lf_same_spans(first_archive(&state, first - 1), archive))
        first--;
    while (archive.size && end < lf_team_size() &&
           lf_same_spans(first_archive(&state, end), archive))
        end++;
    if (first < lf_team_rank())
        take_members(state.tree, archive, first);
    else if (end > first + 1)
        extract_for_all(&state, archive, end);
}
