/* A job file that writes itself, from the paths of the exports and from what is in them. */
#ifndef LF_DRAFT_DRAFT_H
#define LF_DRAFT_DRAFT_H

#include "draft/patterns.h"
#include "draft/requests.h"

/* Zero one to start. */
typedef struct {
    lf_survey survey;
    lf_labelled *labelled; /* by export of the survey */
    lf_drafted_requests requests;
    lf_drafted_inputs inputs;
    lf_arena arena;
} lf_draft;

/* `directory` is where the job file will be. The caller frees the draft even after a failure. */
bool lf_draft_job(const lf_job *inputs, const char *directory, lf_draft *draft, lf_error *error);
void lf_draft_free(lf_draft *draft);

/* The job file, with a line for each input. */
void lf_draft_format(const lf_draft *draft, lf_buffer *text);

#endif
