/* One step of a search: looks at a path, and says what is there or where to look next. */
#ifndef LF_INPUT_VISIT_H
#define LF_INPUT_VISIT_H

#include "input/found.h"
#include "input/tree.h"
#include "job/job.h"

enum { LF_MAX_DIRECTORY_DEPTH = 64 };

/* A path to look at, or what was found there. */
typedef struct {
    struct {
        enum { LF_TO_VISIT, LF_TO_FOLLOW, LF_VISITED } state;
        lf_found_kind kind;
        int32_t input, depth;
        size_t position; /* the next component of the input's pattern; its count once all match */
        uint64_t bytes;
        size_t archive_size;                                   /* as in lf_found */
        bool named, is_nested, is_unlabelled, is_through_link; /* as in lf_found */
        bool is_searched; /* it lies below the path that the input names */
        bool resolved;    /* `real` has followed the last component too */
        bool has_stamp, has_files;
        lf_stamp stamp;
    } at;
    const char *file;
    const char *real; /* without links, to notice a directory that was visited; "" for the input */
    const char *problem;
    lf_pairs captures;
    /* As in lf_found. If it is empty and `has_files` is set, the listing is the same as the
     * previous one in the message. */
    lf_span files;
} lf_search_item;

/* Initialise with {0}, and set `job`. */
typedef struct {
    const lf_job *job;
    bool opens_no_archive;         /* except one that an input's own path leads into */
    const lf_known_stamps *known;  /* NULL if no stamps are wanted */
    lf_experiment_listing listing; /* of the last experiment */
    uint64_t bytes;                /* the estimated size of that experiment */
    lf_buffer last_files;          /* the last listing packed into `next`; clear both together */
    /* Packed search items. Those in `inside` are in the archive that this walker has open. */
    lf_buffer next, inside;
    lf_tree tree;
    lf_arena scratch;
    LF_VECTOR(const char *) entries;
} lf_walker;

/* Looks at one path, and adds the hits and the paths to visit next to `next` and `inside`. */
void lf_visit_path(lf_walker *walk, lf_search_item it);
/* Takes one item off a message. Its texts point into the message. */
lf_search_item lf_search_item_unpack(lf_span *message, lf_arena *arena);
void lf_walker_free(lf_walker *walk);

#endif
