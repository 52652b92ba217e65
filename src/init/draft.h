/* Drafts a job file from the paths of the exports and from what is in them. */
#ifndef LF_INIT_DRAFT_H
#define LF_INIT_DRAFT_H

#include "init/patterns.h"
#include "init/requests.h"

#include <stdio.h>

/* Initialise with {0}. */
typedef struct {
    lf_survey survey;
    lf_labelled *labelled; /* by export of the survey */
    lf_drafted_requests requests;
    lf_drafted_inputs inputs;
    lf_arena arena;
} lf_draft;

/* Drafts a job for `inputs`. `directory` is where the job file will be. The caller frees the draft
 * even after a failure. */
bool lf_draft_job(const lf_job *inputs, const char *directory, lf_draft *draft, lf_error *error);
/* Like lf_draft_job, for two inputs that hold one program before and after a change. Their exports
 * get the label `side`, and are paired by what their paths say within each input. */
bool lf_draft_sides(const lf_job *inputs, const char *directory, lf_draft *draft, lf_error *error);
void lf_draft_free(lf_draft *draft);

/* Writes the job file, with a line for each input. A write error shows when the stream is
 * closed. */
void lf_draft_write(const lf_draft *draft, FILE *stream);

#endif
