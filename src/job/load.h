/* The job file, the list of files and the command line, as one job. */
#ifndef LF_JOB_LOAD_H
#define LF_JOB_LOAD_H

#include "job/job.h"

#define LF_DEFAULT_OUTPUT "loopfold.h5"

typedef struct {
    const char *const *inputs;
    size_t input_count;
    const char *job_file, *files_from, *output; /* each may be NULL */
} lf_job_sources;

/* How the processes share an input file. One reads it and passes it on, because only the first has
 * standard input, and one reader spares the file server. */
typedef struct {
    bool is_reader;
    /* Collective: gives every process the reader's outcome, and its content or error. */
    bool (*pass_on)(bool ok, lf_buffer *content, lf_error *error);
} lf_job_sharing;

/* Fills an empty job, which the caller frees even after a failure. Its `output` becomes the path to
 * write: the command line's, else the job file's, else the default. `sharing` may be NULL if the
 * sources name no job file and no list of files. */
bool lf_job_load(lf_job *job, const lf_job_sources *sources, const lf_job_sharing *sharing,
                 lf_error *error);

#endif
