/* An experiment is a directory whose files together make one export. The search knows no profiler:
 * it asks the functions at the end of this file, which read/oneview/directory defines. */
#ifndef LF_INPUT_EXPERIMENT_H
#define LF_INPUT_EXPERIMENT_H

#include "base/arena.h"
#include "base/intern.h"
#include "input/file.h"

enum { LF_WHOLE_EXPERIMENT = -1 };

typedef struct {
    const char *path; /* relative to the experiment */
    const char *name; /* the path, without .gz */
    unsigned role;    /* what the reader takes it for */
    int32_t owner;    /* the number of a run, or LF_WHOLE_EXPERIMENT */
    /* Left to whoever loads it. Only an extra file can have a problem in place of its bytes. */
    size_t offset, size;
    const char *problem;
} lf_experiment_file;

/* By owner, then by name; no name twice. */
typedef LF_VECTOR(lf_experiment_file) lf_experiment_files;

/* Zero one to start, and use it for one experiment after another. */
typedef struct {
    /* What makes an experiment, and gives it its hash. Stores hold that, so this set is fixed. */
    lf_experiment_files files;
    /* What it can do without. A page is left out if the other files hold its figures. */
    lf_experiment_files extras;
    size_t run_folders;
    LF_VECTOR(const char *) strangers; /* the paths of what the profiler did not put there */
    /* While none of these changes, neither does the listing. Empty if that would not hold, as one
     * could not be listed, or if there are strangers. */
    LF_VECTOR(const char *) folders;
    lf_arena arena;
} lf_experiment_listing;

void lf_experiment_listing_clear(lf_experiment_listing *listing);
/* The path is not copied. */
void lf_experiment_listing_add(lf_experiment_listing *listing, const char *path, unsigned role,
                               int32_t owner, bool is_extra);
/* Only the files and folders, as a whole message. The unpacked paths point into it. */
void lf_experiment_listing_pack(lf_buffer *message, const lf_experiment_listing *listing);
void lf_experiment_listing_unpack(lf_span message, lf_experiment_listing *listing);
void lf_experiment_listing_free(lf_experiment_listing *listing);

typedef struct {
    uint64_t bytes; /* roughly how many loading it would read, to balance the ranks */
    const char **strangers;
    size_t stranger_count;
    bool is_listed;
} lf_experiment_summary;

/* Whether the directory at `path`, which has these entries, is the root of one experiment. If so,
 * it fills `summary`, from `arena`. `listing` is then as lf_list_experiment leaves it, whose
 * outcome is `is_listed`. */
bool lf_is_experiment(const lf_file *directory, const char *path, const char *const *entries,
                      size_t count, lf_experiment_listing *listing, lf_arena *arena,
                      lf_experiment_summary *summary);
/* How much of the start of such a file lf_is_experiment may read. */
size_t lf_bytes_to_recognise(const char *path);
/* Lists folders, and opens no file. `shown` stands for `root` in the message. */
bool lf_list_experiment(lf_experiment_listing *listing, const lf_file *root, const char *shown,
                        lf_error *error);
/* Whether a path within an experiment is that of something which the profiler writes there. */
bool lf_is_part_of_experiment(const char *path);
/* Whether a path is part of one of these experiments: a pattern can match one and its files too. */
bool lf_is_part_of_any(const lf_interner *experiments, const char *path);
/* In a folder that is no experiment: whether a file holds the same runs as another of these
 * entries, so that a search passes over it. */
bool lf_repeats_another_entry(const char *name, const char *const *entries, size_t count);

#endif
