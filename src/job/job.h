/* What `aggregate` is asked to do: the job file, with the command line's inputs added. */
#ifndef LF_JOB_JOB_H
#define LF_JOB_JOB_H

#include "job/labels.h"
#include "job/metrics.h"
#include "job/pattern.h"
#include "study/groups.h"

enum { LF_MAX_JOB_BYTES = 64 << 20 };

typedef struct {
    const char *path; /* as written */
    lf_pattern pattern;
    bool from_job_file; /* the path is then relative to the job file, not the working directory */
    lf_labelling labelling;
} lf_input;

/* What a job asks for beyond its inputs, which a store remembers. */
typedef struct {
    lf_series_request scaling;
    lf_comparison_request compare;
    double threshold_pct;
    lf_job_metrics metrics;
    bool omits_detail;    /* the store is to hold no source, advice, callers or flags by file */
    lf_conditions across; /* the conditions that every question may compare across */
    /* The job file as the store keeps it: without its output and with its inputs sorted, as neither
     * changes the result. It is "{}" if there is no job file. */
    const char *text;
} lf_job_requests;

typedef struct {
    LF_VECTOR(lf_input) inputs;
    const char *output;    /* as parsed, relative to the job file; or NULL */
    const char *directory; /* of the job file; NULL without one */
    lf_job_requests requests;
    lf_arena arena;
} lf_job;

/* A job with no inputs and no requests. */
lf_job lf_job_empty(void);
/* Fills an empty job, which the caller frees even after a failure. `name` is for messages. */
bool lf_job_parse(lf_job *job, lf_span text, const char *name, lf_error *error);
void lf_job_free(lf_job *job);

/* Parses the requests from the job text that a store keeps. `name` is the store, for messages. */
bool lf_job_requests_parse(const char *text, const char *name, lf_arena *arena,
                           lf_job_requests *requests, lf_error *error);
/* Whether the job asks for any series, comparison, metric or threshold other than the defaults. */
bool lf_job_asks_for_groups(const lf_job_requests *requests);

#endif
