/* A store on its way to its place: a lock, a temporary file that all ranks write, and a rename at
 * the very end. Until then any failure or signal leaves the old store as it was, and ends the job
 * with one message.
 *
 * Nodes need only close-to-open consistency, as NFS gives: what one has written and closed, another
 * sees if it opens the file afterwards and did not have it open meanwhile. */
#ifndef LF_STORE_PUBLISH_STAGING_H
#define LF_STORE_PUBLISH_STAGING_H

#include "base/replacement.h"
#include "model/pairs.h"
#include "store/publish/lock.h"

/* Initialise with {0}. */
typedef struct {
    lf_replacement file;
    bool replaces; /* a file that is not empty is in the store's place */
    /* Private. */
    lf_lock lock;
    int descriptor; /* of the temporary file, read-only: for syncing, and to learn of errors */
} lf_staging;

/* Collective. Takes the lock, clears away what killed jobs have left, and makes the temporary file,
 * with MPI-IO's `hints` if there are any. */
bool lf_staging_begin(lf_staging *staging, const char *path, lf_pairs hints, lf_error *error);

/* Collective. Takes the place of lf_staging_begin in a job that writes nothing: it only checks what
 * is at `path`. */
bool lf_staging_look(lf_staging *staging, const char *path, lf_error *error);

/* Allocates disk blocks for a range of bytes that the file is sure to have. Ranks on one node take
 * turns to write, and this makes each turn a quarter shorter. */
void lf_staging_reserve(const lf_staging *staging, uint64_t first, uint64_t bytes);
/* Asks the kernel to start writing what this node has written, and waits only while the disk's
 * queue is full. The disk then works beside the processors rather than after them. */
void lf_staging_start_sync(const lf_staging *staging);
/* Waits until what this node has written is on disk. */
bool lf_staging_sync(const lf_staging *staging, lf_error *error);

/* Collective, once the writers have closed the file: afterwards every rank sees all of it. */
bool lf_staging_hand_over(lf_staging *staging, lf_error *error);

/* Collective, once the other ranks have synced. Reads the store back, syncs it and renames it. */
bool lf_staging_publish(lf_staging *staging, lf_error *error);

/* Removes the temporary file if it is still there, and releases the lock. */
void lf_staging_end(lf_staging *staging);

#endif
