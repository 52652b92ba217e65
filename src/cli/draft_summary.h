/* What `init` has decided, for a person to check. */
#ifndef LF_CLI_DRAFT_SUMMARY_H
#define LF_CLI_DRAFT_SUMMARY_H

#include "init/draft.h"

#include <stdio.h>

/* Prints a summary of the draft, and warns of the exports that could not be read. A failed write is
 * left for ferror to find. */
void lf_print_draft(FILE *stream, const lf_draft *draft);

#endif
