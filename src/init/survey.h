/* Finds the exports of a draft, and reads what they say about themselves. */
#ifndef LF_INIT_SURVEY_H
#define LF_INIT_SURVEY_H

#include "base/intern.h"
#include "job/job.h"
#include "model/export.h"
#include "study/builds.h"
#include "study/configs.h"
#include "update/execution.h"

/* The counts that a run really had, which its report may state only in part. Each may be -1. */
typedef struct {
    int32_t processes, threads, workers;
} lf_layout;

typedef struct {
    const char *name, *app;
    int32_t processes, threads, observed_workers; /* as stated, or -1 */
    lf_layout layout;
    bool is_of_launcher; /* mpirun itself was profiled, so the report takes its ranks for threads */
    bool has_regions;    /* so its facts are what its program declared */
    double total_time_s, profiled_time_s;
    double time_s; /* Total Time, else that of its loops */
    lf_pairs facts;
} lf_surveyed_run;

typedef struct {
    const char *path; /* as the job will have it */
    const char *file; /* to read it by */
    const char *hash, *full_hash;
    lf_signature signature;
    bool is_nested, is_through_link; /* as in lf_found */
    lf_export_kind kind;
    bool is_weak;
    int32_t reference_run;
    lf_surveyed_run *runs;
    size_t run_count;
    int32_t side; /* if the survey has sides, the number of its input; else 0 */
    int32_t program;
    int32_t work, machine; /* numbers that identify them; -1 where unstated */
    lf_build build;        /* of its first run */
    lf_layout layout;      /* of its first run, but -1 for a series or a compare report */
    int32_t most_workers;  /* of its runs */
    double time_s;         /* of the first run with `most_workers` */
} lf_surveyed;

typedef struct {
    const char *path, *cause;
} lf_unread;

/* Initialise with {0}. */
typedef struct {
    LF_VECTOR(lf_surveyed) exports; /* in order of path */
    LF_VECTOR(lf_unread) unread;    /* stores, and what `aggregate` will reject */
    lf_interner paths;              /* of the exports, then of the unread, by the same numbers */
    lf_interner copies; /* paths of copies; a pattern may match them, as they count once */
    lf_interner other_files, texts;
    const char *first_copy, *first_original; /* for the summary; or NULL */
    const char **program_names;              /* not all different; may be "" */
    size_t program_count;
    const char *working_directory, *job_directory;
    bool is_relative;
    bool
        has_sides; /* set it first for two inputs that are one program, before and after a change */
    lf_arena arena;
} lf_survey;

/* Fails if there is no export, or an input is not there. `directory` is where the job will be. */
bool lf_survey_inputs(const lf_job *inputs, const char *directory, lf_survey *survey,
                      lf_error *error);
/* Once the copies are set aside: fills `paths`, and drops the programs that have no export left. */
void lf_number_survey(lf_survey *survey);
void lf_survey_free(lf_survey *survey);

/* What the survey calls a file that a search has found. */
const char *lf_surveyed_path(const lf_survey *survey, const char *file, lf_arena *arena);

/* Adds to survey->copies. */
void lf_note_copy(lf_survey *survey, const char *path, const char *original);

/* "" if the run does not state it. */
const char *lf_surveyed_fact(const lf_surveyed_run *run, const char *key);
lf_stated_run lf_stated_run_of(const lf_surveyed *export, size_t run);
/* False only if the reports state different builds, or different settings. */
bool lf_may_be_one_build(const lf_surveyed *a, const lf_surveyed *b);
/* Whether the longer time is at most `ratio` times the shorter. */
bool lf_took_as_long(const lf_surveyed *a, const lf_surveyed *b, double ratio);

#endif
