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
    /* The loader fills these. `problem` says why an extra file could not be loaded; failing to load
     * any other file fails the experiment. */
    size_t offset, size;
    const char *problem;
} lf_experiment_file;

/* A list of files, sorted by owner and then by name. No name occurs twice. */
typedef LF_VECTOR(lf_experiment_file) lf_experiment_files;

/* The files of one experiment. Initialise with {0}, and reuse it for one experiment after another.
 */
typedef struct {
    /* The files that make the experiment and give it its hash. Stores keep that hash, so which
     * files belong here must never change. */
    lf_experiment_files files;
    /* The optional files. A page is left out if other files hold the same figures. */
    lf_experiment_files extras;
    size_t run_folders;
    LF_VECTOR(const char *) foreign_entries; /* the paths of what the profiler did not put there */
    /* The folders that were listed: while none of them changes, the listing stays valid. Empty if
     * that cannot be relied on, because one could not be listed or there are `foreign_entries`. */
    LF_VECTOR(const char *) folders;
    lf_arena arena;
} lf_experiment_listing;

void lf_experiment_listing_clear(lf_experiment_listing *listing);
/* Adds a file to `files` or to `extras`. The path is not copied. */
void lf_experiment_listing_add(lf_experiment_listing *listing, const char *path, unsigned role,
                               int32_t owner, bool is_extra);
/* These pack and unpack only a listing's files and folders, which take up a whole message. The
 * unpacked paths point into the message. */
void lf_experiment_listing_pack(lf_buffer *message, const lf_experiment_listing *listing);
void lf_experiment_listing_unpack(lf_span message, lf_experiment_listing *listing);
void lf_experiment_listing_free(lf_experiment_listing *listing);

typedef struct {
    uint64_t bytes; /* roughly how many loading it would read, to balance the ranks */
    const char **foreign_entries;
    size_t stranger_count;
    bool is_listed;
} lf_experiment_summary;

/* Whether the directory at `path`, which has these entries, is the root of one experiment. If so,
 * it fills `summary`, allocating from `arena`, and fills `listing` as lf_list_experiment would.
 * `summary->is_listed` says whether that listing succeeded. */
bool lf_is_experiment(const lf_file *directory, const char *path, const char *const *entries,
                      size_t count, lf_experiment_listing *listing, lf_arena *arena,
                      lf_experiment_summary *summary);
/* How many bytes lf_is_experiment may read from the start of the file at `path`. */
size_t lf_bytes_to_recognise(const char *path);
/* Fills `listing` with the files of the experiment at `root`. It lists folders, but opens no file.
 * `shown` stands for `root` in the error. */
bool lf_list_experiment(lf_experiment_listing *listing, const lf_file *root, const char *shown,
                        lf_error *error);
/* Whether a path within an experiment is that of something which the profiler writes there. */
bool lf_is_part_of_experiment(const char *path);
/* Whether a path is part of one of these experiments. A pattern can match both an experiment and
 * the files in it. */
bool lf_is_part_of_any(const lf_interner *experiments, const char *path);
/* Whether the file `name`, in a folder that is no experiment, holds the same runs as another of the
 * folder's `entries`. A search skips such a file. */
bool lf_repeats_another_entry(const char *name, const char *const *entries, size_t count);
/* Whether an extra file is a folder, from which the reader picks a few files by their names. */
bool lf_is_folder_of_detail(const lf_experiment_file *listed);
/* Whether the reader might pick the file of this name from such a folder. */
bool lf_may_be_detail(const lf_experiment_file *folder_of_detail, const char *name);
/* Whether the listings of this process include the programs' output, which only a job with metrics
 * needs, and the folders of detail. They include neither until this is called. */
void lf_list_optional_files(bool outputs, bool detail);

#endif
