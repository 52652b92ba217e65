/* The store's place on disk: a lock, a temporary file, and a rename at the very end. Until then any
 * failure or signal removes the temporary file and leaves the old store as it was. */
#ifndef LF_STORE_PUBLISH_OUTPUT_H
#define LF_STORE_PUBLISH_OUTPUT_H

#include "base/arena.h"

#include <sys/stat.h>

/* Zero one to start. */
typedef struct {
    const char *shown; /* as the user gave it */
    const char *path;  /* with links followed */
    const char *temporary, *lock;
    int file; /* the temporary one */
    int lock_file;
    bool is_open;
    bool exists;        /* a file that is not empty was at `path` */
    struct stat before; /* root only; st_nlink is 0 if nothing was there */
} lf_output;

/* Collective. Also clears away what killed jobs have left. */
bool lf_output_claim(lf_output *output, const char *path, lf_arena *arena, lf_error *error);

/* A new file with no name, on the output's file system. */
int lf_output_scratch(const lf_output *output);

/* Lustre fixes a file's striping when it is created, so MPI-IO must create the temporary file
 * itself to follow its hints. The first is collective, and removes the file; the second follows the
 * new one. */
void lf_output_vacate(const lf_output *output);
void lf_output_reopen(lf_output *output);

/* Asks the kernel to start writing what this node has written, and does not wait. */
void lf_output_start_sync(const lf_output *output);
/* Waits until that is on disk. */
bool lf_output_sync(const lf_output *output, lf_error *error);

/* Root only, once every rank has synced. */
bool lf_output_publish(lf_output *output, lf_error *error);

/* Removes the temporary file if it is still there, and releases the lock. */
void lf_output_release(lf_output *output);

#endif
