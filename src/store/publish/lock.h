/* One writer for each store. The kernel holds the lock, so it ends with its process. */
#ifndef LF_STORE_PUBLISH_LOCK_H
#define LF_STORE_PUBLISH_LOCK_H

#include "base/error.h"

/* Creates and locks `path`; *file is -1 if locking is turned off. `store` is for messages. To
 * release the lock, remove the path and then close the file. */
bool lf_lock(const char *path, const char *store, int *file, lf_error *error);

#endif
