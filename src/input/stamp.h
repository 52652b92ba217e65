/* A stamp shows that an input has not changed, without opening any report. */
#ifndef LF_INPUT_STAMP_H
#define LF_INPUT_STAMP_H

#include "base/hash.h"
#include "input/experiment.h"

/* The stamp of one file, or of an experiment: the files that a reader loads, and the folders of its
 * listing. Initialise with {0}. */
typedef struct {
    /* A hash of their sizes, inodes, times of modification and change, and names within the
     * experiment. The device is left out, as its number differs between a file server's clients. */
    lf_hash128 hash;
    /* The latest of those times, by the file system's clock, in nanoseconds since 1970. A file can
     * change again within that tick and keep its stamp, so only a stamp that was taken in a later
     * tick shows that nothing has changed since. */
    int64_t newest_ns;
} lf_stamp;

/* The stamps that a store has. */
typedef struct {
    bool (*has)(const void *context, lf_stamp stamp);
    const void *context;
} lf_known_stamps;

/* Stamps a file or an experiment directory. It lists folders and opens no file. False if something
 * cannot be listed or is not there: loading the input then says why. */
bool lf_stamp_input(const char *path, lf_stamp *stamp);
/* Stamps an experiment. It uses the listing `listed`, or lists the folders if that is NULL. */
bool lf_stamp_experiment(const char *path, const lf_experiment_listing *listed, lf_stamp *stamp);

/* The stamp of an input inside an archive, which changes whenever the archive does. `path` is the
 * part of the input's path that follows the archive's. */
lf_stamp lf_stamp_of_member(const char *path, const lf_file_status *archive);

/* Adds a file. `name` is its path in an experiment, or "" for an input that is one file. */
void lf_stamp_add(lf_stamp *stamp, const char *name, const lf_file_status *status);
/* Looks up the file at `path` in the experiment at `root`, and adds it. False if it is missing. */
bool lf_stamp_listed(lf_stamp *stamp, const lf_file *root, const char *path);
/* Adds the folders of a listing. Call it after all the files have been added. */
void lf_stamp_folders(lf_stamp *stamp, const lf_file *root, const lf_experiment_listing *listing);

#endif
