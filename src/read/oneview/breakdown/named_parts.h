/* A run's time by category and by module. */
#ifndef LF_READ_ONEVIEW_BREAKDOWN_NAMED_PARTS_H
#define LF_READ_ONEVIEW_BREAKDOWN_NAMED_PARTS_H

#include "read/oneview/breakdown/sheet.h"

typedef LF_VECTOR(lf_listed_part) lf_part_vector;

/* The standard name of a category, from a label such as "Exe (%)", "Binary(%)" or
 * "/lib/libx.so (%)". */
const char *lf_category_name(lf_span label, lf_arena *arena);
/* Sorts the list by name, adds up the parts of one name, and drops those that are all zeros. */
void lf_add_up_named_parts(lf_part_vector *list);
/* Adds up the list, moves it to the arena, and frees it. */
lf_listed_parts lf_finish_named_parts(lf_part_vector *list, lf_arena *arena);

/* Reads lprof_modules.csv. False after a failure of `rows`. */
bool lf_read_modules(lf_rows *rows, lf_run *run, lf_arena *arena);
/* Gives a run the modules and the categories that it lacks, from its functions. */
void lf_derive_named_parts(lf_run *run, lf_arena *arena);

#endif
