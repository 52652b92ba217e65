/* Which files of a ONE View experiment matter, whatever the version that wrote it. */
#ifndef LF_READ_ONEVIEW_DIRECTORY_FILES_H
#define LF_READ_ONEVIEW_DIRECTORY_FILES_H

#include "input/experiment.h"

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
    /* No hash covers the rest of the extra files, as a job may not ask for them. */
    LF_ROLE_OUTPUT, /* of the program */
    LF_ROLE_OUTPUT_PAGE,
    LF_ROLE_ENVIRONMENT,
    LF_ROLE_ENVIRONMENT_PAGE,
    /* These are folders. Only the tables tell which of their files matter, so those are read while
     * the experiment is parsed. */
    LF_ROLE_SOURCES,
    LF_ROLE_ADVICE,
    LF_ROLE_CHAINS,
    LF_ROLE_LOOP_PAGES,
    LF_ROLE_FUNCTION_PAGES,
    /* A run may have several of each of these. */
    LF_ROLE_TABLE,      /* metadata as a CSV */
    LF_ROLE_ASSIGNMENTS /* metadata as lines of Lua or JSON */
} lf_file_role;

static inline bool lf_is_output(unsigned role)
{
    return role == LF_ROLE_OUTPUT || role == LF_ROLE_OUTPUT_PAGE;
}

static inline bool lf_is_unhashed(unsigned role)
{
    return role >= LF_ROLE_OUTPUT && role < LF_ROLE_TABLE;
}

static inline bool lf_is_extra(lf_file_role role)
{
    return role >= LF_ROLE_FUNCTIONS && role < LF_ROLE_TABLE;
}

/* These two together do what lf_list_experiment does. The first is enough to tell whether the
 * directory is an experiment. It does not list the root again if its `entries` are given. */
bool lf_list_folders(lf_experiment_listing *listing, const lf_file *root,
                     const char *const *entries, size_t count, const char *shown, lf_error *error);
void lf_list_flags(lf_experiment_listing *listing, const lf_file *root);

/* Whether a file of this name is an index or a table of loops. */
bool lf_is_main_file(const char *name);
/* Whether two files of a listing are in one folder. */
bool lf_is_beside(const lf_experiment_file *a, const lf_experiment_file *b);

/* This page repeats the loops of loops_index.html, so it is read only if that is missing. */
#define LF_EXPERT_PAGE "expert_summary.html"

#endif
