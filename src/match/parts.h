/* From the functions, modules or categories that runs list, to the parts of their apps. */
#ifndef LF_MATCH_PARTS_H
#define LF_MATCH_PARTS_H

#include "base/arena.h"
#include "model/schema.h"

/* The module of an app whose runs give their executables different names. */
#define LF_ANY_EXECUTABLE "<executable>"

/* A part as a run names it. */
typedef struct {
    int32_t app;
    lf_part_kind kind;
    bool in_executable;
    bool is_from_loops; /* a sum of loops; never merged with a part that ONE View lists */
    const char *module, *name, *category;
    const char *executable; /* what the run calls it, if `in_executable` */
    float coverage_pct;     /* a part gets the category of its largest sighting */
    /* Of a function, as in /parts; and whether the run lists another of its name. */
    const char *file;
    int32_t first_line, last_line;
    bool has_namesake;
    bool is_path; /* of regions that the program marks, which no compiler renames */
} lf_sighting;

/* A sighting with no source file. */
static inline lf_sighting lf_named_sighting(const char *module, const char *name,
                                            const char *category)
{
    return (lf_sighting){.module = module,
                         .name = name,
                         .category = category,
                         .executable = "",
                         .file = "",
                         .first_line = -1,
                         .last_line = -1};
}

/* Makes the sighting of a part. `executable` is the run's name for its executable, or "". A module
 * or a category needs no `module` or `category`. */
lf_sighting lf_sight(lf_of of, const char *executable, const char *module, const char *name,
                     const char *category);

/* A part's module as a run with this executable names it. Only LF_ANY_EXECUTABLE is changed. */
const char *lf_module_in_run(const char *module, const char *executable);

/* Gives all the executables of an app one module name. Builds are often named after their flags,
 * and their functions must still match. If one command led to files of several names, the module
 * takes the command's name, as that is all that a store keeps of them. */
void lf_join_executables(lf_of of, lf_sighting *sightings, size_t count, size_t app_count);
/* Where an app has several versions of a library, names them all as the library with no version. */
void lf_join_libraries(lf_of of, lf_sighting *sightings, size_t count, lf_arena *arena);

/* Fills an empty table, but for `run_count`, in an order that depends only on the sightings. An app
 * that has any gets <application>, <rest> and a part for each module and name. Returns the part of
 * each sighting; the caller frees it. Texts are not copied. */
int32_t *lf_tabulate_parts(const lf_sighting *sightings, size_t count, const char *const *apps,
                           lf_parts *parts);

#endif
