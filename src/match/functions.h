/* Which of the functions that runs list are one function of the source.
 *
 * Order of decisions, for the sightings of one app and module
 *   1. Those with the same symbol key are one (symbols.h): clones, and Fortran's spellings.
 *   2. If some run lists that name for two source files, they are parted by file.
 *   3. Compilers number OpenMP regions differently, so those are paired by their lines. Without
 *      lines they are paired only if each compiler has one region in that function.
 *   4. A function with only one region is one with it, so that it matches a build without OpenMP.
 */
#ifndef LF_MATCH_FUNCTIONS_H
#define LF_MATCH_FUNCTIONS_H

#include "match/parts.h"
#include "model/export.h"

/* Whether a run lists, beside functions->items[index], one of that name from another source file.
 */
bool lf_has_namesake(const lf_listed_parts *functions, size_t index);

/* Gives the sightings of one function the same name, file and lines, and those of others another
 * name. The result does not depend on their order, and is the same when it is matched again. */
void lf_match_functions(lf_sighting *sightings, size_t count, lf_arena *arena);

/* A part's name, less the file that was added to tell it from a namesake. */
const char *lf_name_without_file(lf_arena *arena, const char *name, const char *file);

/* The share of their lines that two stretches of a file have in common, from 0 to 1. */
double lf_shared_lines(int32_t first, int32_t last, int32_t other_first, int32_t other_last);

#endif
