/* One writer for each store. The kernel holds the lock, so it ends with its process.
 *
 * On some cluster file systems such a lock binds only one node, and nothing says so. The holder
 * therefore also names itself in the lock file, and rewrites that every second as a heartbeat. A
 * job that finds another host named there watches the file: if it changes, the holder is alive. No
 * two clocks are compared. */
#ifndef LF_STORE_PUBLISH_LOCK_H
#define LF_STORE_PUBLISH_LOCK_H

#include "base/error.h"

#include <pthread.h>

/* Initialise with {0}. It must not move while it is held. */
typedef struct {
    const char *path; /* NULL unless it is held */
    /* Private. */
    int file, stop_event;
    pthread_t heartbeat;
} lf_lock;

/* Creates and locks `path`, whose text must outlast the lock. `store` is for messages. Takes 10 s
 * if a job that was killed on another host has left the file. */
bool lf_lock_take(lf_lock *lock, const char *path, const char *store, lf_error *error);
/* Removes the file. Does nothing unless the lock is held. */
void lf_lock_release(lf_lock *lock);

#endif
