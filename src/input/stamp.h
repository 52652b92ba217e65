/* A stamp tells that an input is as it was, without opening a report. */
#ifndef LF_INPUT_STAMP_H
#define LF_INPUT_STAMP_H

#include "base/hash.h"
#include "input/experiment.h"

/* It covers a file, or those files of an experiment that a reader loads and the folders of its
 * listing. Zero one to start. */
typedef struct {
    /* Of their sizes, inodes and times of modification and change, and of their names within the
     * experiment. Not of the device, whose number differs between the clients of a file server. */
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
/* The same for an experiment, whose folders are not listed again unless `listed` is NULL. */
bool lf_stamp_experiment(const char *path, const lf_experiment_listing *listed, lf_stamp *stamp);

/* What is in an archive is as it was if the archive is. `path` is what follows the archive's. */
lf_stamp lf_stamp_of_member(const char *path, const lf_file_status *archive);

/* Adds a file. `name` is its path in an experiment, or "" for an input that is one file. */
void lf_stamp_add(lf_stamp *stamp, const char *name, const lf_file_status *status);
/* The same for a file of the experiment at `root` that is not open. False if it is not there. */
bool lf_stamp_listed(lf_stamp *stamp, const lf_file *root, const char *path);
/* They come after the files. */
void lf_stamp_folders(lf_stamp *stamp, const lf_file *root, const lf_experiment_listing *listing);

#endif
