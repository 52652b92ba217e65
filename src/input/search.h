/* Expands a job's inputs into files and experiment directories. The tree is walked a level at a
 * time, and the processes share out each level: listing and stat are slow on a parallel file
 * system. */
#ifndef LF_INPUT_SEARCH_H
#define LF_INPUT_SEARCH_H

#include "job/job.h"

enum { LF_MAX_DIRECTORY_DEPTH = 64 };

typedef enum {
    LF_FOUND_FILE,
    LF_FOUND_EXPERIMENT,
    LF_FOUND_STORE,
    LF_FOUND_NOTHING, /* a path that was named outright and is not there */
    LF_FOUND_PROBLEM
} lf_found_kind;

typedef struct {
    const char *file; /* to open it by */
    const char *problem;
    lf_pairs captures;
    uint64_t bytes;
    int32_t input;
    lf_found_kind kind;
    bool named; /* outright or by a pattern, rather than met in a search */
} lf_found;

typedef struct {
    int part, parts;
    /* Replaces the buffer with those of all processes, one after another. */
    void (*share)(lf_buffer *bytes);
} lf_sharing;

typedef LF_VECTOR(lf_found) lf_findings;

/* Collective. Every process gets the same findings, in no particular order. `directory` is the job
 * file's. */
void lf_search(const lf_job *job, const char *directory, const lf_sharing *sharing, lf_arena *arena,
               lf_findings *findings);

/* Whether a regular file starts as HDF5 files do. */
bool lf_is_hdf5(const char *file);

#endif
