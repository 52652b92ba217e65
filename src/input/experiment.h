/* Which files of an experiment matter, whatever the version that wrote it. */
#ifndef LF_INPUT_EXPERIMENT_H
#define LF_INPUT_EXPERIMENT_H

#include "base/arena.h"
#include "base/intern.h"
#include "input/file.h"

typedef enum {
    LF_ROLE_PAGE,  /* loops_index.html or loops.html */
    LF_ROLE_INDEX, /* index.html */
    LF_ROLE_LPROF,
    LF_ROLE_EXPERT,
    LF_ROLE_MODULES,
    LF_ROLE_CATEGORIES,
    LF_ROLE_SCALING,
    LF_ROLE_MANIFEST,
    /* From here to the next comment, only extra files have these roles. */
    LF_ROLE_FUNCTIONS,
    LF_ROLE_CATEGORY_NAMES, /* of the shares in the table of functions */
    LF_ROLE_RANKS,
    LF_ROLE_OPTIMIZER,
    LF_ROLE_FLAGS,
    LF_ROLE_SAMPLING,
    LF_ROLE_LAUNCH, /* the configuration of a run after the first */
    LF_ROLE_FUNCTIONS_PAGE,
    LF_ROLE_THREADS_PAGE,
    LF_ROLE_OPTIMIZER_PAGE,
    /* A run may have several of each of these. */
    LF_ROLE_TABLE,      /* metadata as a CSV */
    LF_ROLE_ASSIGNMENTS /* metadata as lines of Lua or JSON */
} lf_file_role;

static inline bool lf_is_extra(lf_file_role role)
{
    return role >= LF_ROLE_FUNCTIONS && role < LF_ROLE_TABLE;
}

enum { LF_WHOLE_EXPERIMENT = -1 };

typedef struct {
    const char *path; /* relative to the experiment */
    const char *name; /* the path, without .gz */
    lf_file_role role;
    int32_t owner; /* the number of a run, or LF_WHOLE_EXPERIMENT */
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
    LF_VECTOR(const char *) strangers; /* the paths of what ONE View did not put there */
    /* While none of these changes, neither does the listing. Empty if that would not hold, as one
     * could not be listed, or if there are strangers. */
    LF_VECTOR(const char *) folders;
    lf_arena arena;
} lf_experiment_listing;

/* Lists folders, and opens no file. `shown` stands for `root` in the message. */
bool lf_list_experiment(lf_experiment_listing *listing, const lf_file *root, const char *shown,
                        lf_error *error);
/* The same in two parts, the first of which shows whether it is an experiment at all. The root is
 * not listed again if its `entries` are given. */
bool lf_list_folders(lf_experiment_listing *listing, const lf_file *root,
                     const char *const *entries, size_t count, const char *shown, lf_error *error);
void lf_list_flags(lf_experiment_listing *listing, const lf_file *root);
/* Only the files and folders, as a whole message. The unpacked paths point into it. */
void lf_experiment_listing_pack(lf_buffer *message, const lf_experiment_listing *listing);
void lf_experiment_listing_unpack(lf_span message, lf_experiment_listing *listing);
void lf_experiment_listing_free(lf_experiment_listing *listing);

/* Whether a file of this name is an index or a table of loops. */
bool lf_is_main_file(const char *name);
/* Whether two files of a listing are in one folder. */
bool lf_is_beside(const lf_experiment_file *a, const lf_experiment_file *b);

/* Whether a path within an experiment is that of something which ONE View writes there. */
bool lf_is_part_of_experiment(const char *path);
/* The same for a whole path and these experiments: a pattern can match one and its files too. */
bool lf_is_part_of_any(const lf_interner *experiments, const char *path);

/* It repeats the loops of loops_index.html, and is read only without that. */
#define LF_EXPERT_PAGE "expert_summary.html"

#endif
