/* Writing a file whole or not at all: under a temporary name beside it, then by a rename. Every
 * file that loopfold writes goes through here. */
#ifndef LF_BASE_REPLACEMENT_H
#define LF_BASE_REPLACEMENT_H

#include "base/arena.h"

#include <sys/stat.h>

/* Initialise with {0}. */
typedef struct {
    const char *shown;     /* as the user gave it */
    const char *path;      /* with links followed, so that a link stays a link */
    const char *directory; /* of `path` */
    const char *temporary; /* NULL until it is made */
    struct stat before;    /* the old file; st_nlink is 0 if there was none */
    lf_arena arena;
} lf_replacement;

/* Works out the file's path and directory. It creates nothing. */
void lf_replacement_start(lf_replacement *replacement, const char *path);
/* The path of ".NAME.suffix" in the file's directory, where NAME is the file's name. */
const char *lf_replacement_sibling(lf_replacement *replacement, const char *suffix);
/* Whether a name in the directory is such a sibling. */
bool lf_replacement_owns(const lf_replacement *replacement, const char *name);

/* Sets `before`, and fails if something other than a regular file is at the path. `kind` says in
 * the message what should be there. */
bool lf_replacement_look(lf_replacement *replacement, const char *kind, lf_error *error);
/* Like lf_replacement_look, but also fails if the old file may not be replaced, so that the user
 * learns of it before the work is done. */
bool lf_replacement_check(lf_replacement *replacement, const char *kind, lf_error *error);

/* Makes the temporary file, and returns a descriptor for writing it, or -1. If it is to replace an
 * old file, only its owner can use it until the commit. Otherwise it has the permissions of any new
 * file in that directory. */
int lf_replacement_create(lf_replacement *replacement, lf_error *error);
/* Replaces the temporary file with one that `create` makes. That one gets a fresh name, so that no
 * node has anything cached about it. */
bool lf_replacement_recreate(lf_replacement *replacement,
                             bool (*create)(const void *context, const char *path),
                             const void *context, lf_error *error);

/* A new file with no name on the same file system, or -1 with errno set. */
int lf_replacement_scratch(const lf_replacement *replacement);
/* ENOSPC or EDQUOT if a trial shows that there is no room left there, else 0. The trial spoils the
 * temporary file, so call it only to explain a failure. */
int lf_replacement_lack_of_room(const lf_replacement *replacement);

/* Whether the file is not the one that was checked: something else has written it since. */
bool lf_replacement_target_changed(const lf_replacement *replacement);
/* Gives the temporary file, which the caller has synced, the old one's permissions and its name. */
bool lf_replacement_commit(lf_replacement *replacement, lf_error *error);

/* Removes the temporary files that killed writers have left. The caller must hold the output's
 * lock, or this could remove the file of a writer that is still running. */
void lf_replacement_clear_leftovers(lf_replacement *replacement);
/* Removes the temporary file, unless it was committed. */
void lf_replacement_abandon(lf_replacement *replacement);
void lf_replacement_free(lf_replacement *replacement);

#endif
