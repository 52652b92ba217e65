/* What a search finds. */
#ifndef LF_INPUT_FOUND_H
#define LF_INPUT_FOUND_H

#include "input/stamp.h"
#include "model/pairs.h"

typedef enum {
    LF_FOUND_FILE,
    LF_FOUND_EXPERIMENT,
    LF_FOUND_STORE,
    LF_FOUND_NOTHING, /* a path that was named outright and is not there */
    LF_FOUND_PROBLEM,
    LF_FOUND_UNMATCHED /* an entry of any kind that did not match a pattern */
} lf_found_kind;

typedef struct {
    const char *file; /* the path to open it by, which may lead into an archive */
    const char *problem;
    lf_pairs captures;
    lf_span files; /* an experiment's packed listing, or empty */
    uint64_t bytes;
    int32_t input;
    lf_found_kind kind;
    bool named;           /* given outright or matched by a pattern, not met in a search */
    bool is_nested;       /* in the folder of an experiment, and no part of it */
    bool is_unlabelled;   /* its input's labels are for the experiment around it, not for it */
    bool is_through_link; /* its input, or a name below that, is a symbolic link */
    bool has_stamp;
    lf_stamp stamp;
    size_t archive_size; /* so many bytes of `file` name the archive that it is in; else 0 */
} lf_found;

typedef LF_VECTOR(lf_found) lf_hits;

#endif
