/* Messages between ranks. MPI counts are ints, so everything goes in pieces. */
#include "parallel/team.h"

#include "base/batch.h"
#include "base/clock.h"
#include "base/memory.h"
#include "parallel/check.h"

enum { ROOT, TAG_EXCHANGE, TAG_DIRECT };

static double waited;

void lf_count_waiting(double start)
{
    waited += lf_now() - start;
}

double lf_team_waited(void)
{
    return waited;
}

/* How many items go in the piece that starts after `done` of them. */
static int piece(size_t done, size_t count, size_t item_size)
{
    size_t most = lf_batch_bytes(LF_MEBIBYTES(1024)) / item_size;
    return (int)LF_MIN(count - done, most);
}

static void combine(void *items, size_t count, size_t size, MPI_Datatype type, MPI_Op operation)
{
    double start = lf_now();
    for (size_t done = 0; lf_team_size() > 1 && done < count;) {
        int now = piece(done, count, size);
        lf_mpi(MPI_Allreduce(MPI_IN_PLACE, (char *)items + done * size, now, type, operation,
                             MPI_COMM_WORLD));
        done += (size_t)now;
    }
    lf_count_waiting(start);
}

void lf_team_or(uint8_t *items, size_t count)
{
    combine(items, count, sizeof *items, MPI_UINT8_T, MPI_BOR);
}

void lf_team_xor(uint32_t *items, size_t count)
{
    combine(items, count, sizeof *items, MPI_UINT32_T, MPI_BXOR);
}

void lf_team_sum(int32_t *items, size_t count)
{
    combine(items, count, sizeof *items, MPI_INT32_T, MPI_SUM);
}

void lf_team_largest(float *items, size_t count)
{
    combine(items, count, sizeof *items, MPI_FLOAT, MPI_MAX);
}

int64_t lf_team_max(int64_t value)
{
    combine(&value, 1, sizeof value, MPI_INT64_T, MPI_MAX);
    return value;
}

lf_share lf_team_share_of(int64_t count)
{
    int64_t *counts = lf_zalloc((size_t)lf_team_size(), sizeof *counts);
    counts[lf_team_rank()] = count;
    combine(counts, (size_t)lf_team_size(), sizeof *counts, MPI_INT64_T, MPI_SUM);
    lf_share share = {0};
    for (int rank = 0; rank < lf_team_size(); rank++) {
        share.first += rank < lf_team_rank() ? counts[rank] : 0;
        share.total += counts[rank];
    }
    free(counts);
    return share;
}

static void broadcast(void *bytes, size_t size, int from)
{
    double start = lf_now();
    for (size_t done = 0; lf_team_size() > 1 && done < size;) {
        int now = piece(done, size, 1);
        lf_mpi(MPI_Bcast((char *)bytes + done, now, MPI_BYTE, from, MPI_COMM_WORLD));
        done += (size_t)now;
    }
    lf_count_waiting(start);
}

bool lf_team_agree(bool ok, lf_error *error)
{
    int64_t from_end = lf_team_max(ok ? 0 : lf_team_size() - lf_team_rank());
    if (from_end)
        broadcast(error, sizeof *error, lf_team_size() - (int)from_end);
    return !from_end;
}

void lf_team_sleeping_barrier(void)
{
    if (lf_team_size() == 1)
        return;
    double start = lf_now();
    MPI_Request barrier;
    lf_mpi(MPI_Ibarrier(MPI_COMM_WORLD, &barrier));
    for (int is_over = 0; !is_over;) {
        lf_mpi(MPI_Test(&barrier, &is_over, MPI_STATUS_IGNORE));
        if (!is_over)
            lf_pause(1);
    }
    lf_count_waiting(start);
}

void lf_team_broadcast(lf_buffer *bytes)
{
    size_t size = bytes->size;
    broadcast(&size, sizeof size, ROOT);
    bytes->size = 0;
    broadcast(lf_buffer_extend(bytes, size), size, ROOT);
}

typedef LF_VECTOR(MPI_Request) requests;

static void post_send(requests *pending, lf_span bytes, int to, int tag)
{
    for (size_t done = 0; done < bytes.size;) {
        int now = piece(done, bytes.size, 1);
        LF_PUSH(*pending, MPI_REQUEST_NULL);
        lf_mpi(MPI_Isend(bytes.data + done, now, MPI_BYTE, to, tag, MPI_COMM_WORLD,
                         &pending->items[pending->count - 1]));
        done += (size_t)now;
    }
}

static void post_receive(requests *pending, char *bytes, size_t size, int from, int tag)
{
    for (size_t done = 0; done < size;) {
        int now = piece(done, size, 1);
        LF_PUSH(*pending, MPI_REQUEST_NULL);
        lf_mpi(MPI_Irecv(bytes + done, now, MPI_BYTE, from, tag, MPI_COMM_WORLD,
                         &pending->items[pending->count - 1]));
        done += (size_t)now;
    }
}

static void complete(requests *pending)
{
    double start = lf_now();
    for (size_t i = 0; i < pending->count; i++)
        lf_mpi(MPI_Wait(&pending->items[i], MPI_STATUS_IGNORE));
    free(pending->items);
    *pending = (requests){0};
    lf_count_waiting(start);
}

void lf_team_send(int to, lf_span bytes)
{
    requests pending = {0};
    post_send(&pending, (lf_span){(const char *)&bytes.size, sizeof bytes.size}, to, TAG_DIRECT);
    post_send(&pending, bytes, to, TAG_DIRECT);
    complete(&pending);
}

void lf_team_receive(int from, lf_buffer *bytes)
{
    requests pending = {0};
    size_t size = 0;
    post_receive(&pending, (char *)&size, sizeof size, from, TAG_DIRECT);
    complete(&pending);
    post_receive(&pending, lf_buffer_extend(bytes, size), size, from, TAG_DIRECT);
    complete(&pending);
}

typedef struct parcel {
    lf_buffer message;
    requests pending;
    struct parcel *next;
} parcel;

struct lf_outbox {
    int to;
    parcel *oldest, *newest;
    size_t bytes;
    lf_buffer spare; /* the memory of a message that has gone */
};

lf_outbox *lf_outbox_create(int to)
{
    lf_outbox *outbox = lf_zalloc(1, sizeof *outbox);
    outbox->to = to;
    return outbox;
}

/* Testing also lets MPI get on with the messages, which it may not do by itself. */
static bool has_gone(parcel *it)
{
    int is_done = 1;
    for (size_t i = 0; is_done && i < it->pending.count; i++)
        lf_mpi(MPI_Test(&it->pending.items[i], &is_done, MPI_STATUS_IGNORE));
    return is_done;
}

static void drop_oldest(lf_outbox *outbox)
{
    parcel *it = outbox->oldest;
    complete(&it->pending);
    outbox->oldest = it->next;
    outbox->bytes -= it->message.capacity;
    lf_buffer_free(&outbox->spare);
    outbox->spare = it->message;
    free(it);
}

void lf_outbox_send(lf_outbox *outbox, lf_buffer *message)
{
    parcel *it = lf_zalloc(1, sizeof *it);
    it->message = *message;
    post_send(&it->pending, (lf_span){(const char *)&it->message.size, sizeof(size_t)}, outbox->to,
              TAG_DIRECT);
    post_send(&it->pending, lf_buffer_span(&it->message), outbox->to, TAG_DIRECT);
    *(outbox->oldest ? &outbox->newest->next : &outbox->oldest) = it;
    outbox->newest = it;
    outbox->bytes += it->message.capacity;
    while (outbox->oldest &&
           (outbox->bytes > lf_batch_bytes(LF_MEBIBYTES(64)) || has_gone(outbox->oldest)))
        drop_oldest(outbox);
    *message = (lf_buffer){outbox->spare.data, 0, outbox->spare.capacity};
    outbox->spare = (lf_buffer){0};
}

void lf_outbox_destroy(lf_outbox *outbox)
{
    while (outbox->oldest)
        drop_oldest(outbox);
    lf_buffer_free(&outbox->spare);
    free(outbox);
}

/* Root receives from all ranks at once: first their sizes, and then their bytes. */
void lf_team_gather(lf_buffer *bytes)
{
    if (!lf_is_root()) {
        lf_team_send(ROOT, lf_buffer_span(bytes));
        return;
    }
    requests pending = {0};
    size_t *sizes = lf_zalloc((size_t)lf_team_size(), sizeof *sizes), total = 0;
    for (int from = 1; from < lf_team_size(); from++)
        post_receive(&pending, (char *)&sizes[from], sizeof *sizes, from, TAG_DIRECT);
    complete(&pending);
    for (int from = 1; from < lf_team_size(); from++)
        total += sizes[from];
    char *next = lf_buffer_extend(bytes, total);
    for (int from = 1; from < lf_team_size(); next += sizes[from++])
        post_receive(&pending, next, sizes[from], from, TAG_DIRECT);
    complete(&pending);
    free(sizes);
}

void lf_team_gather_all(lf_buffer *bytes)
{
    lf_team_gather(bytes);
    lf_team_broadcast(bytes);
}

void lf_team_exchange(const lf_buffer *outgoing, lf_buffer *incoming)
{
    int ranks = lf_team_size(), me = lf_team_rank();
    uint64_t *sizes = lf_zalloc((size_t)ranks, sizeof *sizes), total = 0;
    for (int r = 0; r < ranks; r++)
        sizes[r] = outgoing[r].size;
    double start = lf_now();
    if (ranks > 1)
        lf_mpi(MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, sizes, 1, MPI_UINT64_T, MPI_COMM_WORLD));
    lf_count_waiting(start);
    for (int r = 0; r < ranks; r++)
        total += sizes[r];

    requests pending = {0};
    incoming->size = 0;
    char *next = lf_buffer_extend(incoming, total);
    for (int r = 0; r < ranks; next += sizes[r++]) {
        if (r != me) {
            post_receive(&pending, next, sizes[r], r, TAG_EXCHANGE);
            post_send(&pending, lf_buffer_span(&outgoing[r]), r, TAG_EXCHANGE);
        } else if (sizes[r]) {
            memcpy(next, outgoing[r].data, sizes[r]);
        }
    }
    complete(&pending);
    free(sizes);
}

lf_buffer *lf_team_messages(void)
{
    return lf_zalloc((size_t)lf_team_size(), sizeof(lf_buffer));
}

void lf_team_deliver(lf_buffer *outgoing, lf_buffer *incoming)
{
    lf_team_exchange(outgoing, incoming);
    for (int rank = 0; rank < lf_team_size(); rank++)
        lf_buffer_free(&outgoing[rank]);
    free(outgoing);
}
