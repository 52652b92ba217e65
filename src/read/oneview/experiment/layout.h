/* Which files of an experiment directory matter, whatever the version that wrote it. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_LAYOUT_H
#define LF_READ_ONEVIEW_EXPERIMENT_LAYOUT_H

#include "base/arena.h"
#include "read/read.h"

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
} lf_role;

enum { LF_WHOLE_EXPERIMENT = -1 };

typedef struct {
    const char *name; /* relative to the experiment */
    lf_role role;
    int32_t owner; /* the number of a run, or LF_WHOLE_EXPERIMENT */
    size_t offset, size;
} lf_member;

/* Zero one to start. */
typedef struct {
    LF_VECTOR(lf_member) members; /* by owner, then by name */
    lf_buffer bytes;              /* of each, its name and size, then its padded contents */
    size_t run_folders;
    lf_arena arena;
} lf_layout;

/* Finds, reads and hashes the members of the directory open as `root`. */
lf_read_status lf_layout_load(lf_layout *layout, int root, const char *shown, lf_hash128 *hash,
                              lf_error *error);
void lf_layout_free(lf_layout *layout);

static inline lf_span lf_member_bytes(const lf_layout *layout, const lf_member *member)
{
    return (lf_span){layout->bytes.data + member->offset, member->size};
}

#endif
