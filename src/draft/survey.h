/* Step 1 of a draft: finds the exports and reads what they say about themselves. */
#ifndef LF_DRAFT_SURVEY_H
#define LF_DRAFT_SURVEY_H

#include "base/intern.h"
#include "job/job.h"
#include "model/export.h"
#include "update/execution.h"

typedef struct {
    const char *name;
    int32_t processes, threads; /* as stated, or -1 */
} lf_surveyed_run;

typedef struct {
    const char *path; /* as the job will have it */
    const char *file; /* to read it by */
    const char *hash, *full_hash;
    lf_signature signature;
    bool is_nested, is_through_link; /* as in lf_found */
    lf_export_kind kind;
    int32_t program;
    const char *app; /* as all its runs state it; else "" */
    lf_surveyed_run *runs;
    size_t run_count;
    /* Of its first run. */
    lf_pairs facts;
    int32_t workers; /* or -1 */
    double time_s;   /* Total Time, else that of its loops */
} lf_surveyed;

typedef struct {
    const char *path, *cause;
} lf_unread;

/* Zero one to start. */
typedef struct {
    LF_VECTOR(lf_surveyed) exports; /* in order of path */
    LF_VECTOR(lf_unread) unread;    /* stores, and what `aggregate` will reject */
    lf_interner paths;              /* of the exports, then of the unread, by the same numbers */
    lf_interner copies; /* of other exports; a pattern may take them, as they count once */
    lf_interner other_files;
    const char *first_copy, *first_original; /* for the summary; or NULL */
    const char **program_names;              /* not all different; may be "" */
    size_t program_count;
    const char *working_directory, *job_directory;
    bool is_relative;
    lf_arena arena;
} lf_survey;

/* Fails if there is no export, or an input is not there. `directory` is where the job will be. */
bool lf_survey_inputs(const lf_job *inputs, const char *directory, lf_survey *survey,
                      lf_error *error);
void lf_survey_free(lf_survey *survey);

/* What the survey calls a file that a search has found. */
const char *lf_surveyed_path(const lf_survey *survey, const char *file, lf_arena *arena);

/* "" if the export does not state it. */
const char *lf_surveyed_fact(const lf_surveyed *export, const char *key);

#endif
