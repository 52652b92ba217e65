/* Which directories are experiments, and which of their files matter, whatever the version that
 * wrote them. */
#ifndef LF_INPUT_EXPERIMENT_H
#define LF_INPUT_EXPERIMENT_H

#include "base/arena.h"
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
    LF_ROLE_TABLE,      /* metadata as a CSV */
    LF_ROLE_ASSIGNMENTS /* metadata as lines of Lua or JSON */
} lf_file_role;

enum { LF_WHOLE_EXPERIMENT = -1 };

typedef struct {
    const char *path; /* relative to the experiment */
    const char *name; /* the path, without .gz */
    lf_file_role role;
    int32_t owner;       /* the number of a run, or LF_WHOLE_EXPERIMENT */
    size_t offset, size; /* left to whoever loads it */
} lf_experiment_file;

/* Zero one to start, and use it for one experiment after another. */
typedef struct {
    LF_VECTOR(lf_experiment_file) files; /* by owner, then by name; no name twice */
    size_t run_folders;
    lf_arena arena;
} lf_experiment_listing;

/* Lists folders, and opens no file. `shown` stands for `root` in the message. */
bool lf_list_experiment(lf_experiment_listing *listing, const lf_file *root, const char *shown,
                        lf_error *error);
void lf_experiment_listing_free(lf_experiment_listing *listing);

/* Whether the directory at `path`, which has these entries, is the root of one experiment, where a
 * search stops. If so, `bytes` is roughly how many loading it would read, to balance the ranks. */
bool lf_is_experiment(const lf_file *directory, const char *path, const char *const *entries,
                      size_t count, uint64_t *bytes);
/* Whether a search passes over an entry of this name without a look, as it does __MACOSX. */
bool lf_search_skips(const char *name);

#endif
