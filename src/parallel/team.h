/* The ranks of a job. A process that is alone is the only one, and never initialises MPI.
 *
 * Every function below lf_team_size is collective unless it says otherwise. A failure of MPI itself
 * ends the job (MPI_ERRORS_ARE_FATAL). Sizes are not limited by MPI's int counts. */
#ifndef LF_PARALLEL_TEAM_H
#define LF_PARALLEL_TEAM_H

#include "base/buffer.h"
#include "base/intern.h"
#include "parallel/launcher.h"

/* How this process was started. Needs no MPI. */
lf_launch lf_team_launch(void);
/* Fails for several processes that MPI cannot join into one job. Exits with status 1 if the others
 * do not arrive in LOOPFOLD_START_SECONDS. */
bool lf_team_start(lf_launch launch, lf_error *error);
void lf_team_stop(void);
/* Ends every rank, with status 1. */
_Noreturn void lf_team_abort(void);

int lf_team_rank(void);
int lf_team_size(void);

static inline bool lf_is_root(void)
{
    return lf_team_rank() == 0;
}

/* The scribe is the rank that writes what parallel HDF5 cannot, while root computes. */
static inline int lf_scribe_rank(void)
{
    return lf_team_size() > 1;
}

static inline bool lf_is_scribe(void)
{
    return lf_team_rank() == lf_scribe_rank();
}

/* True if `ok` is on every rank. Otherwise all get the error of the lowest rank that failed. */
bool lf_team_agree(bool ok, lf_error *error);
/* A barrier at which the ranks sleep. MPI's own barrier spins, which slows a rank that is still at
 * work if it shares a core with one that waits. */
void lf_team_sleeping_barrier(void);

/* Replaces every rank's buffer with a copy of root's. */
void lf_team_broadcast(lf_buffer *bytes);
/* Appends the buffers of the other ranks to root's, in the order of the ranks. */
void lf_team_gather(lf_buffer *bytes);
/* Like lf_team_gather, but every rank gets the result. */
void lf_team_gather_all(lf_buffer *bytes);
/* Sends outgoing[r] to rank r. `incoming` becomes what all ranks sent here, one after another. */
void lf_team_exchange(const lf_buffer *outgoing, lf_buffer *incoming);
/* The same for messages that lf_team_messages has made, which it frees. */
void lf_team_deliver(lf_buffer *outgoing, lf_buffer *incoming);
/* An empty message for each rank. Not collective. */
lf_buffer *lf_team_messages(void);

/* Fills an empty `all` with the keys of every rank. All ranks get them in one order, which depends
 * on how many ranks there are. */
void lf_team_unite(const lf_interner *mine, lf_interner *all);

/* Numbers the distinct texts of all ranks, in an order that depends only on the texts. `numbers`
 * gets the number of each of `mine`, which must be distinct and end in a NUL. Only root gets them
 * all: packed in `all`, in that order. */
void lf_team_number_texts(const lf_span *mine, size_t count, int32_t *numbers, lf_buffer *all);

/* These two involve only the sender and the receiver. Receiving appends to `bytes`. */
void lf_team_send(int to, lf_span bytes);
void lf_team_receive(int from, lf_buffer *bytes);

/* Messages to one rank, which the sender does not wait for while they are few. They are received
 * with lf_team_receive. Not collective. */
typedef struct lf_outbox lf_outbox;
lf_outbox *lf_outbox_create(int to);
/* Takes over the message, and leaves an empty buffer. */
void lf_outbox_send(lf_outbox *outbox, lf_buffer *message);
/* Waits until all has been sent. */
void lf_outbox_destroy(lf_outbox *outbox);

/* Each item becomes the combination of that item on all ranks. */
void lf_team_or(uint8_t *items, size_t count);
void lf_team_xor(uint32_t *items, size_t count);
void lf_team_sum(int32_t *items, size_t count);
void lf_team_largest(float *items, size_t count);
int64_t lf_team_max(int64_t value);

/* Where this rank's items start if those of all ranks are put in a row, and how many those are. */
typedef struct {
    int64_t first, total;
} lf_share;
lf_share lf_team_share_of(int64_t count);

/* Seconds that this rank has spent in the functions above, mostly waiting. Not collective. */
double lf_team_waited(void);

#endif
