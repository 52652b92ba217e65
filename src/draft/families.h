/* Which exports were named by one scheme: those of a program, and of the programs that went through
 * the same sweep. Unrelated studies in one folder then do not blur each other's labels. */
#ifndef LF_DRAFT_FAMILIES_H
#define LF_DRAFT_FAMILIES_H

#include "analyze/naming/tokens.h"
#include "draft/survey.h"

typedef struct {
    const lf_surveyed **members; /* in order of path */
    lf_tokens *tokens;           /* by member: from the last folder that all share */
    size_t count;
} lf_family;

typedef struct {
    lf_family *items;
    size_t count;
} lf_families_of_paths;

/* A compare report is in none: its name describes none of its runs. */
lf_families_of_paths lf_find_families(const lf_survey *survey, lf_arena *arena);
/* It may have no members. */
lf_family lf_family_of_program(const lf_family *family, int32_t program, lf_arena *arena);

#endif
