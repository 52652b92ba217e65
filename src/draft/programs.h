/* Which exports are of one program, whatever their executables are called. */
#ifndef LF_DRAFT_PROGRAMS_H
#define LF_DRAFT_PROGRAMS_H

#include "model/export.h"
#include "model/place.h"

typedef struct lf_programs lf_programs;

lf_programs *lf_programs_create(void);
void lf_programs_destroy(lf_programs *programs);

/* Returns a ticket for lf_program_of. The export's sites are numbers of `places`. */
int32_t lf_programs_add(lf_programs *programs, const lf_export *export, const lf_places *places);
/* Call once, after the last export. Returns how many programs there are. */
size_t lf_programs_settle(lf_programs *programs);
/* A number from 0, in the order of the programs' first exports. */
int32_t lf_program_of(const lf_programs *programs, int32_t ticket);

/* The name of the script that was run; else what the executables' names have in common; else that
 * of the busiest source file; else "". Two programs may get the same. */
const char *lf_program_name(const lf_programs *programs, int32_t program, lf_arena *arena);

#endif
